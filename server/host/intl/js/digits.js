// What NumberFormat and PluralRules share: the options for notation and rounding, the same as an
// ICU number skeleton, and the values that they take.
const { includes, repeat, slice } = host.common;
const { choiceOption, numberOption, withDefined } = host.options;

const NOTATIONS = ['standard', 'scientific', 'engineering', 'compact'];
const COMPACT_DISPLAYS = ['short', 'long'];
const INCREMENTS = [1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000];
const PRIORITIES = ['auto', 'morePrecision', 'lessPrecision'];
const ZERO_DISPLAYS = ['auto', 'stripIfInteger'];
const MODE_STEMS = {
  ceil: 'rounding-mode-ceiling',
  floor: 'rounding-mode-floor',
  expand: 'rounding-mode-up',
  trunc: 'rounding-mode-down',
  halfCeil: 'rounding-mode-half-ceiling',
  halfFloor: 'rounding-mode-half-floor',
  halfExpand: 'rounding-mode-half-up',
  halfTrunc: 'rounding-mode-half-down',
  halfEven: 'rounding-mode-half-even',
};
const MODES = $Object_keys(MODE_STEMS);

const notationOption = (value) => choiceOption(value, 'notation', NOTATIONS, 'standard');

function compactDisplayOption(value, notation) {
  const display = choiceOption(value, 'compactDisplay', COMPACT_DISPLAYS, 'short');
  return notation === 'compact' ? display : undefined;
}

function incrementOption(value) {
  const increment = numberOption(value, 'roundingIncrement', 1, 5000, 1);
  if (increment === 1 || includes(INCREMENTS, increment)) return increment;
  throw new RangeError(`Invalid roundingIncrement: ${increment}`);
}

function significantRange(least, most) {
  const minimum = numberOption(least, 'minimumSignificantDigits', 1, 21, 1);
  return { minimum, maximum: numberOption(most, 'maximumSignificantDigits', minimum, 21, 21) };
}

function fractionRange(least, most, defaultMinimum, defaultMaximum) {
  const givenMinimum = numberOption(least, 'minimumFractionDigits', 0, 100);
  const maximum = numberOption(most, 'maximumFractionDigits', givenMinimum ?? 0, 100,
    $Math_max(defaultMaximum, givenMinimum ?? 0));
  return { minimum: givenMinimum ?? $Math_min(defaultMinimum, maximum), maximum };
}

// SetNumberFormatDigitOptions. `fraction` and `significant` are ranges, undefined if not in force.
function readDigits(options, notation, defaultMinimum, defaultMaximum) {
  const integer = numberOption(options.minimumIntegerDigits, 'minimumIntegerDigits', 1, 21, 1);
  const { minimumFractionDigits, maximumFractionDigits } = options;
  const { minimumSignificantDigits, maximumSignificantDigits } = options;
  const increment = incrementOption(options.roundingIncrement);
  const mode = choiceOption(options.roundingMode, 'roundingMode', MODES, 'halfExpand');
  let priority = choiceOption(options.roundingPriority, 'roundingPriority', PRIORITIES, 'auto');
  const zeros = choiceOption(options.trailingZeroDisplay, 'trailingZeroDisplay', ZERO_DISPLAYS, 'auto');

  const hasFraction = minimumFractionDigits !== undefined || maximumFractionDigits !== undefined;
  const hasSignificant = minimumSignificantDigits !== undefined || maximumSignificantDigits !== undefined;
  let fraction;
  let significant;
  if (priority === 'auto' && notation === 'compact' && !hasFraction && !hasSignificant) {
    fraction = { minimum: 0, maximum: 0 };
    significant = { minimum: 1, maximum: 2 };
    priority = 'morePrecision';
  } else {
    if (priority !== 'auto' || hasSignificant) {
      significant = significantRange(minimumSignificantDigits, maximumSignificantDigits);
    }
    if (priority !== 'auto' || !hasSignificant) {
      fraction = fractionRange(minimumFractionDigits, maximumFractionDigits, defaultMinimum,
        increment === 1 ? defaultMaximum : defaultMinimum);
    }
  }
  if (increment !== 1 && significant) {
    throw new TypeError('roundingIncrement cannot be used with significant digits');
  }
  if (increment !== 1 && fraction.minimum !== fraction.maximum) {
    throw new RangeError('With roundingIncrement, the minimum and maximum fraction digits must be equal');
  }
  return { integer, fraction, significant, increment, mode, priority, zeros };
}

