// Intl.Locale
const { icu } = host;
const { includes, isDigit, join, lower, slice, sortedWithoutRepeats, split } = host.common;
const { booleanOption, checkedOption, choiceOption, coerceOptions, stringOption } = host.options;
const { construct, defineClass, findSlots, slotsOf, withSlots } = host.classes;
const { keywordOption, lookUp, numberingSystemOf } = host.negotiation;
const {
  areVariants, isLanguage, isRegion, isScript, parseTag, regionCase, scriptCase, writeLanguageId,
  writeTag,
} = host.tags;
const { canonicalize, withLikelySubtags } = host.aliases;

const HOUR_CYCLES = ['h11', 'h12', 'h23', 'h24'];
const CASE_ORDERS = ['upper', 'lower', 'false'];
const WEEKDAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];

function applySubtagOptions(id, options) {
  const subtag = (value, name, isValid) => {
    const text = checkedOption(value, name, isValid);
    return text && lower(text);
  };
  id.language = subtag(options.language, 'language', isLanguage) ?? id.language;
  id.script = subtag(options.script, 'script', isScript) ?? id.script;
  id.region = subtag(options.region, 'region', isRegion) ?? id.region;
  const variants = subtag(options.variants, 'variants', areVariants);
  if (variants) id.variants = split(variants, '-');
}

function weekdayOption(value) {
  const text = stringOption(value);
  const isNumber = text?.length === 1 && text >= '0' && text <= '7';
  return keywordOption(isNumber ? WEEKDAYS[text] : text, 'firstDayOfWeek');
}

function applyKeywordOptions(keywords, options) {
  const apply = (key, value) => {
    if (value !== undefined) keywords[key] = lower(`${value}`);
  };
  apply('ca', keywordOption(options.calendar, 'calendar'));
  apply('co', keywordOption(options.collation, 'collation'));
  apply('fw', weekdayOption(options.firstDayOfWeek));
  apply('hc', choiceOption(options.hourCycle, 'hourCycle', HOUR_CYCLES));
  apply('kf', choiceOption(options.caseFirst, 'caseFirst', CASE_ORDERS));
  apply('kn', booleanOption(options.numeric));
  apply('nu', keywordOption(options.numberingSystem, 'numberingSystem'));
}

const slotsFor = (tag) => ({ className: 'Locale', tag, text: writeTag(tag) });

function createSlots(source, givenOptions) {
  if (typeof source !== 'string' && !$isObject(source)) {
    throw new TypeError('A locale must be a string or an object');
  }
  const text = findSlots(source, 'Locale')?.text ?? `${source}`;
  const options = coerceOptions(givenOptions);
  const tag = canonicalize(parseTag(text));
  applySubtagOptions(tag.id, options);
  applyKeywordOptions(tag.keywords, options);
  return slotsFor(canonicalize(tag));
}

const tagOf = (receiver, method) => slotsOf(receiver, 'Locale', method).tag;

const changeSubtags = (tag, change) =>
  withSlots($Object_create(Locale.prototype), slotsFor({ ...tag, id: withLikelySubtags(tag.id, change) }));

// The region of a keyword such as rg-gbzzzz or sd-usca.
function regionOfSubdivision(value) {
  const region = value && slice(value, 0, isDigit(value[0]) ? 3 : 2);
  return region && isRegion(region) && value.length > region.length ? region : undefined;
}

// RegionPreference: the region whose customs the locale follows.
function preferredRegion({ id, keywords }) {
  const override = regionOfSubdivision(keywords.rg);
  if (override && icu.regionName('en long standard', regionCase(override)) !== undefined) return override;
  const stated = id.region ?? regionOfSubdivision(keywords.sd);
  return stated ?? withLikelySubtags(id, icu.maximize).region ?? '001';
}

const regionalLocale = (tag) => `und-${preferredRegion(tag)}`;
const dataLocale = (tag) => lookUp(writeLanguageId(tag.id))?.base ?? 'und';

// A keyword in the tag overrides what the locale prefers.
const keywordOr = (value, preferences) => (value === undefined ? preferences() : [value]);

function Locale(tag, options = undefined) {
  construct(this, new.target, 'Locale', createSlots, tag, options);
}

defineClass({
  constructor: Locale,
  toString() { return slotsOf(this, 'Locale', 'toString').text; },
  maximize() { return changeSubtags(tagOf(this, 'maximize'), icu.maximize); },
  minimize() { return changeSubtags(tagOf(this, 'minimize'), (text) => icu.minimize(icu.maximize(text))); },
  get language() { return tagOf(this, 'language').id.language; },
  get script() { return scriptCase(tagOf(this, 'script').id.script); },
  get region() { return regionCase(tagOf(this, 'region').id.region); },
  get variants() { return join(tagOf(this, 'variants').id.variants, '-') || undefined; },
  get baseName() { return writeLanguageId(tagOf(this, 'baseName').id); },
  get calendar() { return tagOf(this, 'calendar').keywords.ca; },
  get caseFirst() { return tagOf(this, 'caseFirst').keywords.kf; },
  get collation() { return tagOf(this, 'collation').keywords.co; },
  get firstDayOfWeek() { return tagOf(this, 'firstDayOfWeek').keywords.fw; },
  get hourCycle() { return tagOf(this, 'hourCycle').keywords.hc; },
  get numeric() { return tagOf(this, 'numeric').keywords.kn === ''; },
  get numberingSystem() { return tagOf(this, 'numberingSystem').keywords.nu; },
  getCalendars() {
    const tag = tagOf(this, 'getCalendars');
    return keywordOr(tag.keywords.ca, () =>
      host.DateTimeFormat.availableAmong(icu.calendarsOf(regionalLocale(tag))));
  },
  getCollations() {
    const tag = tagOf(this, 'getCollations');
    return keywordOr(tag.keywords.co, () => sortedWithoutRepeats(icu.collationsOf(dataLocale(tag))));
  },
  getHourCycles() {
    const tag = tagOf(this, 'getHourCycles');
    return keywordOr(tag.keywords.hc, () =>
      [host.datePatterns.hourCyclesIn(tag.id.language, preferredRegion(tag))[0]]);
  },
  getNumberingSystems() {
    const tag = tagOf(this, 'getNumberingSystems');
    return keywordOr(tag.keywords.nu, () => [numberingSystemOf(dataLocale(tag))]);
  },
  getTimeZones() {
    const { region } = tagOf(this, 'getTimeZones').id;
    return region && sortedWithoutRepeats(icu.timeZones(regionCase(region)));
  },
  getTextInfo() {
    const id = withLikelySubtags(tagOf(this, 'getTextInfo').id, icu.maximize);
    return { direction: id.script && (icu.isRightToLeft(`und-${id.script}`) ? 'rtl' : 'ltr') };
  },
  getWeekInfo() {
    const tag = tagOf(this, 'getWeekInfo');
    const week = icu.weekOf(regionalLocale(tag));
    const { fw } = tag.keywords;
    const firstDay = includes(WEEKDAYS, fw) ? $call($Array_prototype_lastIndexOf, WEEKDAYS, fw) : week[0];
    return { firstDay, weekend: week[1] };
  },
});

return { Locale };
