// Standard globals are built on first use, which no script can tell.
assertEqual(Object.getOwnPropertyDescriptor(globalThis, 'DataView'), { value: DataView, writable: true, enumerable: false, configurable: true });
assert(delete globalThis.Atomics);
assertSame(typeof Atomics, 'undefined');
globalThis.Int16Array = 1;
assertSame(Int16Array, 1);
assertSame(Object.getPrototypeOf(Int8Array).name, 'TypedArray');
assertSame(Object.getOwnPropertyDescriptor(globalThis, 'NaN').writable, false);

assertSame(Symbol.keyFor(Symbol.for('0')), '0');
assertSame(Symbol.for('key'), Symbol.for('k' + 'ey'));
assertSame(Symbol.keyFor(Symbol.iterator), undefined);
assertSame(Symbol().description, undefined);
assertSame(Object(Symbol('a')).toString(), 'Symbol(a)');
assertThrows(() => new Symbol(), TypeError, 'not a constructor');
assertThrows(() => Map.prototype.get.call([]), TypeError, 'Method Map.prototype.get called on incompatible receiver');
