assertEqual(['', ' -12 ', '+7', '0xFf', '0b101', '0o17', true, 1e21, -0].map(BigInt), [0n, -12n, 7n, 255n, 5n, 15n, 1n, 10n ** 21n, 0n]);
for (const text of ['1n', '1.0', '-0x1', '0x', '-', '1e3', '1_0', '文']) assertThrows(() => BigInt(text), SyntaxError);
assertThrows(() => BigInt(1.5), RangeError, 'not an integer');
assertThrows(() => BigInt(null), TypeError);
assertThrows(() => new BigInt(1), TypeError);

assertEqual([2n ** 53n + 1n, 2n ** 53n + 3n, ((2n ** 53n + 1n) << 200n) + 1n, -(2n ** 1024n)].map(Number), [2 ** 53, 2 ** 53 + 4, (2 ** 53 + 2) * 2 ** 200, -Infinity]);
assertEqual([0n.toString(2), (-255n).toString(16), (36n ** 20n).toString(36), (-1234567n).toLocaleString()], ['0', '-ff', `1${'0'.repeat(20)}`, '-1,234,567']);
assertSame(String(10n ** 5000n - 1n), '9'.repeat(5000));
assertSame(BigInt(`1${'0'.repeat(5000)}`), 10n ** 5000n);

assertEqual([BigInt.asUintN(64, -1n), BigInt.asIntN(64, 2n ** 63n), BigInt.asIntN(0, 5n), BigInt.asIntN(3, 12n)], [2n ** 64n - 1n, -(2n ** 63n), 0n, -4n]);
assertEqual([BigInt.asUintN(100, -2n), BigInt.asIntN(100, 2n ** 99n), BigInt.asIntN(100, -(2n ** 99n) - 1n)], [2n ** 100n - 2n, -(2n ** 99n), 2n ** 99n - 1n]);
assertEqual([BigInt.asUintN(2 ** 50, 5n), BigInt.asIntN(2 ** 50, -5n)], [5n, -5n]);
assertThrows(() => BigInt.asUintN(2 ** 50, -1n), RangeError);
assertEqual([typeof Object(1n), Object(1n) + 1n, Object.prototype.toString.call(1n)], ['object', 2n, '[object BigInt]']);
