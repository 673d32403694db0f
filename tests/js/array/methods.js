const holey = [1, , 3];
assertEqual(holey.map((x) => x * 2), [2, , 6]);
assertEqual(holey.filter(() => true), [1, 3]);
assertSame(holey.findIndex((x) => x === undefined), 1);
assertSame(holey.findLast((x) => x < 3), 1);
assertSame([, 'a', 'b'].reduce((text, x, i) => text + x + i), 'ab2');
assertSame(['a', 'b'].reduceRight((text, x) => text + x, undefined), 'undefinedba');
assertThrows(() => [, ,].reduce(() => 0), TypeError, 'Reduce of empty array with no initial value');
assertThrows(() => [].map(3), TypeError, '3 is not a function');
assertThrows(() => [].forEach.call(null), TypeError, 'Array.prototype.forEach called on null or undefined');
assertSame(String([].map), 'function map() { [native code] }');
assertEqual([].map.call('ab', function (x) { return x + this.mark; }, { mark: '!' }), ['a!', 'b!']);

assertEqual(holey.concat(4, [5, [6]], { length: 1, 0: 7, [Symbol.isConcatSpreadable]: true }), [1, , 3, 4, 5, [6], 7]);
assertEqual([1, [2, , [3, [4]]]].flat(2), [1, 2, 3, [4]]);
assertEqual([1, 2].flatMap((x) => [x, [x]]), [1, [1], 2, [2]]);
assertEqual(holey.with(-1, 0), [1, undefined, 0]);
assertThrows(() => holey.with(3, 0), RangeError);
assertThrows(() => new Array(1.5), RangeError, 'Invalid array length');
assertSame(new Array(2 ** 32 - 1).length, 2 ** 32 - 1);
assertEqual([...holey.entries()], [[0, 1], [1, undefined], [2, 3]]);
assertEqual(Array.from(new Set('ab'), (x, i) => x + i), ['a0', 'b1']);

const cyclic = [1, 2];
cyclic.push(cyclic);
assertSame(cyclic.join('-'), '1-2-');
assertThrows(() => cyclic.flat(Infinity), RangeError);

const shrinking = [1, 2, 3, 4];
assertEqual(shrinking.slice({ valueOf: () => ((shrinking.length = 2), 1) }), [2, , ,]);

class List extends Array {}
for (const list of [List.of(1).map(String), List.from([1]).slice(), new List(1, 2).concat([3])]) assert(list instanceof List);

asyncTest(async () => {
  async function* two() { yield 1; yield 2; }
  assertEqual(await Array.fromAsync(two(), async (x, i) => x + i), [1, 3]);
  assertEqual(await Array.fromAsync([Promise.resolve(1)]), [1]);
  assertEqual(await Array.fromAsync({ length: 1, 0: Promise.resolve(2) }), [2]);
  await assertRejects(Array.fromAsync(null), TypeError);
});

const frozen = Object.freeze(Object.defineProperty([1, , 3], 3, { get: () => 4 }));
assertEqual([frozen.slice(), frozen.indexOf(4), frozen.toReversed()], [[1, , 3, 4], 3, [4, 3, undefined, 1]]);

const lengthened = [1];
lengthened.length = 100;
assertEqual([lengthened.shift(), lengthened.unshift(2), Object.keys(lengthened)], [1, 100, ['0']]);
