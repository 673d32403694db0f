const SYLLABLES = 'an ber cha del er fi gor han is jo ka li mar nel o pe ri son ta vic'.split(' ');

function names(count, syllables) {
  let seed = 1;
  const pick = () => syllables[(seed = (seed * 48271) % 2147483647) % syllables.length];
  const word = () => (pick() + pick() + pick()).replace(/^./, (first) => first.toUpperCase());
  return Array.from({ length: count }, () => `${word()} ${word()}`);
}

const sorting = (extraSyllables, compare, count = 10_000) => (scale) => {
  const list = names(count * scale, [...SYLLABLES, ...extraSyllables]);
  return () => list.toSorted(compare)[count / 2];
};

// The answer is the last result, since lengths would hide a wrong digit.
const repeating = (count, format) => (scale) => () => {
  let last;
  for (let i = 0; i < count * scale; i++) last = format(i);
  return last;
};

const dateAt = (i) => new Date(1.6e12 + i * 3_700_123);
const money = { style: 'currency', currency: 'EUR' };
const tokyo = { timeZone: 'Asia/Tokyo', dateStyle: 'medium', timeStyle: 'short' };
const numberFormat = new Intl.NumberFormat('de-DE', money);
const dateFormat = new Intl.DateTimeFormat('en-US', tokyo);

const workloads = {
  'sort ASCII': sorting([], (a, b) => a.localeCompare(b)),
  'sort accents': sorting(['łu', 'ér', 'öz', 'ša'], (a, b) => a.localeCompare(b)),
  'sort Cyrillic': sorting(['ив', 'ан', 'ов', 'пе', 'тр'], (a, b) => a.localeCompare(b)),
  'sort in de': sorting(['öz', 'üb'], (a, b) => a.localeCompare(b, 'de')),
  'sort numeric': sorting(['1', '20'], (a, b) => a.localeCompare(b, 'en', { numeric: true }), 200),
  'sort Collator': sorting(['öz', 'üb'], new Intl.Collator('de').compare),
  number: repeating(5000, (i) => (i * 1.37).toLocaleString()),
  'number options': repeating(500, (i) => (i * 1.37).toLocaleString('de-DE', money)),
  NumberFormat: repeating(5000, (i) => numberFormat.format(i * 1.37)),
  date: repeating(2000, (i) => dateAt(i).toLocaleString()),
  'date options': repeating(200, (i) => dateAt(i).toLocaleString('en-US', tokyo)),
  DateTimeFormat: repeating(2000, (i) => dateFormat.format(dateAt(i))),
  'date parts': repeating(1000, (i) => dateFormat.formatToParts(dateAt(i))[2].value),
  'lower case': repeating(20_000, (i) => `Name ${i}`.toLocaleLowerCase()),
  words: (scale) => {
    const text = names(200 * scale, SYLLABLES).join(', ');
    return () => [...new Intl.Segmenter('en', { granularity: 'word' }).segment(text)].length;
  },
};
