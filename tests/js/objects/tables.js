// Objects used as tables, at sites that have given up on caches, and the shortcuts of bulk copies.
const names = Array.from({ length: 40 }, (_, i) => `k${i}`);
const table = (prototype = Object.prototype) => Object.assign(Object.create(prototype), ...names.map((name, i) => ({ [name]: i })));
const get = (object, key) => object[key];
const set = (object, key, value) => { 'use strict'; object[key] = value; };
for (let round = 0; round < 3; round++) for (const name of names) set({}, name, get(table(), name));

{
  const above = { get computed() { return this.k1; }, set computed(value) { this.k1 = value; }, shared: 1 };
  Object.defineProperty(above, 'fixed', { value: 2 });
  const object = table(above);
  set(object, 'computed', 7);
  set(object, 'shared', 3);
  assertEqual(['k' + 1, 'computed', 'shared', 'absent'].map((key) => get(object, key)), [7, 7, 3, undefined]);
  assertSame(above.shared, 1);
  assertThrows(() => set(object, 'fixed', 1), TypeError);
  assertThrows(() => set(Object.preventExtensions(object), 'absent', 1), TypeError);
  assertEqual([get([5], '0'), get([5], 'length'), get(Object.create([5, 6]), 'length'), get(function f(a) {}, 'name')], [5, 1, 2, 'f']);
  assertEqual([get(globalThis, 'Map'), get(new String('ab'), '1'), get(Object.create(new Proxy({}, { get: () => 4 })), 'x')], [Map, 'b', 4]);
  assertEqual(['length' in [], 'prototype' in function () {}, 'x' in Object.create(new Proxy({}, { has: () => true }))], [true, true, true]);
}

{
  const list = [];
  for (const index of [-1, -256, -257, -(2 ** 31)]) set(list, index, index);
  assertEqual(Object.keys(list).map((key) => get(list, +key)), [-1, -256, -257, -(2 ** 31)]);
}

{
  const object = table();
  delete object.k0;
  const seen = [];
  for (const key in object) {
    seen.push(key);
    if (key === 'k1') delete object.k2, (object.late = 1);
  }
  assertEqual(seen, names.filter((_, i) => i !== 0 && i !== 2));
  const keys = [];
  for (const key in Object.setPrototypeOf(object, { inherited: 1 })) keys.push(key);
  assertSame(keys.at(-1), 'inherited');
}

{
  const source = table();
  delete source.k39;
  const target = { set k1(value) { delete source.k2; source.k3 = 'new'; Object.defineProperty(source, 'k4', { enumerable: false }); } };
  assertEqual(['k0', 'k2', 'k3', 'k4', 'k5'].map((key) => Object.assign(target, source)[key]), [0, undefined, 'new', undefined, 5]);
  assertEqual(Object.entries({ ...Object.freeze({ b: 1, 2: 2, a: 3 }) }), [['2', 2], ['b', 1], ['a', 3]]);
  assertEqual([Object.freeze([1]), Object.seal([]), Object.preventExtensions([]), Object.freeze(() => {})].map(Object.isFrozen), [true, false, false, true]);
}

{
  const match = /(a)(b)/.exec('ab');
  assertEqual([match.slice(1), [0].concat(match), [...match, ...[, 1]]], [['a', 'b'], [0, 'ab', 'a', 'b'], ['ab', 'a', 'b', undefined, 1]]);
  match[Symbol.isConcatSpreadable] = false;
  assertSame([].concat(match)[0], match);
  class Other extends Array {}
  assert(Object.assign(/a/.exec('a'), { constructor: Other }).slice() instanceof Other);
}

{
  const is = (value, type) => value instanceof type;
  const types = Array.from({ length: 8 }, () => class {});
  for (const type of types) assert(is(new type(), type) && !is({}, type));
  Object.defineProperty(types[0], Symbol.hasInstance, { value: () => true });
  assert(is(1, types[0]) && is(1, class extends types[0] {}) && is(new types[1](), types[1].bind()));
  assertThrows(() => is({}, () => {}), TypeError);
}
