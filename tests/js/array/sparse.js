// Methods take time by a sparse array's elements. Walking these lengths would take hours.
const LAST = 2 ** 32 - 10, MIDDLE = 2 ** 31;
const huge = () => Object.assign([], { 1: 'a', [MIDDLE]: 'b', [LAST]: 'c' });
const listed = (array) => Object.entries(array).join(' ');

for (let round = 0; round < 4; round++) {
  assertSame(listed([0].concat(huge())), `0,0 2,a ${MIDDLE + 1},b ${LAST + 1},c`);
  assertSame(listed(huge().slice(2)), `${MIDDLE - 2},b ${LAST - 2},c`);
  assertSame(listed(huge().reverse()), `0,c ${LAST - MIDDLE},b ${LAST - 1},a`);
  assertSame(listed(huge().sort()), '0,a 1,b 2,c');
  assertSame(listed(huge().copyWithin(0, MIDDLE)), `0,b ${LAST - MIDDLE},c ${MIDDLE},b ${LAST},c`);
  assertEqual([huge()].flat(), ['a', 'b', 'c']);
  assertEqual(huge().flatMap((x) => [x]), ['a', 'b', 'c']);
  assertEqual([huge().indexOf('c'), huge().lastIndexOf('a'), huge().includes('d')], [LAST, 1, false]);
  assertSame(huge().join(''), 'abc');
  assertSame(Array.prototype.indexOf.call({ length: LAST, [MIDDLE]: 1 }, 1), MIDDLE);
  assertSame(Array(LAST).concat(1).length, LAST + 1);

  const seen = [];
  huge().forEach((x, i) => seen.push(i));
  assertEqual(seen, [1, MIDDLE, LAST]);
  assertSame(listed(huge().map((x) => x + x)), `1,aa ${MIDDLE},bb ${LAST},cc`);
  assertEqual(huge().filter((x) => x > 'a'), ['b', 'c']);
  assertEqual([huge().every(Boolean), huge().some((x) => x === 'c')], [true, true]);
  assertEqual([huge().slice(2).reduce((x, y) => x + y), huge().concat(Array(5)).reduceRight((x, y) => x + y)], ['bc', 'cba']);
  assertThrows(() => Array(LAST).reduceRight(Boolean), TypeError, 'empty');

  const moved = huge();
  moved.shift();
  moved.unshift(7, 8);
  assertSame(listed(moved.splice(3, MIDDLE)), `${MIDDLE - 2},b`);
  assertSame(listed(moved), `0,7 1,8 2,a ${LAST + 1 - MIDDLE},c`);
}

// What is added or inherited on the way is found.
{
  const array = huge();
  Object.defineProperty(array, 5, { get: () => (array[1e9] = 'late') });
  Object.setPrototypeOf(array, Object.assign([], { 3e9: 'inherited' }));
  assertSame(array.join(''), 'alatelatebinheritedc');
}

// A proxy is asked about every index, so it shows what the standard's steps give.
const random = seededRandom(5), below = (limit) => Math.floor(random() * limit);
const LENGTH = 400;
for (let round = 0; round < 6; round++) {
  const entries = Array.from({ length: below(8) }, () => [below(LENGTH), below(5)]);
  const make = () => {
    const array = Object.assign(Array(LENGTH), Object.fromEntries(entries));
    return round % 2 ? Object.defineProperty(array, 200, { writable: true, configurable: true }) : array;
  };
  const [a, b] = [below(LENGTH), below(LENGTH)];
  for (const [name, ...rest] of [
    ['reverse'], ['sort'], ['shift'], ['unshift', 1, 2], ['splice', a, b, 9], ['slice', a],
    ['copyWithin', a, b], ['concat', 1], ['flat'], ['indexOf', 3], ['lastIndexOf', 2], ['join', ''],
  ]) {
    const direct = make(), proxied = make();
    assertEqual(direct[name](...rest), new Proxy(proxied, {})[name](...rest), name);
    assertEqual(direct, proxied, name);
  }
}
