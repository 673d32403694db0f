// Skip: gc-stress
const DEPTH = 200_000;
assertThrows(() => JSON.parse('['.repeat(DEPTH) + ']'.repeat(DEPTH), (key, value) => value), RangeError);

let nested = [];
for (let i = 0; i < DEPTH; i++) nested = { nested };
assertThrows(() => JSON.stringify(nested), RangeError);

const text = '{"a":['.repeat(250) + ']}'.repeat(250);
assertSame(JSON.stringify(JSON.parse(text)), text);
