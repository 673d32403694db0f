// Environment: TZ=America/New_York
const iso = (...fields) => new Date(...fields).toISOString();

assertEqual([new Date(2024, 0).getTimezoneOffset(), new Date(2024, 6).getTimezoneOffset(), new Date(2400, 6).getTimezoneOffset()], [300, 240, 240]);
assertSame(iso(2024, 2, 10, 2, 30), '2024-03-10T07:30:00.000Z', 'a skipped time');
assertSame(iso(2024, 10, 3, 1, 30), '2024-11-03T05:30:00.000Z', 'a repeated time');
assertSame(iso(1800, 0), '1800-01-01T04:56:02.000Z', 'local mean time');

const change = Date.UTC(2024, 2, 10, 7);
assertEqual([new Date(change - 1).getHours(), new Date(change).getHours()], [1, 3]);
assert(new Date(change).toString().startsWith('Sun Mar 10 2024 03:00:00 GMT-0400 ('));
assertSame(Date.parse(new Date(change).toString()), change);

const noon = new Date(2024, 2, 9, 12);
assertSame(-noon + noon.setDate(10), 23 * 3600000);

for (const [text, expected] of [
  ['2024-03-09', '2024-03-09T00:00:00.000Z'],
  ['2024', '2024-01-01T00:00:00.000Z'],
  ['2024-03-09T15:05', '2024-03-09T20:05:00.000Z'],
  ['2024-03-09T24:00:00+0530', '2024-03-09T18:30:00.000Z'],
  ['2024-03-09 15:05:01.23456Z', '2024-03-09T15:05:01.234Z'],
  ['2024-3-9', '2024-03-09T05:00:00.000Z'],
  ['2023-02-31', '2023-03-03T00:00:00.000Z'],
  ['3/9/24', '2024-03-09T05:00:00.000Z'],
  ['Saturday, March 9, 2024 3:05\u202fPM PST', '2024-03-09T23:05:00.000Z'],
  ['9 Mar 2024 15:05 GMT+1:30 (a (nested) comment)', '2024-03-09T13:35:00.000Z'],
])
  assertSame(iso(text), expected, text);

for (const text of ['', 'today', '2024-13-01', '2024-03-09T25:00', '2024-03-09T15', '-000000-01-01T00:00Z', 'Mar 9 2024 soon', 'Mar 9 2024 13:00 PM'])
  assertSame(Date.parse(text), NaN, text);
