assertEqual([7n / -2n, -7n % 2n, -7n >> 1n, 1n << -1n, ~0n, -5n & 3n, -5n | 3n, -5n ^ 3n, 0n ** 0n, (-2n) ** 63n], [-3n, -1n, -4n, 0n, -1n, 3n, -5n, -8n, 1n, -9223372036854775808n]);
assertSame(2n ** 200n, 1606938044258990275541962092341162602522202993782792835301376n);
assertEqual([(-1n) ** (10n ** 30n + 1n), 0n << 10n ** 30n, -5n >> 10n ** 30n, 5n << -(10n ** 30n)], [-1n, 0n, -1n, 0n]);

assertThrows(() => 1n / 0n, RangeError, 'Division by zero');
assertThrows(() => 1n % 0n, RangeError);
assertThrows(() => 2n ** -1n, RangeError);
assertThrows(() => 1n + 1, TypeError, 'Cannot mix BigInt and other types');
assertThrows(() => 1n >>> 0n, TypeError);
assertThrows(() => +1n, TypeError);
assertThrows(() => 1n << 10n ** 12n, RangeError, 'Maximum BigInt size exceeded');
assertThrows(() => 3n ** 10n ** 9n, RangeError, 'Maximum BigInt size exceeded');

// Values on both sides of every word and digit boundary.
const values = [0n, 27n, 28n, 56n, 60n, 63n, 64n, 120n, 4000n].flatMap((bits) => [(1n << bits) - 1n, -(1n << bits)]);
for (const a of values) {
  let counted = a;
  assertSame(++counted, -~a);
  assertSame(--counted, a);
  assertSame((a << 70n) >> 70n, a);
  for (const b of values) {
    assertSame(a + b - b, a);
    assertSame((a & b) + (a | b), a + b);
    assertSame((a | b) - (a & b), a ^ b);
    assertSame(a < b, a - b < 0n);
    if (b === 0n) continue;
    assertSame((a * b) / b, a);
    assertSame((a / b) * b + (a % b), a);
  }
}
