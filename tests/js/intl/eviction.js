// Skip: gc-stress baseline deopt-stress
// More formatters than ICU's cache holds stay right: those that were closed are opened again.
const formats = Array.from({ length: 2100 }, (_, i) =>
  new Intl.NumberFormat('en', { minimumFractionDigits: i % 100, minimumIntegerDigits: 1 + Math.floor(i / 100), useGrouping: false }));
for (let round = 0; round < 2; round++) {
  formats.forEach((format, i) => {
    const zero = '0'.repeat(Math.floor(i / 100)) + (0).toFixed(i % 100);
    assertSame(format.formatRange(0, 0), `~${zero}`);
  });
}
