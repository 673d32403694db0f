// What bad input and bad clients cannot do. Afterwards the program runs and a new client attaches.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, readdirSync } from 'node:fs';
import test from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { bounded } from './support/client.mjs';
import { UPGRADE, assertHealthy, openSocket, readUntil, request, requestText } from './support/http.mjs';
import { IDLE, Target, attach, isSanitized, launch, launchPaused, vitro } from './support/target.mjs';

const MB = 1 << 20;

function memory(target, field = 'VmRSS') {
  const status = readFileSync(`/proc/${target.process.pid}/status`, 'utf8');
  return new RegExp(`${field}:\\s+(\\d+)`).exec(status)[1] * 1024;
}

const descriptors = (target) => readdirSync(`/proc/${target.process.pid}/fd`).length;

/** The server closes its end of a connection a little after the client has. */
async function assertDescriptors(target, most) {
  for (let waits = 0; descriptors(target) > most && waits < 500; waits++) await sleep(10);
  assert.ok(descriptors(target) <= most, `${descriptors(target)} descriptors are open, not ${most}`);
}

function sendText(client, text, id) {
  client.socket.send(text);
  return client.reply(id);
}

const reset = (client) => client.socket._socket.resetAndDestroy();

test('malformed requests get JSON-RPC errors', async (t) => {
  const { target, client } = await attach(t);
  const cases = [
    ...['', '{', 'nonsense', '{"id":1} x', '"\\uZZZZ"', '"\n"', ']'].map((text) => [text, -32700]),
    ['['.repeat(10_000) + ']'.repeat(10_000), -32700, undefined, /1000 levels/],
    [`[${'1,'.repeat(5e6)}1]`, -32700, undefined, /more values/],
    ...['[]', 'null', '{"method":"Runtime.enable"}', '{"id":"1"}', '{"id":1.5}'].map((text) => [text, -32600]),
    ['{"id":1}', -32600, 1],
    ['{"id":2,"method":7}', -32600, 2],
    ['{"id":-3,"method":"Nothing.here"}', -32601, -3, /Nothing.here/],
    ['{"id":9007199254740991,"method":"Runtime.enable\\u0000"}', -32601, 2 ** 53 - 1],
    ['{"id":4,"method":"Runtime.enable","params":[]}', -32602, 4],
    ['{"id":5,"method":"Runtime.evaluate"}', -32602, 5, /expression/],
    ['{"id":6,"method":"Runtime.evaluate","params":{"expression":"","serializationOptions":{}}}', -32602, 6, /serializationOptions: not supported/],
  ];
  for (const [text, code, id, message = /./] of cases) {
    const { error } = await sendText(client, text, id);
    assert.equal(error.code, code, text.slice(0, 80));
    assert.match(error.message, message);
  }
  await assertHealthy(target);
});

test('every parameter of every method refuses the wrong types', async (t) => {
  const { target, client } = await launchPaused(t, IDLE);
  const samples = { boolean: true, integer: 1, number: 1.5, string: 'x', object: {}, array: [] };
  const { domains } = JSON.parse((await request(target, '/json/protocol')).body);
  for (const { domain, commands } of domains)
    for (const { name: method, parameters = [] } of commands)
      for (const { name, type } of parameters)
        for (const [other, value] of Object.entries(samples)) {
          if (other === type || type === 'any' || (type === 'number' && other === 'integer')) continue;
          await assert.rejects(client.send(`${domain}.${method}`, { [name]: value }), {
            code: -32602,
            message: new RegExp(`${name}: expected`),
          });
        }
  await client.close();
  await assertHealthy(target);
});

test('stale and made-up ids are refused', async (t) => {
  const { target, client, paused } = await launchPaused(t, `debugger;\ndebugger;\n${IDLE}`);
  const [{ callFrameId, scopeChain }] = paused.callFrames;
  await client.send('Debugger.stepOver');
  await client.event('Debugger.paused');
  const refused = (method, params) => assert.rejects(client.send(method, params), { code: -32000 }, method);
  const madeUp = ['', '-1', '0', '4294967297', '9'.repeat(40), '2.4294967296', '2.', '{}', '1\0'];
  for (const id of [callFrameId, ...madeUp]) {
    await refused('Debugger.evaluateOnCallFrame', { callFrameId: id, expression: '1' });
    await refused('Debugger.restartFrame', { callFrameId: id, mode: 'StepInto' });
    await refused('Machine.disassemble', { callFrameId: id });
  }
  for (const id of [scopeChain[0].object.objectId, ...madeUp]) {
    await refused('Runtime.getProperties', { objectId: id });
    await refused('Runtime.awaitPromise', { promiseObjectId: id });
    await refused('Machine.setWatchpoint', { objectId: id, property: 'x' });
  }
  for (const scriptId of madeUp) {
    await refused('Debugger.getScriptSource', { scriptId });
    await refused('Debugger.setBreakpoint', { location: { scriptId, lineNumber: 0 } });
    await refused('Runtime.runScript', { scriptId });
  }
  await client.close();
  await assertHealthy(target);
});

