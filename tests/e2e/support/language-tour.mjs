// A program that uses most of the language. It prints a total, then has a debugger statement.
export const program = `
class Shape {
  static count = 0;
  static { this.count = 1; }
  #sides = this.initial();
  constructor(name = 'shape', ...rest) { this.name = name + rest.length; Shape.count++; }
  initial() { return 3; }
  get sides() { return this.#sides; }
  describe() { return [1, 2].map((n) => this.name + n).join(); }
}
class Square extends Shape {
  constructor(size) { const label = 'sq' + size; super(label, size); this.size = size; }
  describe() { const inner = () => super.describe(); return inner() + this.sides; }
}
function* take(limit) {
  try { for (let i = 0; i < limit; i++) { const got = yield i; if (got) return got; } }
  finally { limit = 0; }
}
function classify({ kind, parts: [first, second = 5] }, scale) {
  outer: for (const part of [first, second]) {
    switch (kind) {
      case 0: { let doubled = part * 2; if (doubled > 8) break outer; scale += doubled; continue; }
      case 1: const tripled = part * 3; scale += (() => 1)() + tripled; break;
      default: for (const key in { a: 1, b: 2 }) scale += key.length;
    }
  }
  return scale;
}
function risky(n) {
  const unseen = n + 0.5;
  function check() { if (n % 3 === 0) throw new RangeError('n'); return arguments.length; }
  try { return check(n); } catch ({ message }) { with ({ message }) return message.length; }
  finally { n = eval('unseen + 1'); }
}
function counter(start) {
  const step = 2, ignored = { start };
  return function next() { return (start += step); };
}
async function slow(n) { const before = n; await null; if (n % 2) throw before; return before; }
async function* stream(n) { while (n--) yield await slow(2 * n); }
async function main() {
  let total = 0;
  for (let round = 0; round < 6; round++) {
    const next = counter(round);
    total += new Square(round).describe().length + next() + next();
    for (const i of take(3)) if (i > 1) break; else total += i;
    total += classify({ kind: round % 3, parts: [round] }, 1.5) + risky(round);
    total += [3, 1, 2].sort((a, b) => a - b).reduce((sum, x) => sum + x, 0);
    total += await slow(round).catch((reason) => reason);
    for await (const item of stream(2)) total += item;
  }
  console.log(total);
  debugger;
}
main();`;
