const order = (words, locale, options) => words.toSorted((a, b) => a.localeCompare(b, locale, options)).join(' ');

assertSame(order(['Z', 'Ł', 'a', 'M'], 'en'), 'a Ł M Z');
assertSame(order(['a10', 'a2'], 'en', { numeric: true }), 'a2 a10');
assertSame(order(['a10', 'a2'], 'en-u-kn'), 'a2 a10');
assertSame(order(['z', 'ä', 'af'], 'sv'), 'af z ä');
assertSame(order(['af', 'ä', 'ad'], 'de', { collation: 'phonebk' }), 'ad ä af');
assertSame(order(['a', 'A'], 'en', { caseFirst: 'upper' }), 'A a');
assertSame(order(['a', 'A'], 'da', { usage: 'search', caseFirst: 'upper' }), 'A a');
assertSame('a-b'.localeCompare('ab', 'en', { ignorePunctuation: true }), 0);
assertSame('a\u0323\u0308'.localeCompare('ä\u0323', 'en'), 0);
assertSame(`${'é'.repeat(500)}a`.localeCompare(`${'e'.repeat(500)}b`, 'en'), -1);
assertEqual(
  ['base', 'accent', 'case', 'variant'].map((sensitivity) => {
    const { compare } = new Intl.Collator('en', { sensitivity });
    return [compare('a', 'á'), compare('a', 'A')];
  }),
  [[0, 0], [-1, 0], [0, -1], [-1, -1]],
);

assertSame('Iİ'.toLocaleLowerCase('tr'), 'ıi');
assertSame('i'.toLocaleUpperCase(['az-Latn', 'en']), 'İ');
assertSame('ß'.repeat(100).toLocaleUpperCase('de'), 'SS'.repeat(100));
assertThrows(() => 'i'.toLocaleUpperCase(['tr', 'no_good']), RangeError, "Invalid language tag: 'no_good'");

// A locale's collator is kept for the next call, and is mistaken for no other.
for (let round = 0; round < 2; round++) {
  assertEqual(['sv', 'de', 'SV-u-kn'].map((locale) => 'ä'.localeCompare('z', locale)), [1, -1, 1]);
  assertSame('a'.localeCompare('a'), 0);
  assertThrows(() => 'a'.localeCompare('b', ''), RangeError, 'Invalid language tag');
}
