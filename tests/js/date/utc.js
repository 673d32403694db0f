// Environment: TZ=UTC
const date = new Date(Date.UTC(2024, 1, 29, 13, 4, 5, 6));
assertSame(date.getTime(), 1709211845006);
assertSame(date.toISOString(), '2024-02-29T13:04:05.006Z');
assertSame(date.toUTCString(), 'Thu, 29 Feb 2024 13:04:05 GMT');
assertSame(String(date), 'Thu Feb 29 2024 13:04:05 GMT+0000 (Coordinated Universal Time)');
assertSame(date.toLocaleString().replace(/\s/g, ' '), '2/29/2024, 1:04:05 PM');
assertSame(JSON.stringify([date, new Date(NaN)]), '["2024-02-29T13:04:05.006Z",null]');
assertSame(Date.prototype.toGMTString, Date.prototype.toUTCString);
assertEqual([typeof Date(), new Date(date).getTime(), Math.abs(Date.now() - new Date()) < 60_000], ['string', +date, true]);

assertEqual([new Date(8.64e15).toISOString(), new Date(-8.64e15).toISOString()], ['+275760-09-13T00:00:00.000Z', '-271821-04-20T00:00:00.000Z']);
assertEqual([+new Date(8.64e15 + 1), +new Date(-0.5), Date.UTC(), Date.UTC(99), Date.UTC(1e9, 0), Date.UTC(2000, -1, 0)], [NaN, 0, NaN, 915148800000, NaN, 943920000000]);
assertThrows(() => new Date(NaN).toISOString(), RangeError, 'Invalid time value');
assertThrows(() => Date.prototype.getTime(), TypeError);

assertSame(date.setUTCFullYear(2023), Date.UTC(2023, 2, 1, 13, 4, 5, 6));
assertSame(date.setUTCHours(25, 0), Date.UTC(2023, 2, 2, 1, 0, 5, 6));
assertEqual([date.getYear(), date.setYear(99), date.getFullYear()], [123, Date.UTC(1999, 2, 2, 1, 0, 5, 6), 1999]);
assertEqual([date.setMonth(), date.setDate(1), date.getDay(), date.setFullYear(1971)], [NaN, NaN, NaN, 365 * 86400000]);

const random = seededRandom();
for (let i = 0; i < 200; i++) {
  const time = Math.round((random() - 0.5) * 1.7e16);
  assertSame(Date.parse(new Date(time).toISOString()), time);
  assertSame(new Date(time).getUTCDay(), (((Math.floor(time / 86400000) + 4) % 7) + 7) % 7);
}
