// One read site and one write site follow indexed properties through every kind of storage.
'use strict';
const read = (object, index) => object[index];
const write = (object, index, value) => (object[index] = value);

function warm(array) {
  for (let i = 0; i < 40; i++) read(array, write(array, 0, 0));
  return array;
}

// Each value keeps its identity when its neighbours change type.
{
  const values = [1, 2 ** 30, -(2 ** 31), 2 ** 31, 0.5, -0, NaN, Infinity, undefined, 'text', {}, 1n];
  const array = warm([0]);
  values.forEach((value, i) => {
    write(array, i, value);
    for (let j = 0; j <= i; j++) assertSame(read(array, j), values[j]);
  });
}

// A hole is neither undefined nor NaN, in an array of any type.
for (const value of [1, 1.5, NaN, 'text']) {
  const array = warm([0, value, value]);
  delete array[1];
  write(array, 5, value);
  assertEqual(Object.keys(array), ['0', '2', '5']);
  assertEqual([read(array, 1), read(array, 4), read(array, 6), array.length], [undefined, undefined, undefined, 6]);
}

// What a shorter length cuts off does not come back.
{
  const array = warm([0, 1, 2, 3]);
  array.length = 1;
  write(array, 3, 'new');
  assertEqual(Object.entries(array), [['0', 0], ['3', 'new']]);
}

// Sparse, at the edges of the index range, and dense again.
{
  const array = warm([0]);
  for (const key of [2 ** 32 - 1, 2 ** 32 - 2, -1, 2 ** 31, 1.5, '01', 1e6]) write(array, key, key);
  assertEqual(Object.keys(array), ['0', '1000000', '2147483648', '4294967294', '4294967295', '-1', '1.5', '01']);
  assertSame(array.length, 2 ** 32 - 1);
  assertEqual([read(array, -0), read(array, '2147483648'), read(array, 1)], [0, 2 ** 31, undefined]);
  array.length = 1;
  assertEqual([read(array, 1e6), read(array, 2 ** 32 - 1)], [undefined, 2 ** 32 - 1]);
}
for (const target of [[], {}]) {
  for (let i = 3000; i >= 0; i--) write(target, i, i);
  assert(Object.values(target).every((value, i) => value === i));
  assertSame(Object.keys(target).length, 3001);
}

// Literals start afresh each time.
{
  const make = () => [1, 2, 3];
  for (let i = 0; i < 40; i++) {
    const array = make();
    assertSame(read(array, 1), 2);
    write(array, 1, i % 2 ? 0.5 : 'text');
  }
}

// Restrictions that come after the sites are warm.
for (const [restrict, canReplace] of [
  [Object.freeze, false],
  [Object.seal, true],
  [Object.preventExtensions, true],
  [(array) => Object.defineProperty(array, 'length', { writable: false }), true],
]) {
  const array = restrict(warm([0, 1]));
  assertThrows(() => write(array, 2, 9), TypeError);
  if (canReplace) write(array, 1, 9);
  else assertThrows(() => write(array, 1, 9), TypeError);
  assertEqual(array, [0, canReplace ? 9 : 1]);
}
{
  const array = Object.defineProperty(warm([0, 1, 2]), 1, { get: () => 'got', configurable: false });
  assertSame(read(array, 1), 'got');
  assertThrows(() => write(array, 1, 9), TypeError);
  assertThrows(() => (array.length = 0), TypeError);
  assertSame(array.length, 2);
}

// Holes and the places past the end come to show what prototypes have.
{
  const array = warm([0, , 2]);
  for (let i = 0; i < 40; i++) assertSame(read(array, 1) ?? read(array, 70), undefined);
  Array.prototype[1] = 'inherited';
  assertSame(read(array, 1), 'inherited');
  let received;
  Object.defineProperty(Object.prototype, 70, { get: () => 'got', set: (value) => (received = value), configurable: true });
  write(array, 70, 'sent');
  assertEqual([read(array, 70), received, array.length], ['got', 'sent', 3]);
  delete Object.prototype[70];
  Array.prototype.length = 0;
  assertSame(read(array, 1) ?? read(array, 70), undefined);
}
