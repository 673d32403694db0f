// Goes from DateTimeFormat's options to one of CLDR's date patterns, and back.
const { icu } = host;
const { contains, find, memoize, repeat } = host.common;
const { choiceOption, numberOption } = host.options;
const { parseLanguageId, regionCase } = host.tags;
const { withLikelySubtags } = host.aliases;

const NUMERIC = (letter) => ({ '2-digit': letter + letter, numeric: letter });
const NAMED = (letter) => ({
  narrow: repeat(letter, 5), short: repeat(letter, 3), long: repeat(letter, 4),
});

// `fields` gives each value of the option as a skeleton writes it; `letters` are those that stand
// for the component in a pattern.
function component(name, letters, fields) {
  return { name, letters, fields, values: $Object_keys(fields) };
}

const WEEKDAY = component('weekday', 'Eec', NAMED('E'));
const ERA = component('era', 'G', NAMED('G'));
const YEAR = component('year', 'yYurU', NUMERIC('y'));
const MONTH = component('month', 'ML', { ...NUMERIC('M'), ...NAMED('M') });
const DAY = component('day', 'd', NUMERIC('d'));
const DAY_PERIOD = component('dayPeriod', 'Bb', NAMED('B'));
const HOUR = component('hour', 'hHkK', NUMERIC('j'));
const MINUTE = component('minute', 'm', NUMERIC('m'));
const SECOND = component('second', 's', NUMERIC('s'));
const FRACTION = component('fractionalSecondDigits', 'S', { 1: 'S', 2: 'SS', 3: 'SSS' });
const ZONE = component('timeZoneName', 'zOv', {
  short: 'z', long: 'zzzz', shortOffset: 'O', longOffset: 'OOOO', shortGeneric: 'v', longGeneric: 'vvvv',
});
const COMPONENTS = [WEEKDAY, ERA, YEAR, MONTH, DAY, DAY_PERIOD, HOUR, MINUTE, SECOND, FRACTION, ZONE];

const field = (value, { name, fields, values }) =>
  value === undefined ? '' : fields[choiceOption(value, name, values)];

// The options' components as pieces of a skeleton, with j for the hour.
function readComponents(options) {
  const weekday = field(options.weekday, WEEKDAY);
  const era = field(options.era, ERA);
  const date = weekday + field(options.year, YEAR) + field(options.month, MONTH) + field(options.day, DAY);
  const time =
    field(options.dayPeriod, DAY_PERIOD) + field(options.hour, HOUR) +
    field(options.minute, MINUTE) + field(options.second, SECOND) +
    field(numberOption(options.fractionalSecondDigits, FRACTION.name, 1, 3), FRACTION);
  return { date, time, others: era + field(options.timeZoneName, ZONE) };
}

// Replaces each run of one letter, outside quotes, by what `change` gives for it.
function changeFields(pattern, change) {
  let result = '';
  let isQuoted = false;
  for (let i = 0; i < pattern.length; ) {
    const letter = pattern[i];
    let length = 1;
    while (letter !== "'" && i + length < pattern.length && pattern[i + length] === letter) length++;
    if (letter === "'") isQuoted = !isQuoted;
    result += (isQuoted ? undefined : change(letter, length)) ?? repeat(letter, length);
    i += length;
  }
  return result;
}

const HOUR_LETTERS = { h11: 'K', h12: 'h', h23: 'H', h24: 'k' };
const HOUR_CYCLES = $Object_keys(HOUR_LETTERS);
const cycleOfLetter = (letter) => find(HOUR_CYCLES, (cycle) => HOUR_LETTERS[cycle] === letter);
const isHour12 = (cycle) => cycle === 'h11' || cycle === 'h12';

// Undefined if the pattern has no hour.
function hourCycleOf(pattern) {
  let cycle;
  changeFields(pattern, (letter) => void (cycle ??= cycleOfLetter(letter)));
  return cycle;
}

