// Options: --max-heap=16 --expose-gc
// Skip: gc-stress
const kept = { [Symbol.for('kept')]: 1 };
for (let i = 0; i < 4e5; i++) Symbol.for(`a key that is soon forgotten ${i}`);
gc();
assertSame(kept[Symbol.for(['ke', 'pt'].join(''))], 1);
assertSame(Symbol.keyFor(Symbol.for(1)), '1');
