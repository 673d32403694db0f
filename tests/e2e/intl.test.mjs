// Intl where it meets the rest of vitro: the debugger, the console and the system.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { debugTest } from './support/debuggee.mjs';
import { makeFolder, vitro } from './support/target.mjs';

const same = assert.deepEqual;
const once = { tiers: ['default'] };

function run(source, env) {
  const { stdout, stderr } = spawnSync(vitro, ['-e', source], { env: { ...process.env, ...env }, encoding: 'utf8' });
  return (stdout + stderr).trimEnd();
}

debugTest('a preview can be the first to use Intl', 'debugger;', async (d) => {
  const preview = (expression) => d.value(expression, 0, { throwOnSideEffect: true });
  same(await preview(`(1234.5).toLocaleString('de', { minimumFractionDigits: 2 })`), '1.234,50');
  same(await preview(`new Date(0).toLocaleDateString('en-US', { timeZone: 'Asia/Tokyo' })`), '1/1/1970');
  same(await preview(`'ä'.localeCompare('z', 'sv') + 'i'.toLocaleUpperCase('tr')`), '1İ');
  same(await preview(`new Intl.Locale('iw-u-kn').maximize().toString()`), 'he-Hebr-IL-u-kn');
  same(await preview(`new Intl.DurationFormat('en', { style: 'digital' }).format({ minutes: 2 })`), '0:02:00');
  same(await preview(`[...new Intl.Segmenter().segment('ab')].length`), 2);
  same(await preview(`Intl.supportedValuesOf('unit')[0] + new Intl.ListFormat('en').format(['', 's'])`), 'acre and s');
  assert.match((await d.remote('Intl.Locale.x = 1', 0, { throwOnSideEffect: true })).description, /side-effect/);
}, once);

debugTest("a preview uses the program's formatters and changes none", `
const money = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD' });
const days = new Intl.DateTimeFormat('en', { timeZone: 'UTC' });
const letters = new Intl.Segmenter().segment('ab')[Symbol.iterator]();
debugger;
console.log(money.format === money.format, letters.next().value.segment);`, async (d) => {
  await d.go();
  const pure = { throwOnSideEffect: true };
  same(await d.value('money.format(2) + days.resolvedOptions().timeZone', 0, pure), '$2.00UTC');
  same(await d.value('days.formatRangeToParts(0, 1)[0].value', 0, pure), '1');
  assert.match((await d.remote('letters.next()', 0, pure)).description, /side-effect/);
  const { className, preview } = await d.remote('money', 0, { generatePreview: true });
  same([className, preview.properties], ['NumberFormat', []]);
  await d.finish();
  same(d.target.stdout, 'true a\n');
}, once);

debugTest("a step passes over Intl, and into an option's getter", `
const options = { get style() { return 'percent'; } };
debugger;
const format = new Intl.NumberFormat('en');
format.format(1);
(1).toLocaleString('en', options);`, async (d) => {
  await d.go();
  const stacks = [];
  while (d.stack.length === 1) {
    await d.go('stepInto');
    stacks.push(d.stack);
  }
  same(stacks, [[''], [''], [''], ['get style', '']]);
});

test('objects and errors print as in Node', () => {
  same(run(`console.log(Intl, new Intl.Locale('en'), new (class Mine extends Intl.Collator {}))`),
    'Object [Intl] {} Intl.Locale {} Mine [Intl.Collator] {}');
  const frames = run(`for (const _ of [1, 2]) try { (1).toLocaleString('?') } catch (e) { console.log(e.stack) }`).match(/at \S+/g);
  same(frames.filter((frame) => !frame.includes(':')), ['at Number.toLocaleString', 'at Number.toLocaleString']);
});

test('the defaults follow the environment', () => {
  const defaults = (LC_ALL, TZ) =>
    run('const { locale, timeZone } = Intl.DateTimeFormat().resolvedOptions(); console.log(locale, timeZone)', { LC_ALL, TZ });
  same(defaults('C', 'Etc/UTC'), 'en-US UTC');
  same(defaults('C.UTF-8', ''), 'en-US UTC');
  same(defaults('de_DE@euro', ':Europe/Berlin'), 'de-DE Europe/Berlin');
  same(defaults('zz_ZZ', '<+0345>-3:45'), 'en-US +03:45');
  same(defaults('zh_TW.UTF-8', 'Nowhere/Town'), 'zh-TW UTC');
  same(defaults('en_GB', 'europe/berlin'), 'en-GB UTC');
  same(defaults('fr_ZZ', ':/usr/share/zoneinfo/Asia/Tokyo'), 'fr Asia/Tokyo');
});

test("a zone that the system lacks, or has damaged, is ICU's", (t) => {
  const TZDIR = makeFolder(t);
  const tokyo = readFileSync('/usr/share/zoneinfo/Asia/Tokyo');
  writeFileSync(join(TZDIR, 'Newtown'), tokyo);
  writeFileSync(join(TZDIR, 'Singapore'), tokyo.subarray(0, -20));
  const hour = (timeZone) => `new Date(1e12).toLocaleTimeString('en-GB', { timeZone: '${timeZone}' })`;
  same(run(`console.log(${['Newtown', 'Singapore', 'Europe/Paris'].map(hour)})`, { TZDIR }), '10:46:40 09:46:40 03:46:40');
});

test('without ICU, only what needs it fails, and says why', (t) => {
  const LD_LIBRARY_PATH = makeFolder(t, { [`libicui18n.so.${process.env.VITRO_ICU_MAJOR}`]: '' });
  const output = run(`
    console.log(typeof Intl.NumberFormat);
    for (const use of [() => new Intl.Collator(), () => 'a'.localeCompare('b'), () => (1).toLocaleString()]) {
      try { use() } catch (error) { console.log(error.message) }
    }`, { LD_LIBRARY_PATH }).split('\n');
  same([output[0], output.length], ['function', 4]);
  for (const line of output.slice(1)) assert.match(line, /need ICU \d+, which cannot be loaded: .*libicui18n/);
});
