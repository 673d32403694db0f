// Environment: LC_ALL=sv_SE.UTF-8 TZ=ABC-3:30DEF,M4.2.0,M9.2.0
// The defaults are the environment's, even for a zone that has no name.
assertSame(new Intl.NumberFormat().resolvedOptions().locale, 'sv-SE');
assertSame(new Intl.Collator('zxx').resolvedOptions().locale, 'sv-SE');
assertSame((0.5).toLocaleString(), '0,5');
assertSame('ä'.localeCompare('z'), 1);

const two = (number) => `${number}`.padStart(2, '0');
for (let month = 0; month < 12; month++) {
  const date = new Date(Date.UTC(2021, month, 10, 12));
  assertSame(date.toLocaleTimeString(), `${two(date.getHours())}:${two(date.getMinutes())}:00`);
}
assertSame(new Date('2021-06-01T12:00Z').toLocaleString(), '2021-06-01 16:30:00');

const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
assertSame(new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone, timeZone);
