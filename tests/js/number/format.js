assertEqual(
  [0, -0, 1e21, 1e-7, 123.456, -(2 ** 31), 2 ** 53, NaN, -Infinity].map(String),
  ['0', '0', '1e+21', '1e-7', '123.456', '-2147483648', '9007199254740992', 'NaN', '-Infinity'],
);
assertEqual([(255).toString(16), (-0.75).toString(2), (35).toString(36.9), (7).toString(undefined)], ['ff', '-0.11', 'z', '7']);
assertEqual([(1.005).toFixed(2), (2.5).toFixed(), (1e21).toFixed(2), NaN.toFixed(1)], ['1.00', '3', '1e+21', 'NaN']);
assertEqual([(12345).toExponential(), (12345).toExponential(0), Infinity.toExponential(999)], ['1.2345e+4', '1e+4', 'Infinity']);
assertEqual([(123.456).toPrecision(), (123.456).toPrecision(2), (1).toPrecision(3), NaN.toPrecision(0)], ['123.456', '1.2e+2', '1.00', 'NaN']);
assertEqual(
  [1234567.891, -999.9996, 0.5, 12, -0, 1e21, -Infinity, NaN].map((n) => n.toLocaleString()),
  ['1,234,567.891', '-1,000', '0.5', '12', '-0', '1,000,000,000,000,000,000,000', '-∞', 'NaN'],
);

assertThrows(() => (1).toString(37), RangeError, 'radix');
assertThrows(() => NaN.toFixed(101), RangeError, 'between 0 and 100');
assertThrows(() => (1).toExponential(-1), RangeError);
assertThrows(() => (1).toPrecision(0), RangeError, 'between 1 and 100');
assertThrows(() => Number.prototype.toFixed.call('1'), TypeError);

const random = seededRandom();
for (let i = 0; i < 200; i++) {
  const value = (random() - 0.5) * 10 ** Math.floor(random() * 600 - 300);
  assertSame(Number(String(value)), value);
}