test('a 100 MB message is served, and one over the limit is refused at its header', async (t) => {
  const { target, client } = await attach(t);
  const objectId = (await client.evaluate('({})')).objectId;
  const { result } = await client.send('Runtime.callFunctionOn', {
    objectId,
    functionDeclaration: '(text) => text.length',
    arguments: [{ value: 'x'.repeat(100 * MB) }],
  });
  assert.equal(result.value, 100 * MB);
  const header = Buffer.from([0x81, 0xff, 0, 0, 0, 0, 0x10, 0, 0, 0, 0, 0, 0, 0, 0x7b]);
  client.socket._socket.write(header);
  const [closing] = await bounded(once(client.socket._socket, 'data'), 'a close frame');
  assert.equal(closing.readUInt16BE(2), 1009);
  await target.output(/over the limit of 128 MB/, 'stderr');
  await assertHealthy(target);
});

test('fragments, pings and single bytes', async (t) => {
  const { target, client } = await attach(t);
  const text = '{"id":77,"method":"Runtime.evaluate","params":{"expression":"\'é😀\'.length"}}';
  const bytes = Buffer.from(text);
  const pong = once(client.socket, 'pong');
  for (const [index, byte] of bytes.entries()) {
    client.socket.send(Buffer.of(byte), { binary: false, fin: index === bytes.length - 1 });
    if (index === 9) client.socket.ping('between');
  }
  assert.equal((await client.reply(77)).result.result.value, 3);
  assert.equal(String(await bounded(pong, 'a pong')), 'between');

  const socket = await openSocket(target);
  const reply = readUntil(socket, /"id":77.*"value":3/);
  const handshake = Buffer.from(requestText(new URL(target.url).pathname, UPGRADE));
  for (const byte of [...handshake, 0x81, 0x80 | bytes.length, 0, 0, 0, 0, ...bytes]) {
    socket.write(Buffer.of(byte));
    await sleep(1);
  }
  assert.match(await reply, /"value":3/);
  await assertHealthy(target);
});

test('pings and requests during a long answer leave it whole, and it is not copied', async (t) => {
  const { target, client } = await attach(t);
  await client.evaluate(`var text = 'ab'.repeat(${24 * MB}); text.indexOf('c')`);
  const before = memory(target, 'VmHWM');
  const pinger = setInterval(() => client.socket.ping(), 1);
  t.after(() => clearInterval(pinger));
  const ask = async (expression) => (await client.send('Runtime.evaluate', { expression })).result.value;
  const [first, second] = await Promise.all([ask('text'), ask('6 * 7')]);
  assert.ok(first === 'ab'.repeat(24 * MB));
  assert.equal(second, 42);
  await bounded(once(client.socket, 'pong'), 'a pong');
  clearInterval(pinger);
  if (!isSanitized) assert.ok(memory(target, 'VmHWM') - before < 72 * MB);
  await assertHealthy(target);
});

test('a reset while paused or stepping lets the program run on', async (t) => {
  for (const isStepping of [false, true]) {
    const source = `let sum = 0; for (let i = 0; i < 1e3; i++) sum += i; console.error(sum); ${IDLE}`;
    const { target, client } = await launchPaused(t, source);
    if (isStepping) client.send('Debugger.stepInto').catch(() => {});
    reset(client);
    await target.output(/499500/, 'stderr');
    await assertHealthy(target);
  }
});

test('a reset ends an endless evaluation', async (t) => {
  const { target, client } = await attach(t);
  client.evaluate('console.error("spinning"); for (;;) {}').catch(() => {});
  await target.output(/spinning/, 'stderr');
  reset(client);
  await assertHealthy(target);
});

test('requests sent just before closing still run', async (t) => {
  const { target, client } = await attach(t);
  client.evaluate('var total = 0; for (let i = 0; i < 1e5; i++) total++').catch(() => {});
  client.evaluate('console.error("total", total)').catch(() => {});
  await client.close();
  await target.output(/total 100000/, 'stderr');
});

