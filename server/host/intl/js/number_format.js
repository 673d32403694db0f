// Intl.NumberFormat
const { icu } = host;
const { includes, isLetter, isMadeOf, memoize, split, upper } = host.common;
const { WIDTHS, checkMatcher, checkedOption, choiceOption, coerceOptions } = host.options;
const { boundFunction, callLegacy, construct, defineService, legacySlotsOf, slotsOf } = host.classes;
const { Negotiation, keywordOption, requestedLocales } = host.negotiation;
const {
  compactDisplayOption, digitsSkeleton, exactRange, exactValue, notationOption, readDigits,
  resolvedWithDigits,
} = host.digits;

// Those that ECMA-402 sanctions.
const UNITS = [
  'acre', 'bit', 'byte', 'celsius', 'centimeter', 'day', 'degree', 'fahrenheit', 'fluid-ounce',
  'foot', 'gallon', 'gigabit', 'gigabyte', 'gram', 'hectare', 'hour', 'inch', 'kilobit', 'kilobyte',
  'kilogram', 'kilometer', 'liter', 'megabit', 'megabyte', 'meter', 'microsecond', 'mile',
  'mile-scandinavian', 'milliliter', 'millimeter', 'millisecond', 'minute', 'month', 'nanosecond',
  'ounce', 'percent', 'petabyte', 'pound', 'second', 'stone', 'terabit', 'terabyte', 'week', 'yard',
  'year',
];
const STYLES = ['decimal', 'percent', 'currency', 'unit'];
const CURRENCY_DISPLAYS = ['code', 'symbol', 'narrowSymbol', 'name'];
const CURRENCY_SIGNS = ['standard', 'accounting'];
const GROUPINGS = ['min2', 'auto', 'always', 'true', 'false'];

// The skeleton's words for the values of options.
const WIDTH_STEMS = {
  code: ' unit-width-iso-code',
  symbol: '',
  narrowSymbol: ' unit-width-narrow',
  name: ' unit-width-full-name',
  long: ' unit-width-full-name',
  short: '',
  narrow: ' unit-width-narrow',
};
const GROUPING_STEMS = { auto: '', min2: ' group-min2', always: ' group-on-aligned', false: ' group-off' };
const SIGN_STEMS = {
  auto: { standard: '', accounting: ' sign-accounting' },
  never: { standard: ' sign-never', accounting: ' sign-never' },
  always: { standard: ' sign-always', accounting: ' sign-accounting-always' },
  exceptZero: { standard: ' sign-except-zero', accounting: ' sign-accounting-except-zero' },
  negative: { standard: ' sign-negative', accounting: ' sign-accounting-negative' },
};
const SIGN_DISPLAYS = $Object_keys(SIGN_STEMS);

const isCurrency = (text) => isMadeOf(text, isLetter, 3, 3);
const currencyDigits = memoize(icu.currencyDigits);

const isUnit = memoize((text) => {
  const units = split(text, '-per-');
  return units.length <= 2 && includes(UNITS, units[0]) && includes(UNITS, units[units.length - 1]);
});

// SetNumberFormatUnitOptions. Every option is checked, though only those of the style count.
function readStyle(options) {
  const style = choiceOption(options.style, 'style', STYLES, 'decimal');
  const currency = checkedOption(options.currency, 'currency code', isCurrency);
  const isMoney = style === 'currency';
  if (isMoney && currency === undefined) {
    throw new TypeError("The style 'currency' needs a currency code");
  }
  const currencyDisplay =
    choiceOption(options.currencyDisplay, 'currencyDisplay', CURRENCY_DISPLAYS, 'symbol');
  const currencySign = choiceOption(options.currencySign, 'currencySign', CURRENCY_SIGNS, 'standard');
  const unit = checkedOption(options.unit, 'unit', isUnit);
  const hasUnit = style === 'unit';
  if (hasUnit && unit === undefined) throw new TypeError("The style 'unit' needs a unit");
  const unitDisplay = choiceOption(options.unitDisplay, 'unitDisplay', WIDTHS, 'short');
  return {
    style,
    currency: isMoney ? upper(currency) : undefined,
    currencyDisplay: isMoney ? currencyDisplay : undefined,
    currencySign: isMoney ? currencySign : undefined,
    unit: hasUnit ? unit : undefined,
    unitDisplay: hasUnit ? unitDisplay : undefined,
  };
}

