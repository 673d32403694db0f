// Like all these tests, this relies only on data that CLDR has long left alone.
const format = (value, options, locale = 'en-US') => value.toLocaleString(locale, options);
const types = (parts) => parts.map((part) => part.type).join(' ');

assertSame(format(1234.5, { style: 'currency', currency: 'usd' }), '$1,234.50');
assertSame(format(1234.5, { style: 'currency', currency: 'EUR' }, 'de-DE'), '1.234,50\xa0€');
assertSame(format(1234.5, { style: 'currency', currency: 'JPY' }), '¥1,235');
assertSame(format(-5, { style: 'currency', currency: 'USD', currencySign: 'accounting' }), '($5.00)');
assertSame(format(0.256, { style: 'percent', signDisplay: 'always' }), '+26%');
assertSame(format(50, { style: 'unit', unit: 'kilometer-per-hour' }), '50 km/h');
assertSame(format(1234567, { notation: 'compact' }), '1.2M');
assertSame(format(12345678, undefined, 'en-IN'), '1,23,45,678');
assertSame(format(12, undefined, 'en-u-nu-thai'), '๑๒');
assertSame(format(1.12, { minimumFractionDigits: 2, maximumFractionDigits: 2, roundingIncrement: 5 }), '1.10');
assertSame(format(2.5, { maximumFractionDigits: 0, roundingMode: 'halfEven' }), '2');
assertSame(format(7, { minimumIntegerDigits: 3, minimumFractionDigits: 1, trailingZeroDisplay: 'stripIfInteger' }), '007');
assertSame([1234.5, 6789n].toLocaleString('de', { useGrouping: false }), '1234,5,6789');

// No digit of a BigInt or of a string is lost, however long the result.
const plain = new Intl.NumberFormat('en', { useGrouping: false, maximumFractionDigits: 30 });
assertSame(plain.format(10n ** 300n + 1n), `${10n ** 300n + 1n}`);
assertSame(plain.format(' 1.000000000000000000001 '), '1.000000000000000000001');
assertSame(plain.format({ valueOf: () => '0x20000000000001' }), '9007199254740993');
assertSame(plain.format(new Float64Array(new BigInt64Array([-1n]).buffer)[0]), 'NaN');

assertSame(types(new Intl.NumberFormat('en').formatToParts(-1234.5)), 'minusSign integer group integer decimal fraction');
assertSame(types(new Intl.NumberFormat('en', { style: 'unit', unit: 'percent' }).formatToParts(Infinity)), 'infinity unit');
assertEqual(plain.formatRangeToParts(3, 5n), [
  { type: 'integer', value: '3', source: 'startRange' },
  { type: 'literal', value: '–', source: 'shared' },
  { type: 'integer', value: '5', source: 'endRange' },
]);
assertSame(plain.formatRange(3, 3), '~3');
const spaced = new Intl.NumberFormat('en', { style: 'currency', currency: 'KWD' }).formatRangeToParts(31, 32);
assertEqual(spaced.filter((part) => part.type === 'fraction').map((part) => part.value), ['000', '000']);

const ordinal = new Intl.PluralRules('en', { type: 'ordinal' });
assertEqual([1, 2, 3, 4, 11, 21].map((n) => ordinal.select(n)), ['one', 'two', 'few', 'other', 'other', 'one']);
assertSame(new Intl.PluralRules('en', { minimumFractionDigits: 1 }).select(1), 'other');
assertSame(new Intl.PluralRules('ru').selectRange(1, 5), 'many');
assertEqual(new Intl.PluralRules('pl').resolvedOptions().pluralCategories, ['one', 'few', 'many', 'other']);

assertThrows(() => format(1, { style: 'currency' }), TypeError, 'needs a currency code');
assertThrows(() => format(1, { style: 'money' }), RangeError, "Invalid style: 'money'. It must be one of 'decimal'");
assertThrows(() => format(1, { unit: 'furlong' }), RangeError, "Invalid unit: 'furlong'");
assertThrows(() => format(1, { minimumFractionDigits: 3, maximumFractionDigits: 2 }), RangeError, 'from 3 to 100');
assertThrows(() => plain.formatRange(1, NaN), RangeError, 'NaN');

// Options are read again at each call, though the formatter is cached.
const options = { maximumFractionDigits: 0 };
assertSame(format(1.25, options), '1');
options.maximumFractionDigits = 1;
assertSame(format(1.25, options), '1.3');
