// The toLocale... methods and localeCompare. Each loads the scripts that it needs when first called.
const { icu } = host;
const { memoize, split } = host.common;

// Making slots runs none of the program's code if there are no options and at most a tag, so those
// are made once.
function reusing(create) {
  const createPlain = memoize((locales) => create(locales, undefined));
  return (locales, options) =>
    options === undefined && (locales === undefined || typeof locales === 'string')
      ? createPlain(locales)
      : create(locales, options);
}

const collatorFor = reusing((locales, options) => host.Collator.createSlots(locales, options));
const numberFormatFor = reusing((locales, options) => host.NumberFormat.createSlots(locales, options));

const languageFor = reusing((locales) => {
  const { defaultLocale, requestedLocales } = host.negotiation;
  const requested = requestedLocales(locales);
  return split(requested.length > 0 ? requested[0] : defaultLocale(), '-')[0];
});

function dateMethod(purpose) {
  const formatFor = reusing((locales, options) => {
    const { createSlots, PURPOSES } = host.DateTimeFormat;
    return createSlots(locales, options, PURPOSES[purpose]);
  });
  return (locales, options, time) => {
    const { layout, clock } = formatFor(locales, options);
    return icu.formatDate(layout.description, clock, time);
  };
}

return {
  compare: (locales, options, left, right) => icu.compare(collatorFor(locales, options).description, left, right),
  lowerCase: (locales, options, string) => icu.toLowerCase(languageFor(locales), string),
  upperCase: (locales, options, string) => icu.toUpperCase(languageFor(locales), string),
  number: (locales, options, value) =>
    icu.formatNumber(numberFormatFor(locales, options).description, typeof value === 'bigint' ? `${value}` : value),
  dateTime: dateMethod('dateTime'),
  date: dateMethod('date'),
  time: dateMethod('time'),
};
