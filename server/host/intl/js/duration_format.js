// Intl.DurationFormat
const { icu, ListFormat: lists, NumberFormat: numbers } = host;
const { append, appendAll, filter, isLetter, join, map, memoize, split } = host.common;
const { WIDTHS, checkMatcher, choiceOption, numberOption, requireOptions, withDefined } = host.options;
const { construct, defineService, slotsOf } = host.classes;
const { Negotiation, keywordOption, requestedLocales } = host.negotiation;
const { withPoint } = host.digits;
const { UNITS, readDuration, totalFrom } = host.durations;

const BASE_STYLES = ['long', 'short', 'narrow', 'digital'];
const DISPLAYS = ['auto', 'always'];
const STYLES_OF_KIND = {
  calendar: WIDTHS,
  clock: ['long', 'short', 'narrow', 'numeric', '2-digit'],
  subsecond: ['long', 'short', 'narrow', 'numeric'],
};
const MINUTES = 5;
const SECONDS = 6;

const widthOf = (baseStyle) => (baseStyle === 'digital' ? 'short' : baseStyle);
const isNumeric = (style) => style === 'numeric' || style === '2-digit';

// GetDurationUnitOptions. A numeric unit below the second is a fraction of the last one above it.
function readUnit(options, { name, kind }, baseStyle, previous) {
  const followsNumeric = isNumeric(previous?.style);
  const given = choiceOption(options[name], name, STYLES_OF_KIND[kind]);
  const isOnClock = followsNumeric || (baseStyle === 'digital' && kind !== 'calendar');
  let style = given ?? (isOnClock ? 'numeric' : widthOf(baseStyle));
  const isFraction = kind === 'subsecond' && style === 'numeric';
  const isExpected = !isFraction && (given !== undefined || style === 'numeric');
  const displayName = `${name}Display`;
  const display = choiceOption(options[displayName], displayName, DISPLAYS, isExpected ? 'always' : 'auto');
  if (isFraction && display === 'always') {
    throw new RangeError(`Numeric ${name} cannot always be displayed`);
  }
  if (followsNumeric && !isNumeric(style)) {
    throw new RangeError(`The ${name} must be numeric, as the unit before is`);
  }
  if (followsNumeric && kind === 'clock') style = '2-digit';
  return { style, display, isFraction };
}

function createSlots(locales, givenOptions) {
  const requested = requestedLocales(locales);
  const options = requireOptions(givenOptions);
  checkMatcher(options);
  const negotiation = new Negotiation(requested);
  const numberingSystem =
    negotiation.chooseNumberingSystem(keywordOption(options.numberingSystem, 'numberingSystem'));
  const style = choiceOption(options.style, 'style', BASE_STYLES, 'short');
  let previous;
  const units = map(UNITS, (unit) => (previous = readUnit(options, unit, style, previous)));
  const fractionalDigits = numberOption(options.fractionalDigits, 'fractionalDigits', 0, 9);
  const { base, locale } = negotiation;
  const list = lists.createSlots(base, { __proto__: null, type: 'unit', style: widthOf(style) });
  return {
    className: 'DurationFormat', base, locale, numberingSystem, style, units, fractionalDigits, list,
  };
}

// What a pattern such as h:mm:ss has between its hours and its minutes.
const separatorOf = memoize((base) => {
  const path = ['durationUnits', 'hms'];
  const pattern = icu.unitData(base, path) ?? icu.unitData('und', path);
  return join(filter(split(split(pattern, 'm')[0], ''), (c) => !isLetter(c)), '');
});

const hasFraction = (units, index) => index + 1 < units.length && units[index + 1].isFraction;

// The unit's magnitude, with any units that are its fraction, in decimal.
function amountOf(units, sizes, index) {
  if (!hasFraction(units, index)) return `${sizes[index]}`;
  return withPoint(`${totalFrom(sizes, index)}`, `${UNITS[index].nanoseconds}`.length - 1);
}

// Only the first unit that is shown has the sign.
function unitParts({ base, numberingSystem, units, fractionalDigits }, index, amount, isNegative) {
  const { style } = units[index];
  const unit = UNITS[index].singular;
  const isFractional = hasFraction(units, index);
  const { description } = numbers.createSlots(base, {
    __proto__: null,
    numberingSystem,
    style: isNumeric(style) ? 'decimal' : 'unit',
    unit,
    unitDisplay: isNumeric(style) ? undefined : style,
    useGrouping: isNumeric(style) ? false : 'auto',
    minimumIntegerDigits: style === '2-digit' ? 2 : 1,
    minimumFractionDigits: isFractional ? fractionalDigits ?? 0 : 0,
    maximumFractionDigits: isFractional ? fractionalDigits ?? 9 : 0,
    roundingMode: 'trunc',
  });
  const parts = icu.formatNumberToParts(description, isNegative ? `-${amount}` : amount);
  return map(parts, ({ type, value }) => ({ type, value, unit }));
}

// The parts of each item of the list. The numeric units are one item, as on a clock.
function itemsOf(slots, { isNegative, sizes }) {
  const { units } = slots;
  const isWanted = (index) => units[index].display === 'always' || +amountOf(units, sizes, index) !== 0;
  const items = [];
  let clock;
  for (let i = 0; i < units.length && !units[i].isFraction; i++) {
    const bridgesClock = i === MINUTES && clock && isWanted(SECONDS);
    if (!isWanted(i) && !bridgesClock) continue;
    const parts = unitParts(slots, i, amountOf(units, sizes, i), isNegative && items.length === 0);
    if (clock) {
      append(clock, { type: 'literal', value: separatorOf(slots.base) });
      appendAll(clock, parts);
    } else {
      append(items, parts);
      if (isNumeric(units[i].style)) clock = parts;
    }
  }
  return items;
}

const textsOf = (items) => map(items, (parts) => join(map(parts, (part) => part.value), ''));

function DurationFormat(locales = undefined, options = undefined) {
  construct(this, new.target, 'DurationFormat', createSlots, locales, options);
}

defineService({
  constructor: DurationFormat,
  resolvedOptions() {
    const { locale, numberingSystem, style, units, fractionalDigits } =
      slotsOf(this, 'DurationFormat', 'resolvedOptions');
    const result = { locale, numberingSystem, style };
    for (let i = 0; i < units.length; i++) {
      $define(result, UNITS[i].name, units[i].style);
      $define(result, `${UNITS[i].name}Display`, units[i].display);
    }
    return withDefined(result, { fractionalDigits });
  },
  format(duration) {
    const slots = slotsOf(this, 'DurationFormat', 'format');
    return lists.formatStrings(icu.formatList, slots.list, textsOf(itemsOf(slots, readDuration(duration))));
  },
  formatToParts(duration) {
    const slots = slotsOf(this, 'DurationFormat', 'formatToParts');
    const items = itemsOf(slots, readDuration(duration));
    const listParts = lists.formatStrings(icu.formatListToParts, slots.list, textsOf(items));
    const parts = [];
    for (let i = 0, next = 0; i < listParts.length; i++) {
      appendAll(parts, listParts[i].type === 'element' ? items[next++] : [listParts[i]]);
    }
    return parts;
  },
});

return { DurationFormat };