// The hour cycles in use where a language is spoken in a region, the preferred one first.
function hourCyclesIn(language, region) {
  const read = (place, key) => icu.supplementalData('supplementalData', ['timeData', place, key]);
  const places = [`${language}_${regionCase(region)}`, regionCase(region), '001'];
  const place = find(places, (name) => read(name, 'preferred') !== undefined);
  const allowed = read(place, 'allowed');
  const cycles = [cycleOfLetter(read(place, 'preferred')[0])];
  for (let i = 0; i < allowed.length; i++) $define(cycles, i + 1, cycleOfLetter(allowed[i][0]));
  return cycles;
}

const hourCyclesOf = memoize((base) => {
  const { language, region } = withLikelySubtags(parseLanguageId(base), icu.maximize);
  const cycles = hourCyclesIn(language, region ?? '001');
  return {
    preferred: cycles[0],
    twelve: find(cycles, (cycle) => isHour12(cycle)) ?? 'h12',
    twentyFour: find(cycles, (cycle) => cycle && !isHour12(cycle)) ?? 'h23',
  };
});

function patternForSkeleton(tag, skeleton, hourCycle) {
  const changeHour = (letter, length) =>
    contains('jhHkK', letter) ? repeat(HOUR_LETTERS[hourCycle], length) : undefined;
  return changeFields(icu.bestPattern(tag, changeFields(skeleton, changeHour)), changeHour);
}

// Undefined if the styles' own pattern will do.
function patternForStyles(tag, styles, hourCycle) {
  const pattern = icu.patternOf(`${tag} ${styles}`);
  if ((hourCycleOf(pattern) ?? hourCycle) === hourCycle) return undefined;
  const dropDayPeriod = (letter) => (contains('abB', letter) ? '' : undefined);
  return patternForSkeleton(tag, changeFields(icu.skeletonOf(pattern), dropDayPeriod), hourCycle);
}

// A style is described by its name if it can be, since its pattern does not show all that it does:
// some write a field in another numbering system.
const layouts = memoize((key, { tag, skeleton, styles, hourCycle }) => {
  const pattern = styles
    ? patternForStyles(tag, styles, hourCycle)
    : patternForSkeleton(tag, skeleton, hourCycle);
  const description = `${tag} ${pattern === undefined ? styles : `=${pattern}`}`;
  return { tag, description, pattern: pattern ?? icu.patternOf(description) };
});

// `request` has either a skeleton or the two words of styles.
const layoutFor = (request) =>
  layouts(`${request.tag} ${request.styles ?? request.skeleton} ${request.hourCycle}`, request);

const rangeLayouts = memoize((description, { tag, pattern }) => {
  const cycle = hourCycleOf(pattern);
  return {
    description: `${tag}${cycle ? `-hc-${cycle}` : ''} ${icu.skeletonOf(pattern)}`,
    namesZone: componentsOf(pattern).timeZoneName !== undefined,
  };
});

const rangeLayoutFor = (layout) => rangeLayouts(layout.description, layout);

// A pattern may write a short name with fewer letters than a skeleton, and a year with more.
function valueOfField({ fields, values }, letter, length) {
  const matches = (text) => text.length === length && (fields !== ZONE.fields || text[0] === letter);
  const otherwise = $Object_hasOwn(fields, 'short') ? 'short' : 'numeric';
  return find(values, (value) => matches(fields[value])) ?? otherwise;
}

// The components that a pattern shows, as options in the order of resolvedOptions().
function componentsOf(pattern) {
  const result = { __proto__: null };
  for (let i = 0; i < COMPONENTS.length; i++) {
    const { name, letters } = COMPONENTS[i];
    changeFields(pattern, (letter, length) => {
      if (contains(letters, letter)) {
        result[name] ??= COMPONENTS[i] === FRACTION ? length : valueOfField(COMPONENTS[i], letter, length);
      }
    });
  }
  return result;
}

return {
  readComponents, layoutFor, rangeLayoutFor, componentsOf,
  HOUR_CYCLES, isHour12, hourCycleOf, hourCyclesIn, hourCyclesOf,
};
