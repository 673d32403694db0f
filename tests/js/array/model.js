// Dense arrays take short cuts; a plain object runs the specification's steps. They must agree.
const random = seededRandom(7);
const below = (n) => Math.floor(random() * n);
const item = () => [below(9), below(9) + 0.5, `s${below(9)}`, { id: below(9) }, undefined, NaN][below(6)];
const items = (n) => Array.from({ length: below(n) }, item);
const index = (length) => below(2 * length + 5) - length - 2;

const calls = {
  push: () => items(4),
  pop: () => [],
  shift: () => [],
  unshift: () => items(4),
  splice: (n) => [below(2) ? below(4) : index(n), below(4), ...items(5)],
  reverse: () => [],
  copyWithin: (n) => [index(n), index(n), index(n)],
  fill: (n) => [item(), n - below(3)],
  slice: (n) => [index(n), index(n)],
  toSpliced: (n) => [index(n), below(3), ...items(3)],
  toReversed: () => [],
  indexOf: (n) => [item(), index(n)],
  lastIndexOf: (n) => [item(), index(n)],
  includes: (n) => [item(), index(n)],
  at: (n) => [index(n)],
  join: () => ['|'],
};

function assertSameElements(actual, expected, name) {
  assertSame(actual.length, expected.length, name);
  for (let i = 0; i <= expected.length; i++)
    if (i in actual !== i in expected || !Object.is(actual[i], expected[i])) assert(false, `${name} at ${i}`);
}

const names = Object.keys(calls);
for (const size of [0, 5, 70]) {
  const array = Array.from({ length: size }, item);
  delete array[3];
  const model = { ...array, length: size };
  for (let step = 0; step < 250; step++) {
    const name = names[below(names.length)];
    const args = calls[name](array.length);
    const actual = array[name](...args);
    const expected = Array.prototype[name].apply(model, args);
    if (Array.isArray(actual)) assertSameElements(actual, expected, name);
    else assertSame(actual, expected, name);
    assertSameElements(array, model, name);
  }
}
