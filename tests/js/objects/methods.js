// Hot calls and tests follow changes to prototypes, even those made in the middle of a loop.
const ROUNDS = 60;

/** Runs `observe` until it is hot, then `change` from within the same loop. */
function across(observe, change) {
  const seen = [];
  for (let i = 0; i < ROUNDS; i++) {
    if (i === ROUNDS - 2) change();
    seen.push(observe());
  }
  return [seen[ROUNDS - 3], seen[ROUNDS - 2], seen[ROUNDS - 1]];
}

function family() {
  class Base { name() { return 'base'; } static kind() { return 'base'; } }
  class Derived extends Base { viaSuper() { return super.name(); } }
  return { Base, Derived, object: new Derived() };
}
const other = () => 'other';
const switched = ['base', 'other', 'other'];

for (const change of [
  ({ Base }) => (Base.prototype.name = other),
  ({ Base }) => Object.defineProperty(Base.prototype, 'name', { get: () => other }),
  ({ Derived }) => Object.setPrototypeOf(Derived.prototype, { name: other }),
]) {
  const [a, b] = [family(), family()];
  assertEqual(across(() => a.object.name(), () => change(a)), switched);
  assertEqual(across(() => b.object.viaSuper(), () => change(b)), switched);
}
{
  const { Base, Derived, object } = family();
  assertEqual(across(() => Derived.kind(), () => (Base.kind = other)), switched);
  assertEqual(across(() => object.name(), () => (object.name = other)), switched);
  assertEqual(across(() => object instanceof Base, () => Object.setPrototypeOf(Derived.prototype, null)), [true, false, false]);
  const accept = () => Object.defineProperty(Base, Symbol.hasInstance, { value: () => true });
  assertEqual(across(() => object instanceof Base, accept), [false, true, true]);
}
{
  function Plain() {}
  Plain.prototype.tag = 'base';
  assertEqual(across(() => new Plain().tag, () => (Plain.prototype = { tag: 'other' })), switched);
}

// The prototypes of primitives, and builtins that compilers know.
for (const value of ['text', 1, 0.5, true, 1n, Symbol.iterator]) {
  const prototype = Object.getPrototypeOf(value);
  assertEqual(across(() => value.tag ?? 'base', () => (prototype.tag = 'other')), switched);
  delete prototype.tag;
}
for (const [owner, key, observe] of [
  [Math, 'abs', () => Math.abs(-97)],
  [String.prototype, 'charCodeAt', () => 'a'.charCodeAt(0)],
  [Array.prototype, 'pop', () => [97].pop()],
]) {
  const original = owner[key];
  const seen = across(observe, () => (owner[key] = other));
  owner[key] = original;
  assertEqual(seen, [97, 'other', 'other']);
}

// Cached keys of for-in.
{
  const prototype = {};
  const object = { __proto__: prototype, a: 1 };
  const keys = () => {
    let text = '';
    for (const key in object) text += key;
    return text;
  };
  assertEqual(across(keys, () => (prototype.b = 2)), ['a', 'ab', 'ab']);
  assertEqual(across(keys, () => Object.defineProperty(object, 'b', { value: 3 })), ['ab', 'a', 'a']);
}
