assertSame(new Intl.ListFormat('en').format(new Set(['a', 'b', 'Ł'])), 'a, b, and Ł');
assertSame(new Intl.ListFormat('en').format([]), '');
assertEqual(new Intl.ListFormat('de', { type: 'disjunction' }).formatToParts(['a', 'b']), [
  { type: 'element', value: 'a' }, { type: 'literal', value: ' oder ' }, { type: 'element', value: 'b' },
]);
assertThrows(() => new Intl.ListFormat('en').format(['a', 1]), TypeError, 'must be strings');

const relative = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });
assertEqual([-1, 0, 2].map((days) => relative.format(days, 'days')), ['yesterday', 'today', 'in 2 days']);
assertSame(new Intl.RelativeTimeFormat('en').format(-0, 'hour'), '0 hours ago');
assertEqual(relative.formatToParts(-3, 'weeks'), [
  { type: 'integer', value: '3', unit: 'week' }, { type: 'literal', value: ' weeks ago' },
]);
assertThrows(() => relative.format(1, 'decade'), RangeError, "Invalid unit of time: 'decade'");

const name = (type, code, options) => new Intl.DisplayNames('en', { type, ...options }).of(code);
assertEqual(
  [name('language', 'de-AT'), name('language', 'de-AT', { languageDisplay: 'standard' }), name('region', 'jp'),
    name('script', 'cyrl'), name('currency', 'eur'), name('calendar', 'hebrew'), name('dateTimeField', 'year')],
  ['Austrian German', 'German (Austria)', 'Japan', 'Cyrillic', 'Euro', 'Hebrew Calendar', 'year'],
);
assertSame(new Intl.DisplayNames('cs', { type: 'language' }).of('de'), 'němčina');
assertEqual([name('region', 'QQ'), name('region', 'QQ', { fallback: 'none' })], ['QQ', undefined]);
assertThrows(() => name('region', 'Japan'), RangeError, "Invalid region code: 'Japan'");

const duration = (value, options, locale = 'en') => new Intl.DurationFormat(locale, options).format(value);
assertSame(duration({ days: 1, minutes: 30 }, { style: 'long' }), '1 day, 30 minutes');
assertSame(duration({ minutes: -5, milliseconds: -1250 }, { style: 'digital' }), '-0:05:01.25');
assertSame(duration({ hours: 1, seconds: 2 }, { style: 'digital' }, 'fi'), '1.00.02');
assertSame(duration({ seconds: 2 ** 53 - 1, nanoseconds: 1 }, { style: 'digital' }), '0:00:9007199254740991.000000001');
assertThrows(() => duration({ hours: 1, minutes: -1 }), RangeError, 'differ in sign');
assertThrows(() => duration({ hour: 1 }), TypeError, 'needs a property');