function styleSkeleton({ style, currency, currencyDisplay, unit, unitDisplay }) {
  if (currency) return ` currency/${currency}${WIDTH_STEMS[currencyDisplay]}`;
  if (unit) return ` unit/${unit}${WIDTH_STEMS[unitDisplay]}`;
  return style === 'percent' ? ' percent scale/100' : '';
}

function groupingOption(value, fallback) {
  if (value === undefined) return fallback;
  if (value === true || !value) return value ? 'always' : false;
  const grouping = choiceOption(value, 'useGrouping', GROUPINGS);
  return grouping === 'true' || grouping === 'false' ? fallback : grouping;
}

function createSlots(locales, givenOptions) {
  const requested = requestedLocales(locales);
  const options = coerceOptions(givenOptions);
  checkMatcher(options);
  const negotiation = new Negotiation(requested);
  const numberingSystem =
    negotiation.chooseNumberingSystem(keywordOption(options.numberingSystem, 'numberingSystem'));
  const style = readStyle(options);
  const notation = notationOption(options.notation);
  const cents = style.currency && notation === 'standard' ? currencyDigits(style.currency) : undefined;
  const digits = readDigits(options, notation, cents ?? 0, cents ?? (style.style === 'percent' ? 0 : 3));
  const compactDisplay = compactDisplayOption(options.compactDisplay, notation);
  const useGrouping = groupingOption(options.useGrouping, compactDisplay ? 'min2' : 'auto');
  const signDisplay = choiceOption(options.signDisplay, 'signDisplay', SIGN_DISPLAYS, 'auto');

  const description =
    `${negotiation.base}-u-nu-${numberingSystem} ${digitsSkeleton(digits, notation, compactDisplay)}` +
    styleSkeleton(style) +
    GROUPING_STEMS[useGrouping || 'false'] +
    SIGN_STEMS[signDisplay][style.currencySign ?? 'standard'];
  return {
    className: 'NumberFormat', description, bound: undefined,
    locale: negotiation.locale, numberingSystem, style, digits,
    display: { useGrouping, notation, compactDisplay, signDisplay },
  };
}

const bindFormat = ({ description }) => (value) => icu.formatNumber(description, exactValue(value));

function formatRange(format, { description }, givenStart, givenEnd) {
  const { start, end } = exactRange(givenStart, givenEnd);
  return format(description, start, end);
}

function NumberFormat(locales = undefined, options = undefined) {
  if (!new.target) return callLegacy(NumberFormat, this, locales, options);
  construct(this, new.target, 'NumberFormat', createSlots, locales, options);
}

defineService({
  constructor: NumberFormat,
  resolvedOptions() {
    const { locale, numberingSystem, style, digits, display } =
      legacySlotsOf(this, 'NumberFormat', 'resolvedOptions');
    return resolvedWithDigits({ locale, numberingSystem, ...style }, digits, display);
  },
  formatToParts(value) {
    const { description } = slotsOf(this, 'NumberFormat', 'formatToParts');
    return icu.formatNumberToParts(description, exactValue(value));
  },
  get format() {
    return boundFunction(legacySlotsOf(this, 'NumberFormat', 'format'), bindFormat);
  },
  formatRange(start, end) {
    return formatRange(icu.formatNumberRange, slotsOf(this, 'NumberFormat', 'formatRange'), start, end);
  },
  formatRangeToParts(start, end) {
    const slots = slotsOf(this, 'NumberFormat', 'formatRangeToParts');
    return formatRange(icu.formatNumberRangeToParts, slots, start, end);
  },
});

return { NumberFormat, createSlots, isCurrency, UNITS };
