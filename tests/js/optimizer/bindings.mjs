// A module's variables, read through its own imports, change under optimized code.
import * as self from './bindings.mjs';
import { count as imported } from './bindings.mjs';

export let count = 0;
let local = 1;

function sum(limit, change) {
  let total = 0;
  for (let i = 0; i < 40; i++) {
    total += imported + self.count + local;
    if (i >= limit) change();
  }
  return total;
}

const bump = () => (count++, local++);
for (let i = 0; i < 20; i++) assertSame(sum(40, bump), 40);
assertOptimized(sum);
for (let i = 0; i < 20; i++) {
  const before = 2 * count + local;
  assertSame(sum(37, bump), 40 * before + 3 + 6);
}
assertSame(count, 60);
