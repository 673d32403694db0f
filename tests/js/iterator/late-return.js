// An array iterator's `return` is looked up when the iteration is left, not when it starts.
const prototype = Object.getPrototypeOf([].values());
let holder, rest;

function install() {
  if (holder) holder.return = function () { return (rest ??= this.next().value), {}; };
}
function fail() {
  install();
  throw new RangeError('stop');
}
const installing = () => Object.defineProperty([1, 2, 3], 0, { get: install });

const leavers = [
  () => { for (const x of [1, 2, 3]) { install(); break; } },
  () => { for (const x of [1, 2, 3]) return install(); },
  () => assertThrows(() => { for (const x of [1, 2, 3]) fail(); }, RangeError),
  () => { const [x = install()] = [undefined, 2, 3]; },
  () => { [{ set x(_) { install(); } }.x] = [1, 2, 3]; },
  () => { const [x] = installing(); },
  () => { const g = (function* () { for (const x of [1, 2]) yield; })(); g.next(); install(); g.return(); },
  () => assertThrows(() => new Map([{ get 0() { fail(); } }, 2]), RangeError),
  () => assertThrows(() => Object.groupBy([1, 2], fail), RangeError),
  () => assertThrows(() => Map.groupBy([1, 2], fail), RangeError),
  () => { const flat = [0].values().flatMap(() => [1, 2]); flat.next(); install(); flat.return(); },
];

for (const leave of leavers) {
  for (holder of [...Array(12), prototype, undefined, Iterator.prototype]) {
    rest = null;
    leave();
    if (holder) delete holder.return;
    assertSame(rest, holder ? 2 : null, String(leave));
  }
}

// A finished iteration is not closed.
holder = prototype;
rest = null;
for (const x of [1, 2]) install();
assertSame(rest, null);