test('1,000 connections in turn leave nothing behind', async (t) => {
  const target = await launch(t, IDLE);
  async function visit(count) {
    while (count--) {
      const client = await target.connect();
      await client.send('Runtime.enable');
      await client.send('Runtime.getProperties', { objectId: (await client.evaluate('[{}]')).objectId });
      // Garbage is not growth, and how much of it the heap keeps varies from run to run.
      if (count % 50 === 0) await client.send('HeapProfiler.collectGarbage');
      if (count % 2) await client.close();
      else reset(client);
    }
    await assertHealthy(target);
  }
  // The nursery grows to its steady size first, so that its growth is not taken for a leak.
  const first = await target.connect();
  await first.evaluate('for (let i = 0; i < 20000; i++) globalThis.garbage = new Array(200).fill(i)');
  await first.close();
  await visit(100);
  const open = descriptors(target);
  // A leak shows in every round. An allocator that takes a new arena or huge page does so once.
  const growth = [];
  do {
    const before = memory(target);
    await visit(isSanitized ? 200 : 1000);
    growth.push(isSanitized ? 0 : memory(target) - before);
  } while (growth.at(-1) >= MB / 2 && growth.length < 4);
  assert.ok(growth.at(-1) < MB / 2, `grew by ${growth} bytes`);
  await assertDescriptors(target, open);
});

test('clients are served together, up to the limit', async (t) => {
  const target = await launch(t, IDLE);
  const clients = await Promise.all(Array.from({ length: 128 }, () => target.connect()));
  const values = await Promise.all(clients.map((client, index) => client.value(`${index} * 2`)));
  assert.deepEqual(values, clients.map((_, index) => index * 2));
  const { status, body } = await request(target, new URL(target.url).pathname, UPGRADE);
  assert.equal(status, 503);
  assert.match(body, /128 clients/);
  await Promise.all(clients.map((client) => client.close()));
  await assertHealthy(target);
});

test('unfinished handshakes do not lock a client out', async (t) => {
  const target = await launch(t, IDLE);
  const before = descriptors(target);
  for (let i = 0; i < 400; i++) (await openSocket(target)).write('GET /json HTTP/1.1\r\n');
  await assertHealthy(target);
  await assertDescriptors(target, before + 256);
});

test('a stalled reader costs bounded memory, is told why it was dropped, and misses nothing before', async (t) => {
  const count = isSanitized ? 400 : 4000;
  const source = `function flood() {
    const text = 'x'.repeat(1e5);
    for (let i = 0; i < ${count}; i++) console.log(i, text);
  }`;
  const flags = ['--inspect-stall-timeout=1500'];
  const { target, client } = await attach(t, source, { flags, discardOutput: true });
  const before = memory(target);
  client.socket.pause();
  const flood = (await target.connect()).evaluate('flood()');
  // The reason is kept only for a while, which the rest of the flood may outlast.
  await target.output(/Debugger disconnected/, 'stderr');
  client.socket.resume();
  const { code, reason } = await bounded(client.closed, 'the close');
  await flood;
  if (!isSanitized) assert.ok(memory(target, 'VmHWM') - before < 64 * MB);
  assert.equal(code, 1008);
  assert.match(reason, /stopped reading/);
  const numbers = client.take('Runtime.consoleAPICalled').map(({ args }) => args[0].value);
  assert.ok(numbers.length >= 40);
  assert.deepEqual(numbers, [...numbers.keys()]);
  await assertHealthy(target);
});

test('a slow reader gets every message', async (t) => {
  const { client } = await attach(t, '', { discardOutput: true });
  client.socket.pause();
  const flood = client.evaluate('for (let i = 0; i < 300; i++) console.log(i, "x".repeat(1e5))');
  await sleep(200);
  client.socket.resume();
  await flood;
  const numbers = client.take('Runtime.consoleAPICalled').map(({ args }) => args[0].value);
  assert.deepEqual(numbers, [...Array(300).keys()]);
});

test('a burst of requests is answered in order', async (t) => {
  const { client } = await attach(t, 'var count = 0');
  const padding = ' '.repeat(2000);
  const values = await Promise.all(Array.from({ length: 3000 }, () => client.value(`count++${padding}`)));
  assert.deepEqual(values, [...values.keys()]);
});

test('endless evaluations end by timeout or terminateExecution', async (t) => {
  const { target, client } = await attach(t);
  const other = await target.connect();
  const terminated = { code: -32000, message: 'Execution was terminated' };
  const endless = [
    'for (;;) try { for (;;) {} } catch {} finally { continue; }',
    '/^(a+)+\\1b$/.test("a".repeat(60))',
    '(async () => { for (;;) await 0; })()',
    '(function again() { queueMicrotask(again); for (;;); })()',
  ];
  for (const expression of endless) {
    await assert.rejects(client.evaluate(expression, { timeout: 20 }), terminated);
    for (const terminator of [client, other]) {
      const outcome = assert.rejects(client.evaluate(`console.log('go'); ${expression}`), terminated);
      await client.event('Runtime.consoleAPICalled');
      await terminator.send('Runtime.terminateExecution');
      await outcome;
    }
  }
  await assertHealthy(target);
});

