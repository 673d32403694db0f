// Intl.DisplayNames
const { icu } = host;
const { includes, lower, upper } = host.common;
const { WIDTHS, checkMatcher, choiceOption, requireOptions, withDefined } = host.options;
const { construct, defineService, slotsOf } = host.classes;
const { Negotiation, requestedLocales } = host.negotiation;
const { isKeywordValue, isRegion, isScript, parseLanguageId, scriptCase } = host.tags;
const { canonicalTag } = host.aliases;

const FIELDS = [
  'era', 'year', 'quarter', 'month', 'weekOfYear', 'weekday', 'day', 'dayPeriod', 'hour', 'minute',
  'second', 'timeZoneName',
];

const isCurrency = (code) => host.NumberFormat.isCurrency(code);
const isField = (code) => includes(FIELDS, code);

const KINDS = {
  language: { isValid: parseLanguageId, canonical: canonicalTag, name: icu.languageName },
  region: { isValid: isRegion, canonical: upper, name: icu.regionName },
  script: { isValid: isScript, canonical: (code) => scriptCase(lower(code)), name: icu.scriptName },
  currency: { isValid: isCurrency, canonical: upper, name: icu.currencyName },
  calendar: { isValid: isKeywordValue, canonical: lower, name: icu.calendarName },
  dateTimeField: { isValid: isField, canonical: (code) => code, name: icu.dateTimeFieldName },
};
const TYPES = $Object_keys(KINDS);
const FALLBACKS = ['code', 'none'];
const LANGUAGE_DISPLAYS = ['dialect', 'standard'];

function createSlots(locales, givenOptions) {
  const requested = requestedLocales(locales);
  const options = requireOptions(givenOptions);
  checkMatcher(options);
  const { locale } = new Negotiation(requested);
  const style = choiceOption(options.style, 'style', WIDTHS, 'long');
  const type = choiceOption(options.type, 'type', TYPES);
  if (type === undefined) throw new TypeError('Intl.DisplayNames needs the option type');
  const fallback = choiceOption(options.fallback, 'fallback', FALLBACKS, 'code');
  const display = choiceOption(options.languageDisplay, 'languageDisplay', LANGUAGE_DISPLAYS, 'dialect');
  const mayShowCodes = type === 'language' && fallback === 'code';
  return {
    className: 'DisplayNames',
    description: `${locale} ${style} ${display}${mayShowCodes ? ' code' : ''}`,
    resolved: { locale, style, type, fallback, languageDisplay: type === 'language' ? display : undefined },
  };
}

function DisplayNames(locales, options) {
  construct(this, new.target, 'DisplayNames', createSlots, locales, options);
}

defineService({
  constructor: DisplayNames,
  resolvedOptions() {
    return withDefined({}, slotsOf(this, 'DisplayNames', 'resolvedOptions').resolved);
  },
  of(givenCode) {
    const { description, resolved } = slotsOf(this, 'DisplayNames', 'of');
    const { isValid, canonical, name } = KINDS[resolved.type];
    const text = `${givenCode}`;
    if (!isValid(text)) throw new RangeError(`Invalid ${resolved.type} code: '${text}'`);
    const code = canonical(text);
    return name(description, code) ?? (resolved.fallback === 'code' ? code : undefined);
  },
});

return { DisplayNames };
