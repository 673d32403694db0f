// However a string was put together, it has the same units, and earlier strings never change.
const random = seededRandom(7);
const below = (n) => Math.floor(random() * n);
const units = (text) => Array.from({ length: text.length }, (_, i) => text.charCodeAt(i));
const pieces = ['a', 'bc', 'é', 'я', '0123456789abcdefghijklmnopqrstuvwxyz', 'w'.repeat(600)];

const pool = [{ text: '', model: [] }];
for (let step = 0; step < 600; step++) {
  const { text, model } = below(8) ? pool[pool.length - 1] : pool[below(pool.length)];
  const piece = pieces[below(below(12) ? 3 : pieces.length)];
  const start = below(model.length);
  const action = below(40);
  if (action === 0) pool.push({ text: piece + text, model: units(piece).concat(model) });
  else if (action === 1) pool.push({ text: text.slice(start), model: model.slice(start) });
  else if (action === 2) assertSame(text.charCodeAt(start), model[start] ?? NaN);
  else pool.push({ text: text + piece, model: model.concat(units(piece)) });
}
for (const { text, model } of pool) {
  const plain = String.fromCharCode(...model);
  assert(text === plain);
  assertSame({ [plain]: 1 }[text], 1);
}

// Width and layout show in no comparison or key.
const wide = ('я' + 'k'.repeat(40)).slice(1);
assert(new Set(['k'.repeat(40)]).has(wide) && wide < 'l' && !(wide < 'k'.repeat(40)));
assertSame([5, 6]['я1'.slice(1)], 6);
assertEqual(Object.keys({ ['0' + 1]: 0, ['4294967295']: 0, ['429496729' + 4]: 0, 2: 0 }), ['2', '4294967294', '01', '4294967295']);
