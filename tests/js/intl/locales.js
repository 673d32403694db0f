const canonical = (tag) => Intl.getCanonicalLocales(tag)[0];

for (const [tag, expected] of Object.entries({
  'EN-latn-us': 'en-Latn-US',
  'iw-IL': 'he-IL',
  sh: 'sr-Latn',
  'art-lojban': 'jbo',
  'hy-SU': 'hy-AM',
  'de-DD-1996-1901': 'de-DE-1901-1996',
  'en-u-nu-latn-kn-true-ca-islamicc-nu-thai': 'en-u-ca-islamic-civil-kn-nu-latn',
  'en-z-zz-t-IW-m0-names-a-aa-x-u-b': 'en-a-aa-t-he-m0-prprname-z-zz-x-u-b',
})) {
  assertSame(canonical(tag), expected);
}
for (const tag of ['', 'en_US', 'en-', 'root', 'en-u', 'de-1996-1996', 'en-a-aa-a-bb', 'x-a', '\u212Ao']) {
  assertThrows(() => canonical(tag), RangeError, 'Invalid language tag');
}
assertThrows(() => canonical([5]), TypeError, 'must be a string');

assertEqual(Intl.NumberFormat.supportedLocalesOf(['zxx', 'de-ZZ', 'zh-TW', 'DE-zz']), ['de-ZZ', 'zh-TW']);
const resolved = (tags, options) => new Intl.NumberFormat(tags, options).resolvedOptions().locale;
assertSame(resolved(['zxx', 'de-ZZ-u-nu-thai-ca-roc']), 'de-u-nu-thai');
assertSame(resolved('de-u-nu-thai', { numberingSystem: 'arab' }), 'de');
assertSame(resolved(new Intl.Locale('fr', { region: 'ca' })), 'fr-CA');
const manyVariants = Array.from({ length: 100 }, (_, i) => `v${1000 + i}`).join('-');
assertSame(resolved(`de-${manyVariants}`), 'de');

const locale = new Intl.Locale('zh-TW-u-kn', { hourCycle: 'h23', firstDayOfWeek: 3 });
assertSame(`${locale.maximize()}`, 'zh-Hant-TW-u-fw-wed-hc-h23-kn');
assertSame(`${new Intl.Locale('en-Latn-US').minimize()}`, 'en');
assertEqual([locale.baseName, locale.script, locale.numeric, locale.getHourCycles()], ['zh-TW', undefined, true, ['h23']]);
assertEqual(locale.getWeekInfo(), { firstDay: 3, weekend: [6, 7] });
assertEqual(locale.getTimeZones(), ['Asia/Taipei']);
assertEqual(new Intl.Locale('he').getTextInfo(), { direction: 'rtl' });
assertEqual(new Intl.Locale('th').getCalendars(), ['buddhist', 'gregory']);

for (const [key, value] of Object.entries({
  calendar: 'gregory', collation: 'phonebk', currency: 'EUR', numberingSystem: 'thai', timeZone: 'Asia/Tokyo', unit: 'byte',
})) {
  assert(Intl.supportedValuesOf(key).includes(value), key);
}
assertThrows(() => Intl.supportedValuesOf('toString'), RangeError, 'Invalid key');