test('strings and doubles cross the wire exactly', async (t) => {
  const { client } = await attach(t);
  const echo = async (functionDeclaration, value) => {
    const params = { functionDeclaration, executionContextId: 1, returnByValue: true };
    return (await client.send('Runtime.callFunctionOn', { ...params, arguments: [{ value }] })).result.value;
  };
  const units = [...Array(0x10000).keys()];
  const everyUnit = units.map((unit) => String.fromCharCode(unit)).join('');
  assert.ok((await echo('(x) => x', everyUnit)) === everyUnit);
  assert.ok(await echo('(x) => x.length == 65536 && x.split("").every((c, i) => c.charCodeAt() == i)', everyUnit));
  const awkward = { 'a\0b': ['\ud800', '\udc00\ud800', '😀', '\\u0000', ''], '\udfff': 1, ['__proto__']: 2 };
  assert.deepEqual(await echo('(x) => x', awkward), awkward);
  assert.equal(await client.value('"\0\ud800".length'), 2);

  let seed = 1;
  const words = Uint32Array.from({ length: 8000 }, () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0));
  const doubles = [0.1 + 0.2, 5e-324, Number.MAX_VALUE, 2 ** 53 - 1, 1e21, ...new Float64Array(words.buffer)];
  assert.deepEqual(await echo('(x) => x', doubles.filter(Number.isFinite)), doubles.filter(Number.isFinite));
});

test('random well-typed Runtime requests crash nothing, under GC stress', async (t) => {
  const { target, client } = await attach(t, '', { flags: ['--gc-stress=50'], discardOutput: true });
  const { domains } = JSON.parse((await request(target, '/json/protocol')).body);
  const methods = domains.find(({ domain }) => domain === 'Runtime').commands;
  let seed = 7;
  const pick = (list) => list[((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) >>> 8) % list.length];
  const ids = ['1'];
  const sources = [
    ...['globalThis', 'new Map([[{}, Symbol()]]).entries()', 'Proxy.revocable({}, {})', 'Promise.reject(1)'],
    ...['function (a) { return [this, a, arguments]; }', 'async () => { await 0; throw new Error("e"); }'],
    ...['(function* () {})()', 'new Float64Array(3)', 'new (class { #a; #b() {} })', 'inspect($_)', '(', ''],
    ...['console.table([[1], { a: 2 }])', 'Object.setPrototypeOf([1], null)', 'keys(Math)', 'null.a', '2n ** 70n'],
  ];
  function sample({ name, type, items, properties = [] }) {
    if (type === 'array') return [sample(items), sample(items)];
    if (type === 'object') return sampleAll(properties);
    if (/objectId$/i.test(name)) return pick(ids.slice(-300));
    if (name === 'expression' || name === 'functionDeclaration') return pick(sources);
    const choices = { boolean: [true, false], integer: [1, 1, 1, 0, -1], number: [0, 1e3] };
    return pick(choices[type] ?? ['console', 'x', '', '1n']);
  }
  function sampleAll(parameters = []) {
    const chosen = parameters.filter(({ optional }) => !optional || pick([true, false, false]));
    return Object.fromEntries(chosen.map((parameter) => [parameter.name, sample(parameter)]));
  }
  const favourites = methods.filter(({ name }) => /^(evaluate|getProperties|callFunctionOn)$/.test(name));
  let served = 0;
  for (let i = 0; i < 1500; i++) {
    const { name, parameters } = pick(pick([methods, favourites]));
    const result = await client.send(`Runtime.${name}`, sampleAll(parameters)).catch((error) => {
      if (!Number.isInteger(error.code)) throw error;
    });
    served += Boolean(result);
    ids.push(...(JSON.stringify(result ?? {}).match(/(?<="objectId":")\d+/g) ?? []).slice(-20));
  }
  assert.ok(served > 500);
  await assertHealthy(target);
});

test('running out of system memory is an error that a script can catch', { skip: isSanitized }, async (t) => {
  const source = `
    function fill(make) { for (let list; ; ) list = [list, make()]; }
    try { fill(() => ({})); } catch (error) { console.log(String(error)); }`;
  const command = ['sh', '-c', 'ulimit -d 100000 && exec "$@"', 'sh', vitro];
  const target = new Target(t, source, { command, inspect: null });
  assert.equal(await target.exit(), 0, target.stderr);
  assert.equal(target.stdout, 'RangeError: Out of memory: the system has refused more\n');
});