const placeholders = ({ minimum, maximum }, required) =>
  repeat(required, minimum) + repeat('#', maximum - minimum);

// An integer's digits, divided by a power of ten.
function withPoint(digits, places) {
  if (places === 0) return digits;
  const padded = $call($String_prototype_padStart, digits, places + 1, '0');
  return `${slice(padded, 0, -places)}.${slice(padded, -places)}`;
}

function precisionStem({ fraction, significant, increment, priority }) {
  if (increment !== 1) return `precision-increment/${withPoint(`${increment}`, fraction.maximum)}`;
  if (!fraction) return placeholders(significant, '@');
  const stem = `.${placeholders(fraction, '0')}`;
  if (!significant) return stem;
  return `${stem}/${placeholders(significant, '@')}${priority === 'morePrecision' ? 'r' : 's'}`;
}

function digitsSkeleton(digits, notation, compactDisplay) {
  const precision = precisionStem(digits) + (digits.zeros === 'auto' ? '' : '/w');
  let skeleton = `${precision} ${MODE_STEMS[digits.mode]}`;
  if (digits.integer > 1) skeleton += ` integer-width/*${repeat('0', digits.integer)}`;
  if (notation !== 'standard') skeleton += compactDisplay ? ` compact-${compactDisplay}` : ` ${notation}`;
  return skeleton;
}

// resolvedOptions() has the digits and the rounding on either side of what else a class has.
function resolvedWithDigits(before, digits, between) {
  const result = withDefined({}, before);
  withDefined(result, {
    minimumIntegerDigits: digits.integer,
    minimumFractionDigits: digits.fraction?.minimum,
    maximumFractionDigits: digits.fraction?.maximum,
    minimumSignificantDigits: digits.significant?.minimum,
    maximumSignificantDigits: digits.significant?.maximum,
  });
  withDefined(result, between);
  return withDefined(result, {
    roundingIncrement: digits.increment,
    roundingMode: digits.mode,
    roundingPriority: digits.priority,
    trailingZeroDisplay: digits.zeros,
  });
}

const isPrimitive = (value) => !$isObject(value);

function toPrimitive(object) {
  const convert = object[Symbol.toPrimitive];
  if (convert !== undefined && convert !== null) {
    const value = $call(convert, object, 'number');
    if (isPrimitive(value)) return value;
  } else {
    for (let i = 0; i < 2; i++) {
      const method = i === 0 ? object.valueOf : object.toString;
      const value = typeof method === 'function' ? $call(method, object) : object;
      if (isPrimitive(value)) return value;
    }
  }
  throw new TypeError('Cannot convert object to primitive value');
}

// ToIntlMathematicalValue: a number, or a decimal string where a number might lose digits.
function exactValue(given) {
  if (typeof given === 'number') return given;
  const value = isPrimitive(given) ? given : toPrimitive(given);
  if (typeof value === 'bigint') return `${value}`;
  const number = +value;
  if (typeof value !== 'string' || number === 0 || !$Number_isFinite(number)) return number;
  const text = $call($String_prototype_trim, value);
  const hasRadix = text[0] === '0' && text.length > 2 && includes(['x', 'X', 'o', 'O', 'b', 'B'], text[1]);
  return hasRadix ? `${BigInt(text)}` : text;
}

const asDecimal = (value) => ($Object_is(value, -0) ? '-0' : `${value}`);

// The ends of a range, both numbers or both strings.
function exactRange(givenStart, givenEnd) {
  if (givenStart === undefined || givenEnd === undefined) {
    throw new TypeError('A range needs both a start and an end');
  }
  const start = exactValue(givenStart);
  const end = exactValue(givenEnd);
  if (start !== start || end !== end) throw new RangeError('A range cannot start or end at NaN');
  return typeof start === typeof end ? { start, end } : { start: asDecimal(start), end: asDecimal(end) };
}

return {
  notationOption, compactDisplayOption, readDigits, digitsSkeleton, resolvedWithDigits,
  withPoint, exactValue, exactRange,
};
