// Skip: gc-stress
// Each of these would take minutes if its cost grew with the square of its size.
const count = 300_000;
let appended = '', prepended = '', zigzag = '', read = '';
for (let i = 0; i < count; i++) {
  appended += 'ab';
  prepended = 'ab' + prepended;
  zigzag = i % 2 ? zigzag + 'ab' : 'ab' + zigzag;
  read += 'ab';
  assertSame(read[read.length - 1], 'b');
}
for (const text of [appended, prepended, zigzag, read]) assert(text === 'ab'.repeat(count));

const run = 'a'.repeat(count);
const nearMiss = run + 'b' + run;
assertSame(run.repeat(10).indexOf(nearMiss), -1);
assertSame((run + run + nearMiss).indexOf(nearMiss), 2 * count);
assertSame((nearMiss + run + run).lastIndexOf(nearMiss), 0);
assertSame(('a' + '\u0301\u0323'.repeat(count)).normalize('NFD').indexOf('\u0301'), count + 1);

let doubled = 'x'.repeat(1024);
assertThrows(() => { for (;;) doubled += doubled; }, RangeError, 'Invalid string length');
