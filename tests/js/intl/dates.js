// Environment: TZ=America/New_York
const noon = new Date('2020-07-04T12:00:00.125Z');
const format = (options, locale = 'en-US', date = noon) =>
  new Intl.DateTimeFormat(locale, { timeZone: 'UTC', ...options }).format(date);
const clock = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' };

assertSame(noon.toLocaleString('en-US'), '7/4/2020, 8:00:00 AM');
assertSame(noon.toLocaleString('en-US', { timeZone: 'Asia/Tokyo' }), '7/4/2020, 9:00:00 PM');
assertSame(noon.toLocaleDateString('de-DE', { dateStyle: 'full' }), 'Samstag, 4. Juli 2020');
assertSame(noon.toLocaleTimeString('en-US', { timeZoneName: 'short' }), '8:00:00 AM EDT');
assertSame(noon.toLocaleTimeString('en-US', { timeStyle: 'short', hour12: false }), '08:00');
assertSame(format({ ...clock, timeZone: '+0530' }), '17:30');
assertSame(format({ ...clock, hourCycle: 'h24' }, 'en-US', 0), '24:00');
assertSame(format({ minute: '2-digit', second: '2-digit', fractionalSecondDigits: 2 }), '00:00.12');
assertSame(format({ year: 'numeric' }, 'en-u-ca-buddhist'), '2563 BE');
assertSame(format({}, 'en-US', new Date('1000-01-01T00:00Z')), '1/1/1000', 'no Julian calendar');

assertEqual(new Intl.DateTimeFormat('en-US', { month: 'long', hour: 'numeric' }).resolvedOptions(), {
  locale: 'en-US', calendar: 'gregory', numberingSystem: 'latn', timeZone: 'America/New_York',
  hourCycle: 'h12', hour12: true, month: 'long', hour: 'numeric',
});
assertSame(new Intl.DateTimeFormat('en', { timeZone: 'europe/PARIS' }).resolvedOptions().timeZone, 'Europe/Paris');

const days = new Intl.DateTimeFormat('en-US', { month: 'short', day: 'numeric' });
const shown = (parts) => parts.filter(({ type }) => type !== 'literal').map((part) => Object.values(part).join(' '));
assertEqual(shown(days.formatToParts(noon)), ['month Jul', 'day 4']);
assertEqual(shown(days.formatRangeToParts(noon, +noon + 864e5)), ['month Jul shared', 'day 4 startRange', 'day 5 endRange']);
assertEqual(shown(days.formatRangeToParts(noon, +noon + 1)), ['month Jul shared', 'day 4 shared']);

// Offsets are the system's. Mexico gave up summer time after ICU 72 was released, and years after
// 2037 follow the rule at the end of a zone's file.
const times = (timeZone, ...dates) => dates.map((date) => format({ ...clock, timeZone }, 'en', new Date(date)));
assertEqual(times('America/Mexico_City', '2022-07-01T12:00Z', '2024-07-01T12:00Z'), ['07:00', '06:00']);
assertEqual(times('Europe/Berlin', '2100-03-28T00:59Z', '2100-03-28T01:00Z', '2100-10-31T00:59Z', '2100-10-31T01:00Z'),
  ['01:59', '03:00', '02:59', '02:00']);
assertEqual(times('Australia/Sydney', '2100-01-01T00:00Z', '2100-07-01T00:00Z'), ['11:00', '10:00']);
const mexico = new Intl.DateTimeFormat('en', { ...clock, timeZone: 'America/Mexico_City' });
assertEqual(mexico.formatRange(Date.UTC(2024, 6, 1, 12), Date.UTC(2024, 6, 1, 14)).match(/[\d:]+/g), ['06:00', '08:00']);

for (const timeZone of ['Mars/Olympus', 'BST', '', '+24:00', '+1:00', '../etc/passwd', 'localtime', 'UTC\0', 'Europe']) {
  assertThrows(() => format({ timeZone }), RangeError, 'Invalid time zone');
}
assertThrows(() => format({}, 'en', 9e15), RangeError, 'Invalid time value');
assertThrows(() => format({ dateStyle: 'long', hour: 'numeric' }), TypeError, 'dateStyle cannot be used');
assertThrows(() => noon.toLocaleDateString('en', { timeStyle: 'long' }), TypeError, 'timeStyle cannot be used');
assertSame(new Date(NaN).toLocaleString('de', { timeZone: 'nowhere' }), 'Invalid Date');
