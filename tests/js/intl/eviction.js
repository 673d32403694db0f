// Skip: gc-stress
// More formatters than ICU's cache holds stay right: those that were closed are opened again.
const formats = Array.from({ length: 1600 }, (_, i) =>
  new Intl.NumberFormat('en', { minimumFractionDigits: i % 100, minimumIntegerDigits: 1 + Math.floor(i / 100), useGrouping: false }));
for (let round = 0; round < 2; round++) {
  formats.forEach(({ format }, i) => assertSame(format(0), '0'.repeat(Math.floor(i / 100)) + (0).toFixed(i % 100)));
}
