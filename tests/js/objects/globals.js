// Hot uses of a global follow it as it is added, replaced, redefined and deleted.
function hot(action) {
  for (let i = 0; i < 40; i++) action();
  return action();
}
const read = () => subject;
const type = () => typeof subject;
function write(value) { subject = value; }
function writeStrictly(value) { 'use strict'; subject = value; }
const redefine = (descriptor) => Object.defineProperty(globalThis, 'subject', descriptor);

for (let round = 0; round < 2; round++) {
  assertSame(hot(type), 'undefined');
  assertThrows(read, ReferenceError);
  assertThrows(() => writeStrictly(1), ReferenceError);

  Object.prototype.subject = 'inherited';
  assertSame(hot(read), 'inherited');
  write(1);
  delete Object.prototype.subject;
  assertSame(hot(read), 1);

  for (const value of [2, 0.5, 'text', read]) {
    globalThis.subject = value;
    assertSame(read(), value);
    assertSame(hot(type), typeof value);
  }
  hot(() => write(3));
  hot(() => writeStrictly(4));
  assertSame(globalThis.subject, 4);

  redefine({ writable: false });
  write(5);
  assertThrows(() => writeStrictly(5), TypeError);
  assertSame(hot(read), 4);
  redefine({ value: 6 });
  assertSame(read(), 6);

  let stored = 7;
  redefine({ get: () => stored, set: (value) => (stored = value * 2) });
  assertSame(hot(read), 7);
  writeStrictly(4);
  assertSame(read(), 8);

  redefine({ value: 9, writable: true });
  write(10);
  assertEqual([read(), stored], [10, 8]);
  assert(delete globalThis.subject);
}

// A function that a hot caller may have inlined.
function callee() { return 'first'; }
const caller = () => callee();
assertSame(hot(caller), 'first');
callee = () => 'second';
assertSame(caller(), 'second');

// A lexical variable, before and after its declaration has run.
const readLate = () => late;
hot(() => assertThrows(readLate, ReferenceError));
let late = 1;
assertSame(hot(readLate), 1);
late = 'changed';
assertSame(readLate(), 'changed');
