const segments = (text, granularity) => new Intl.Segmenter('en', { granularity }).segment(text);
const pieces = (text, granularity) => Array.from(segments(text, granularity), ({ segment }) => segment);

assertEqual(pieces('e\u0301🇩🇪👨‍👩‍👧\r\n\ud800'), ['e\u0301', '🇩🇪', '👨‍👩‍👧', '\r\n', '\ud800']);
assertEqual(pieces('Is it? It is.', 'sentence'), ['Is it? ', 'It is.']);
assertEqual(pieces(''), []);
assertEqual(segments("I can't", 'word').containing(4), { segment: "can't", index: 2, input: "I can't", isWordLike: true });
assertEqual([-1, 3].map((index) => segments('abc').containing(index)), [undefined, undefined]);

// Long texts cross the iterator's batches, and those in Latin-1 the chunks that ICU reads.
for (const word of ['naïve', 'łódka']) {
  const text = `${word}, `.repeat(80);
  const all = segments(text.slice(1), 'word');
  assertEqual([...all].filter((each) => each.isWordLike).map((each) => each.segment), [word.slice(1), ...Array(79).fill(word)]);
  for (let index = 245; index < 270; index++) {
    const found = all.containing(index);
    assert(found.index <= index && index < found.index + found.segment.length);
    assert([word, ',', ' '].includes(found.segment), found.segment);
  }
}

// Iterators share one ICU object, and do not disturb each other.
const [first, second] = ['ab'.repeat(20), 'Ł'.repeat(40)].map((text) => segments(text)[Symbol.iterator]());
for (let i = 0; i < 40; i++) assertSame(first.next().value.segment + second.next().value.segment, i % 2 ? 'bŁ' : 'aŁ');
assert(first.next().done);
