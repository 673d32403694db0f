// Intl.DateTimeFormat
const { icu } = host;
const { filter, includes, memoize } = host.common;
const { booleanOption, checkMatcher, choiceOption, coerceOptions, stringOption, withDefined } =
  host.options;
const { boundFunction, callLegacy, construct, defineService, legacySlotsOf, slotsOf } = host.classes;
const { Negotiation, keywordOption, requestedLocales } = host.negotiation;
const { zoneNamed } = host.timeZones;
const {
  HOUR_CYCLES, componentsOf, hourCycleOf, hourCyclesOf, isHour12, layoutFor, rangeLayoutFor,
  readComponents,
} = host.datePatterns;

const FORMAT_MATCHERS = ['basic', 'best fit'];
const STYLES = ['full', 'long', 'medium', 'short'];
const MAX_TIME = 8.64e15;

// The standard has dropped the Islamic calendars that depend on sighting the moon, which ICU only
// simulates, and wants a computed one in their place.
const isSighted = (calendar) => calendar === 'islamic' || calendar === 'islamic-rgsa';
const allCalendars = memoize(icu.calendars);
const availableAmong = (calendars) => filter(calendars, (calendar) => !isSighted(calendar));
const isCalendar = (name) => includes(allCalendars(), name);
const defaultCalendar = memoize((base) => icu.calendarsOf(base)[0]);
const isHourCycle = (name) => includes(HOUR_CYCLES, name);

function chooseCalendar(negotiation, option) {
  const calendar = negotiation.choose('ca', option, isCalendar) ?? defaultCalendar(negotiation.base);
  return isSighted(calendar) ? 'islamic-umalqura' : calendar;
}

function chooseHourCycle(negotiation, hour12, option) {
  const cycles = hourCyclesOf(negotiation.base);
  if (hour12 === undefined) return negotiation.choose('hc', option, isHourCycle) ?? cycles.preferred;
  return hour12 ? cycles.twelve : cycles.twentyFour;
}

// What each way of making a formatter is about, and what it shows unless an option asks for some.
const PURPOSES = {
  constructor: { hasDate: true, hasTime: true, defaults: 'yMd' },
  dateTime: { hasDate: true, hasTime: true, defaults: 'yMdjms' },
  date: { hasDate: true, hasTime: false, defaults: 'yMd' },
  time: { hasDate: false, hasTime: true, defaults: 'jms' },
};

function stylesFor(purpose, { date, time, others }, dateStyle, timeStyle) {
  if (date || time || others) {
    const style = dateStyle ? 'dateStyle' : 'timeStyle';
    throw new TypeError(`${style} cannot be used with options for single components`);
  }
  if (dateStyle && !purpose.hasDate) {
    throw new TypeError('dateStyle cannot be used to format a time');
  }
  if (timeStyle && !purpose.hasTime) {
    throw new TypeError('timeStyle cannot be used to format a date');
  }
  return `${dateStyle ?? 'none'} ${timeStyle ?? 'none'}`;
}

function skeletonFor(purpose, { date, time, others }) {
  const isEnough = (purpose.hasDate && date) || (purpose.hasTime && time);
  return date + time + others + (isEnough ? '' : purpose.defaults);
}

function createSlots(locales, givenOptions, purpose = PURPOSES.constructor) {
  const requested = requestedLocales(locales);
  const options = coerceOptions(givenOptions);
  checkMatcher(options);
  const calendarOption = keywordOption(options.calendar, 'calendar');
  const numberingSystemOption = keywordOption(options.numberingSystem, 'numberingSystem');
  const hour12 = booleanOption(options.hour12);
  const hourCycleOption = choiceOption(options.hourCycle, 'hourCycle', HOUR_CYCLES);
  const zone = zoneNamed(stringOption(options.timeZone));
  const components = readComponents(options);
  choiceOption(options.formatMatcher, 'formatMatcher', FORMAT_MATCHERS);
  const dateStyle = choiceOption(options.dateStyle, 'dateStyle', STYLES);
  const timeStyle = choiceOption(options.timeStyle, 'timeStyle', STYLES);

  const negotiation = new Negotiation(requested);
  const calendar = chooseCalendar(negotiation, calendarOption);
  const hourCycle = chooseHourCycle(negotiation, hour12, hourCycleOption);
  const numberingSystem = negotiation.chooseNumberingSystem(numberingSystemOption);
  const { base, locale } = negotiation;
  const styles = (dateStyle || timeStyle) && stylesFor(purpose, components, dateStyle, timeStyle);
  const layout = layoutFor({
    tag: `${base}-u-ca-${calendar}-nu-${numberingSystem}`, hourCycle, styles,
    skeleton: styles ? undefined : skeletonFor(purpose, components),
  });
  return {
    className: 'DateTimeFormat', layout, clock: `${base}-u-ca-${calendar} ${zone.clock}`, bound: undefined,
    resolved: { locale, calendar, numberingSystem, timeZone: zone.id }, dateStyle, timeStyle,
  };
}

function clipTime(time) {
  if (!($Math_abs(time) <= MAX_TIME)) throw new RangeError('Invalid time value');
  return $Math_trunc(time);
}

const timeValue = (date) => (date === undefined ? $Date_now() : clipTime(+date));
const bindFormat = ({ layout, clock }) => (date) =>
  icu.formatDate(layout.description, clock, timeValue(date));

function formatRange(format, { layout, clock }, startDate, endDate) {
  if (startDate === undefined || endDate === undefined) {
    throw new TypeError('A range needs both a start and an end');
  }
  const start = +startDate;
  const end = +endDate;
  const { description, namesZone } = rangeLayoutFor(layout);
  return format(layout.description, clock, clipTime(start), clipTime(end), description, namesZone);
}

const shownBy = memoize((pattern) => {
  const hourCycle = hourCycleOf(pattern);
  const hours = hourCycle ? { hourCycle, hour12: isHour12(hourCycle) } : {};
  return { hours, components: componentsOf(pattern) };
});

function DateTimeFormat(locales = undefined, options = undefined) {
  if (!new.target) return callLegacy(DateTimeFormat, this, locales, options);
  construct(this, new.target, 'DateTimeFormat', createSlots, locales, options);
}

defineService({
  constructor: DateTimeFormat,
  resolvedOptions() {
    const { resolved, layout, dateStyle, timeStyle } =
      legacySlotsOf(this, 'DateTimeFormat', 'resolvedOptions');
    const { hours, components } = shownBy(layout.pattern);
    const shown = dateStyle || timeStyle ? { dateStyle, timeStyle } : components;
    return withDefined({ ...resolved, ...hours }, shown);
  },
  formatToParts(date) {
    const { layout, clock } = slotsOf(this, 'DateTimeFormat', 'formatToParts');
    return icu.formatDateToParts(layout.description, clock, timeValue(date));
  },
  get format() {
    return boundFunction(legacySlotsOf(this, 'DateTimeFormat', 'format'), bindFormat);
  },
  formatRange(startDate, endDate) {
    const slots = slotsOf(this, 'DateTimeFormat', 'formatRange');
    return formatRange(icu.formatDateRange, slots, startDate, endDate);
  },
  formatRangeToParts(startDate, endDate) {
    const slots = slotsOf(this, 'DateTimeFormat', 'formatRangeToParts');
    return formatRange(icu.formatDateRangeToParts, slots, startDate, endDate);
  },
});

return { DateTimeFormat, createSlots, PURPOSES, availableAmong };
