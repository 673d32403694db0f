// Intl is written in JavaScript, and must not show it.
const trap = () => {
  throw new Error('a patch was used');
};
const saved = [];
for (const object of [Array.prototype, String.prototype, Map.prototype, Object, Math, Reflect]) {
  for (const key of Reflect.ownKeys(object)) {
    const { value, writable } = Object.getOwnPropertyDescriptor(object, key);
    if (writable && typeof value === 'function' && key !== 'localeCompare') saved.push({ object, key, value });
  }
}
/(kept)/.exec('kept');
for (const key of ['style', 'value', 'locale', 'timeZone', 'nu']) {
  Object.defineProperty(Object.prototype, key, { __proto__: null, get: trap, set: trap, configurable: true });
}
for (let i = 0; i < saved.length; i++) saved[i].object[saved[i].key] = trap;

const results = [
  (1234.5).toLocaleString('de-u-nu-latn'),
  new Date(0).toLocaleDateString('en-US', { __proto__: null, timeZone: 'UTC' }),
  'a'.localeCompare('B', 'sv'),
  new Intl.DurationFormat('en').format({ __proto__: null, years: 2 }),
  new Intl.DateTimeFormat('en').resolvedOptions().month,
  `${new Intl.Locale('iw-u-kn-true').maximize()}`,
];

for (let i = 0; i < saved.length; i++) saved[i].object[saved[i].key] = saved[i].value;
for (const key of ['style', 'value', 'locale', 'timeZone', 'nu']) delete Object.prototype[key];
assertSame(RegExp.$1, 'kept');
assertEqual(results, ['1.234,5', '1/1/1970', -1, '2 yrs', 'numeric', 'he-Hebr-IL-u-kn']);

const format = new Intl.NumberFormat('en');
assertEqual(Reflect.ownKeys(format), []);
assertEqual(Object.keys(Intl), []);
assertSame(format.format, format.format);
assertSame(`${Intl.NumberFormat}`, 'function NumberFormat() { [native code] }');
assertThrows(() => Intl.Locale('en'), TypeError, "requires 'new'");
assertThrows(() => Intl.Collator.prototype.resolvedOptions.call(format), TypeError, 'incompatible receiver');

class Money extends Intl.NumberFormat {
  constructor() {
    super('en', { style: 'currency', currency: 'USD' });
  }
}
assert(new Money() instanceof Money);
assertSame(new Money().format(1), '$1.00');
