const bytes = new Uint8Array(96);
const middle = new BigUint64Array(bytes.buffer, 32, 4);
assertSame(crypto.getRandomValues(middle), middle);
assert(middle.every((word) => word !== 0n));
assert(bytes.every((byte, i) => byte === 0 || (i >= 32 && i < 64)), 'only the view is filled');

assertSame(crypto.getRandomValues(new Int8Array(0)).length, 0);
assertThrows(() => crypto.getRandomValues(new Uint16Array(32769)), QuotaExceededError, '65538');
assertSame(assertThrows(() => crypto.getRandomValues(new Float64Array(1)), DOMException).name, 'TypeMismatchError');
assertThrows(() => crypto.getRandomValues([1]), TypeError, 'typed array');

const ids = Array.from({ length: 50 }, () => crypto.randomUUID());
assertSame(new Set(ids).size, ids.length);
for (const id of ids) assert(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(id), id);
