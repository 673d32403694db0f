// Sites that have seen too many shapes share one cache, which must follow changes as well.
'use strict';
const load = (object) => object.x;
const store = (object, value) => (object.x = value);
const loadKey = (object, key) => object[key];

const base = { x: 'base' };
const owners = [];
const heirs = [];
for (let i = 0; i < 40; i++) {
  const padding = Object.fromEntries(Array.from({ length: i % 7 }, (_, j) => [`pad${j}`, j]));
  owners.push({ [`own${i}`]: i, ...padding, x: i });
  heirs.push(Object.assign(Object.create(base), { [`own${i}`]: i }));
}

function expectAll(objects, expected) {
  for (let pass = 0; pass < 2; pass++)
    objects.forEach((object, i) => {
      assertSame(load(object), expected(i));
      assertSame(loadKey(object, 'x'), expected(i));
      assertSame(loadKey(object, `own${i}`), i);
      assertSame(loadKey(object, `own${i + 1}`), undefined);
    });
}

expectAll(owners, (i) => i);
owners.forEach((object, i) => store(object, -i));
expectAll(owners, (i) => -i);

expectAll(heirs, () => 'base');
base.x = 'replaced';
expectAll(heirs, () => 'replaced');
delete base.x;
expectAll(heirs, () => undefined);
Object.setPrototypeOf(base, { x: 'higher' });
expectAll(heirs, () => 'higher');

// The stores that add x are cached on objects of the heirs' shapes; then a setter appears.
heirs.forEach((heir, i) => store(Object.assign(Object.create(base), heir), i));
const received = [];
Object.defineProperty(base, 'x', { get: () => 'getter', set: (value) => received.push(value) });
heirs.forEach((heir, i) => store(heir, i));
assertEqual(received, [...heirs.keys()]);
expectAll(heirs, () => 'getter');

owners.forEach((object, i) => (i % 2 ? delete object.x : Object.freeze(object)));
expectAll(owners, (i) => (i % 2 ? undefined : -i));
for (let i = 0; i < owners.length; i += 2) assertThrows(() => store(owners[i], 0), TypeError);

// Receivers that are not ordinary objects.
assertSame(load(new Proxy({}, { get: (_, key) => key })), 'x');
assertSame(load('text'), undefined);
assertEqual(['text', [1], new Uint8Array(3), load].map((value) => loadKey(value, 'length')), [4, 1, 3, 1]);
assertThrows(() => load(null), TypeError);

// A call site with many targets.
const targets = owners.map((_, i) => new Function('n', `return n + ${i}`));
for (let pass = 0; pass < 3; pass++) targets.forEach((target, i) => assertSame(target(pass), pass + i));
