// Intl.getCanonicalLocales and Intl.supportedValuesOf
const { icu } = host;
const { appendAll, filter, sortedWithoutRepeats } = host.common;
const { choiceOption } = host.options;
const { numberingSystems, requestedLocales } = host.negotiation;

const hasName = (currency) => icu.currencyName('en long standard', currency) !== undefined;

const VALUES = {
  calendar: () => host.DateTimeFormat.availableAmong(icu.calendars()),
  collation: icu.collations,
  currency: () => filter(icu.currencies(), hasName),
  numberingSystem: numberingSystems,
  timeZone: () => appendAll(['UTC'], icu.timeZones(undefined)),
  unit: () => host.NumberFormat.UNITS,
};

return {
  getCanonicalLocales(locales) {
    return requestedLocales(locales);
  },
  supportedValuesOf(key) {
    return sortedWithoutRepeats(VALUES[choiceOption(`${key}`, 'key', $Object_keys(VALUES))]());
  },
};
