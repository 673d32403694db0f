// Objects that share a shape stay independent, however their properties are stored.
const names = (count) => Array.from({ length: count }, (_, i) => `p${i}`);
const fill = (object, keys) => keys.reduce((o, key, i) => ((o[key] = i), o), object);
const entriesOf = (keys) => keys.map((key, i) => [key, i]);

// Past the inline slots, through each growth of the others, and into a dictionary.
for (const count of [0, 1, 4, 5, 8, 9, 64, 65, 130, 300]) {
  const keys = names(count);
  const [first, second] = [fill({}, keys), fill({}, keys)];
  second.extra = 'only here';
  if (count) second.p0 = 'changed';
  assertEqual(Object.entries(first), entriesOf(keys));
  assertEqual(Object.keys(second), [...keys, 'extra']);
  assertEqual(Object.entries({ ...first }), entriesOf(keys));
}

// Branches from one shape, which must not see each other's keys.
{
  const stem = names(10);
  const branches = names(40).map((_, i) => fill({}, [...stem, `branch${i}`, 'leaf']));
  const short = fill({}, stem);
  branches.forEach((branch, i) => {
    assertEqual([branch[`branch${i}`], branch.leaf], [10, 11]);
    assert(!(`branch${i + 1}` in branch) && !(`branch${i}` in short));
  });
  assertSame(short.leaf, undefined);
}

// The order of addition is part of the shape.
assertEqual(Object.keys(fill({}, ['a', 'b'])), ['a', 'b']);
assertEqual(Object.keys(fill({}, ['b', 'a'])), ['b', 'a']);

// So are attributes, the prototype and extensibility.
for (const [change, observe] of [
  [(o) => Object.defineProperty(o, 'x', { writable: false }), (o) => Reflect.set(o, 'x', 1)],
  [(o) => Object.defineProperty(o, 'x', { enumerable: false }), (o) => Object.keys(o).length === 2],
  [(o) => Object.defineProperty(o, 'x', { configurable: false }), (o) => Reflect.deleteProperty(o, 'x')],
  [(o) => Object.defineProperty(o, 'x', { get: () => 5 }), (o) => o.x === 1],
  [(o) => Object.setPrototypeOf(o, null), (o) => 'toString' in o],
  [(o) => Object.preventExtensions(o), (o) => Reflect.set(o, 'z', 1)],
  [(o) => delete o.x, (o) => 'x' in o],
]) {
  const make = () => ({ x: 1, y: 2 });
  const [earlier, changed] = [make(), make()];
  change(changed);
  assertEqual([changed, earlier, make()].map(observe), [false, true, true], `${change}`);
  assertSame(changed.y, 2);
}

// Accessors belong to the object, not to its shape.
{
  const objects = [1, 2, 3].map((n) => ({ get value() { return n; } }));
  assertEqual(objects.map((object) => object.value), [1, 2, 3]);
}

// A constructor whose objects grow after the first ones were made.
{
  function Growing(count) { fill(this, names(count)); }
  const made = Array.from({ length: 24 }, (_, i) => new Growing(i * 3));
  made.forEach((object, i) => assertEqual(Object.entries(object), entriesOf(names(i * 3))));
}

// Taking off the last property and adding another leaves nothing of the old one.
{
  const object = { a: 1, b: 2 };
  delete object.b;
  Object.defineProperty(object, 'c', { enumerable: true });
  assertEqual(Object.entries(object), [['a', 1], ['c', undefined]]);
}
