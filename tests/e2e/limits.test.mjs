// No message grows with the program's data, unless a client asks for that very value.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { debugTest } from './support/debuggee.mjs';
import { attach } from './support/target.mjs';

const same = assert.deepEqual;
const MEMBERS_MAX = 100_000;

const slot = ({ internalProperties = [] }, wanted) => internalProperties.find(({ name }) => name === wanted)?.value;

async function inspector(t) {
  const { client } = await attach(t);
  client.validate = false;
  const open = ({ objectId }, options) => client.send('Runtime.getProperties', { objectId, ownProperties: true, ...options });
  const evaluate = async (expression) => (await client.send('Runtime.evaluate', { expression })).result;
  return { open, evaluate, list: async (expression, options) => open(await evaluate(expression), options) };
}

test('a listing has a limited number of indices, and still the names', async (t) => {
  const { list } = await inspector(t);
  for (const big of ['new Uint8Array(20e6)', 'new Array(150_000).fill(0)', 'new String("x".repeat(1e6))']) {
    const listing = await list(`Object.assign(${big}, { note: 1 })`);
    same([listing.result[MEMBERS_MAX - 1].name, listing.result[MEMBERS_MAX].name], ['99999', 'note']);
    assert.ok(slot(listing, '[[Truncated]]'));
  }
  const whole = await list(`new Uint8Array(${MEMBERS_MAX})`);
  same([whole.result.length, slot(whole, '[[Truncated]]')], [MEMBERS_MAX, undefined]);
});

test('and of names and entries', async (t) => {
  const { list, open, evaluate } = await inspector(t);
  await evaluate('var pairs = Array.from({ length: 100_001 }, (_, i) => ["k" + i, i])');
  const names = await list('Object.fromEntries(pairs)');
  const entries = await open(slot(await list('new Map(pairs)'), '[[Entries]]'));
  same([names.result.length, entries.result.length], [MEMBERS_MAX, MEMBERS_MAX + 1]);
  assert.ok(slot(names, '[[Truncated]]') && slot(entries, '[[Truncated]]'));
});

test('long text is cut in a listing, and whole as a result', async (t) => {
  const { list, evaluate } = await inspector(t);
  await evaluate('var long = "x".repeat(3e6)');
  const listing = await list('({ long, [long]: 1, error: new Error(long), symbol: Symbol(long), big: 1n << 30_000_000n, inner: { [long]: 1n << 30_000_000n } })', { generatePreview: true });
  same(listing.result[0].value.value, `${'x'.repeat(1e6)}... 2000000 more characters`);
  same(listing.result[4].value.description, '<a very large BigInt>');
  assert.ok(JSON.stringify(listing).length < 5.1e6);
  same((await evaluate('long')).value.length, 3e6);

  const many = await list('new Array(1000).fill(long)');
  assert.ok(many.result.length < 40 && slot(many, '[[Truncated]]'));
});

debugTest('a pause at a stack overflow stays small at each step', `
'use strict';
const texts = ['a', 'b'].map((letter) => letter.repeat(2e6));
function dive(depth) { const text = texts[0]; return dive.call(texts[depth % 2], depth + 1) + 1; }
function start() { try { dive(0); } catch (error) { console.log(error.name); } }
start();`, async (d) => {
  await d.send('setPauseOnExceptions', { state: 'all' });
  await d.go();
  same(d.paused.callFrames.length, 1000);
  assert.ok(JSON.stringify(d.paused).length < 4e6);
  assert.ok((await d.scopes(999))[0][1].text.length < 1.1e6);
  same((await d.go('stepOver')).stack, ['start', '']);
  same(await d.finish(), 'RangeError');
});
