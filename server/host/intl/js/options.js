// Reads options. A caller gets each property itself, so that each has an inline cache of its own.
const { includes, join, map } = host.common;

const NO_OPTIONS = $Object_create(null);

// The older constructors take a primitive as its wrapper.
function coerceOptions(options) {
  if (options === null) throw new TypeError('The options must not be null');
  return options === undefined ? NO_OPTIONS : $toObject(options);
}

function requireOptions(options) {
  if (options !== undefined && !$isObject(options)) {
    throw new TypeError('The options must be an object');
  }
  return options ?? NO_OPTIONS;
}

const stringOption = (value) => (value === undefined ? undefined : `${value}`);
const booleanOption = (value) => (value === undefined ? undefined : !!value);

function choiceOption(value, name, choices, fallback) {
  if (value === undefined) return fallback;
  const text = `${value}`;
  if (includes(choices, text)) return text;
  const list = join(map(choices, (choice) => `'${choice}'`), ', ');
  throw new RangeError(`Invalid ${name}: '${text}'. It must be one of ${list}`);
}

function numberOption(value, name, least, most, fallback) {
  if (value === undefined) return fallback;
  const number = +value;
  if (number >= least && number <= most) return $Math_floor(number) + 0;
  throw new RangeError(`Invalid ${name}: ${number}. It must be from ${least} to ${most}`);
}

function checkedOption(value, name, isValid) {
  const text = stringOption(value);
  if (text === undefined || isValid(text)) return text;
  throw new RangeError(`Invalid ${name}: '${text}'`);
}

const MATCHERS = ['lookup', 'best fit'];

// The best fit is what a lookup finds.
function checkMatcher(options) {
  choiceOption(options.localeMatcher, 'localeMatcher', MATCHERS);
}

// Adds the record's members to what resolvedOptions() returns, less those that are undefined.
function withDefined(result, record) {
  const keys = $Object_keys(record);
  for (let i = 0; i < keys.length; i++) {
    if (record[keys[i]] !== undefined) $define(result, keys[i], record[keys[i]]);
  }
  return result;
}

return {
  coerceOptions, requireOptions, checkMatcher, withDefined,
  stringOption, booleanOption, choiceOption, numberOption, checkedOption,
  WIDTHS: ['long', 'short', 'narrow'],
};
