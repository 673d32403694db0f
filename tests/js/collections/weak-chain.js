// Options: --expose-gc
// Skip: gc-stress
// A list whose links are in weak maps, as compiled private fields have it.
const LENGTH = 50_000;
const next = new WeakMap();
const payload = new WeakMap();
let node = {};
for (let i = 0; i < LENGTH; i++) {
  const previous = node;
  next.set((node = i % 2 ? {} : Symbol()), previous);
  payload.set(node, [i]);
}
gc();
for (let i = LENGTH; i--; node = next.get(node)) assertSame(payload.get(node)[0], i);
assertEqual(node, {});
