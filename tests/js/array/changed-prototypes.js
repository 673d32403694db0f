// Each short cut must notice when what it assumes stops being true.
assertEqual([1, 2].slice().concat([3]), [1, 2, 3]);

Array.prototype[Symbol.isConcatSpreadable] = false;
assertEqual([1].concat([2]), [[1], [2]]);
delete Array.prototype[Symbol.isConcatSpreadable];

class Other extends Array {}
Array.prototype.constructor = Other;
assert([1].slice() instanceof Other);
Array.prototype.constructor = Array;
assert(!([1].slice() instanceof Other));

const iterators = Object.getPrototypeOf([].values());
const next = iterators.next;
iterators.next = () => ({ done: true });
const lengths = { from: Array.from([1]).length, typed: new Uint8Array([1]).length };
iterators.next = next;
assertEqual(lengths, { from: 0, typed: 0 });

// Elements on a prototype that arrays do not inherit from change nothing.
Object.create([1]);
assertEqual([[0, , 2].indexOf(1), [, 2].shift()], [-1, undefined]);

Object.prototype[1] = 'inherited';
assertSame([0, , 2].indexOf('inherited'), 1);
assertSame([0, , 2].join(), '0,inherited,2');
assertSame([0, ,].pop(), 'inherited');
assert(Object.hasOwn([0, , 2].slice(), 1));
