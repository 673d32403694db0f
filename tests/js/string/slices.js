// Options: --expose-gc
// Slices keep their text when a collection takes the long string from under them.
const random = seededRandom(3), below = (limit) => Math.floor(random() * limit);
const kept = [];
for (let round = 0; round < 24; round++) {
  const unit = round % 2 ? 'abcdefg' : 'ab\u0100defg';
  let text = unit.repeat(600);
  if (round % 3) for (let i = 0; i < 40; i++) text += unit;
  for (let count = round % 4 ? 2 : 12; count--; ) {
    const start = round % 5 ? below(500) : text.length / 7 - 90;
    kept.push({ unit, slice: text.slice(start * 7, (start + 90) * 7), repeats: 90 });
  }
  gc();
  for (const entry of kept.slice(-6)) {
    const grows = random() < 0.5;
    entry.slice = grows ? entry.slice + entry.unit : entry.slice.slice(7);
    entry.repeats += grows ? 1 : -1;
  }
}
gc();
for (const { unit, slice, repeats } of kept) assertSame(slice, unit.repeat(repeats));
