// for-of and destructuring step builtin iterators directly, which must not show.
function collect(iterable) {
  const values = [];
  for (const value of iterable) values.push(value);
  return values;
}

const set = new Set([1, undefined, 3]);
for (const source of [set, [1, undefined, 3].values(), set.values().map((n) => n)])
  assertEqual(collect(source), [1, undefined, 3]);
assertEqual(collect('a😀'), ['a', '😀']);

const [first, , third, fourth = 'default', ...rest] = set;
assertEqual([first, third, fourth, rest], [1, 3, 'default', []]);

const shared = set.values();
let closed = 0;
shared.return = () => (closed++, {});
for (const _ of shared) break;
assertEqual([closed, collect(shared), closed], [1, [undefined, 3], 1]);

const mismatched = new Map().keys();
mismatched.next = shared.next;
assertThrows(() => collect(mismatched), TypeError);

Object.getPrototypeOf(shared).next = () => ({ done: true });
assertEqual([collect(set), [...set]], [[], []]);
