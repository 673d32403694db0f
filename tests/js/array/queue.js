// Long arrays shift and unshift by moving a window over their storage.
for (const size of [60, 1500]) {
  const queue = [];
  let added = 0, taken = 0;
  while (added < size) queue.push({ id: added++ });
  for (let i = 0; i < 2 * size; i++) {
    assertSame(queue.shift().id, taken++);
    queue.push({ id: added++ });
  }
  for (let i = 0; i < size; i++) queue.unshift({ id: --taken });
  queue[1] = { id: taken + 1 };
  assertSame(queue.length, 2 * size);
  assert(queue.every((entry, i) => entry.id === taken + i));
  while (queue.length) assertSame(queue.shift().id, taken++);
  assertSame(queue.shift(), undefined);
  assertEqual(Object.keys(queue), []);
}

// New objects that change places in a large, old array must stay alive.
const large = new Array(3000).fill(null);
for (let i = 0; i < 20; i++) {
  large[0] = { i };
  large.reverse();
  large.splice(2000, 1);
  large.push([i]);
  assertEqual(large.at(-2), { i });
}

const shifted = Array.from({ length: 100 }, (_, i) => i);
shifted.shift();
shifted.length = 3;
shifted.length = 5;
assertEqual(shifted, [1, 2, 3, , ,]);
assertThrows(() => Object.freeze(shifted).shift(), TypeError);
