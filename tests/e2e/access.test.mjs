// Who gets in: addresses, discovery, the id, Host and Origin, TLS, Unix sockets and SIGUSR1.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { get } from 'node:http';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import test from 'node:test';
import { Client } from './support/client.mjs';
import { UPGRADE, assertHealthy, openSocket, readUntil, request, requestText, upgrade } from './support/http.mjs';
import { IDLE, Target, isSanitized, launch, makeFolder, vitro } from './support/target.mjs';

const idOf = (target) => target.url.split('/').pop();

/** A script for `node -e` that prints the status and body of a GET. */
const fetchScript = (url) =>
  `fetch('${url}').then(async (reply) => console.log(reply.status, await reply.text()))`;

async function assertFailsToStart(t, options, message) {
  const target = new Target(t, IDLE, options);
  assert.notEqual(await target.exit(), 0);
  assert.match(target.stderr, message);
}

test('listens on loopback alone, with a new 128-bit id each time', async (t) => {
  const [first, second] = [await launch(t, IDLE), await launch(t, IDLE)];
  assert.match(first.url, /^ws:\/\/127\.0\.0\.1:\d+\/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/);
  assert.notEqual(idOf(first), idOf(second));
  const port = first.port.toString(16).toUpperCase().padStart(4, '0');
  const listener = new RegExp(`(\\w+):${port} 0+:0000 0A`);
  assert.equal(listener.exec(readFileSync('/proc/net/tcp', 'utf8'))[1], '0100007F');
});

const hasIpv6 = Object.values(networkInterfaces()).flat().some(({ address }) => address === '::1');
test('listens on IPv6 loopback', { skip: !hasIpv6 }, async (t) => {
  const target = await launch(t, IDLE, { inspect: '--inspect=[::1]:0' });
  const [entry] = await (await fetch(`http://[::1]:${target.port}/json`)).json();
  assert.equal(entry.webSocketDebuggerUrl, target.url);
  await assertHealthy(target);
});

test('discovery describes the target, the version and the protocol', async (t) => {
  const target = await launch(t, IDLE, { name: 'a "b" é.js' });
  const get = async (path) => (await fetch(`http://127.0.0.1:${target.port}${path}`)).json();
  const [entry, ...others] = await get('/json/list');
  assert.deepEqual(others, []);
  assert.deepEqual(await get('/json?x=1'), [entry]);
  assert.equal(entry.webSocketDebuggerUrl, target.url);
  assert.equal(entry.url, target.scriptUrl);
  assert.equal(entry.type, 'node');
  assert.ok(entry.title.endsWith('a "b" é.js'));
  assert.ok(entry.devtoolsFrontendUrl.endsWith(`ws=${target.url.slice('ws://'.length)}`));
  assert.match((await get('/json/version')).Browser, /^vitro\/v\d/);
  assert.ok((await get('/json/protocol')).domains.some(({ domain }) => domain === 'Runtime'));
  assert.ok((await request(target, '/json/list')).body.includes(target.url), 'Host without a port');
  assert.equal((await request(target, '/other')).status, 404);
  assert.equal((await request(target, '/json', { 'Content-Length': 0 }, 'POST')).status, 405);
});

test('a wrong id is refused', async (t) => {
  const target = await launch(t, IDLE);
  const id = idOf(target);
  for (const wrong of ['', id.slice(0, -1), `${id}0`, `${id.slice(0, -1)}x`, id.repeat(30)])
    assert.equal((await upgrade(target, {}, `/${wrong}`)).status, 404, wrong);
  assert.equal((await upgrade(target, { Upgrade: 'h2c' })).status, 400);
  await assertHealthy(target);
});

async function assertHeader(target, name, accepted, refused) {
  for (const value of [...accepted, ...refused]) {
    const statuses = [
      (await request(target, '/json/list', { [name]: value })).status,
      (await upgrade(target, { [name]: value })).status,
    ];
    assert.deepEqual(statuses, accepted.includes(value) ? [200, 101] : [403, 403], value);
  }
  await assertHealthy(target);
}

test('Host must be localhost, an IP literal or allowed', async (t) => {
  const target = await launch(t, IDLE, { flags: ['--inspect-allow-host=a.test, b.test'] });
  await assertHeader(
    target,
    'Host',
    ['localhost', 'LOCALHOST:9', '127.0.0.1:9', '192.0.2.1', '[::1]:9', 'a.test:1', 'b.test'],
    [
      ...[undefined, 'c.test', 'xa.test', 'localhost.c.test', '127.0.0.1.c.test', 'localhost:9x'],
      ...['127.1', '0177.0.0.1', '0x7f.0.0.1', '1.1.1.256', '::1', '[localhost]', '[::1]x'],
      ...['localhost:70000', `localhost:${'0'.repeat(900)}`, 'localhost\r\nHost: c.test'],
    ],
  );
});

test('Origin must be absent, DevTools, loopback or allowed', async (t) => {
  const target = await launch(t, IDLE, { flags: ['--inspect-allow-origin=https://a.test'] });
  await assertHeader(
    target,
    'Origin',
    ['devtools://devtools', 'http://localhost:3', 'https://127.0.0.1', 'http://[::1]:3', 'https://a.test'],
    [
      ...['null', 'file://', 'https://c.test', 'http://a.test', 'https://a.test.c.test'],
      ...['http://localhost.c.test', 'http://localhost@c.test', 'http://192.0.2.1'],
      ...['devtools://devtools.c.test', `http://${'c'.repeat(2000)}.test`],
    ],
  );
});

test('large cookies pass, and headers over the limit do not', async (t) => {
  const target = await launch(t, IDLE);
  assert.equal((await upgrade(target, { Cookie: 'a'.repeat(20_000) })).status, 101);
  const { status } = await upgrade(target, { Cookie: 'a'.repeat(40_000), Origin: 'https://c.test' });
  assert.notEqual(status, 101);
  await assertHealthy(target);
});

test("another user's discovery is refused", { skip: process.getuid() !== 0 }, async (t) => {
  const target = await launch(t, IDLE);
  const script = fetchScript(`http://127.0.0.1:${target.port}/json/list`);
  const output = execFileSync(process.execPath, ['-e', script], { uid: 4321, cwd: '/' });
  assert.match(String(output), /^403 /);
  assert.ok(!output.includes(idOf(target)));
  await assertHealthy(target);
});

const isolates = (...options) => process.getuid() === 0 && spawnSync('unshare', [...options, 'true']).status === 0;

// With no ids mapped, the program and everybody else have the same one.
test('the overflow uid is not trusted', { skip: !isolates('--user') }, async (t) => {
  const command = ['unshare', '--user', vitro];
  const target = await launch(t, IDLE, { command });
  const script = fetchScript(`http://127.0.0.1:${target.port}/json/list`);
  assert.match(String(execFileSync(process.execPath, ['-e', script], { uid: 4321, cwd: '/' })), /^403 /);
  await assertHealthy(target);

  const path = join(makeFolder(t), 'socket');
  await launch(t, IDLE, { command, inspect: `--inspect=unix:${path}` });
  const [reply] = await once(get({ socketPath: path, path: '/json/list' }), 'response');
  assert.equal(reply.resume().statusCode, 403);
});

// The sanitizers themselves need /proc.
test('with no /proc, programs run and discovery knows its user', { skip: isSanitized || !isolates('--mount') }, async (t) => {
  const command = ['unshare', '--mount', 'sh', '-c', 'mount -t tmpfs none /proc && exec "$@"', 'sh', vitro];
  const source = `try { (function deeper() { [0].sort.call([1, 2], deeper); })(); } catch (error) { console.log(error.name); }`;
  const target = await launch(t, source + IDLE, { command });
  await target.output(/RangeError/);
  assert.ok((await request(target, '/json/list')).body.includes(idOf(target)));
  const script = fetchScript(`http://127.0.0.1:${target.port}/json/list`);
  assert.match(String(execFileSync(process.execPath, ['-e', script], { uid: 4321, cwd: '/' })), /^403 /);
});

test('no plug-in is loaded from the working folder', async (t) => {
  const plugin = readFileSync(process.env.VITRO_PLANTED_PLUGIN);
  const files = { 'libwebsockets-evlib_uv.so': plugin, 'notes-evlib_uv.txt': plugin };
  const target = await launch(t, IDLE, { files });
  await assertHealthy(target);
  const command = ['attach', target.url, '--batch', '-ex', 'print 6 * 7'];
  const client = spawnSync(`${vitro}-dbg`, command, { cwd: target.folder, encoding: 'utf8' });
  assert.match(client.stdout, /42/);
  assert.doesNotMatch(target.stderr + client.stderr, /planted/);
  assert.equal(readlinkSync(`/proc/${target.process.pid}/cwd`), target.folder);
});

test('a faulty handshake is told what is wrong', async (t) => {
  const target = await launch(t, IDLE);
  for (const [name, value, reason] of [
    ['Sec-WebSocket-Protocol', 'chat', /no subprotocol/],
    ['Sec-WebSocket-Protocol', 'DevTools, x', /no subprotocol/],
    ['Sec-WebSocket-Protocol', 'x'.repeat(300), /no subprotocol/],
    ['Sec-WebSocket-Version', '8', /must be 13/],
    ['Sec-WebSocket-Key', undefined, /16 bytes/],
    ['Sec-WebSocket-Key', 'x'.repeat(200), /16 bytes/],
    ['Connection', 'keep-alive', /must list Upgrade/],
  ]) {
    const { status, body } = await upgrade(target, { [name]: value });
    assert.equal(status, 400, `${name}: ${value}`);
    assert.match(body, reason);
  }
  const accepted = { 'Sec-WebSocket-Protocol': 'chat, devtools', Connection: 'keep-alive, upgrade' };
  assert.equal((await upgrade(target, accepted)).status, 101);
});

test('an unmasked frame closes the connection, and is not served', async (t) => {
  const target = await launch(t, IDLE);
  const frame = (expression, size, key) => {
    const text = JSON.stringify({ id: 1, method: 'Runtime.evaluate', params: { expression } }).padEnd(size);
    const head = Buffer.of(0x81, ...(size < 126 ? [size] : size < 65536 ? [126, size >> 8, size] : [127, 0, 0, 0, 0, 0, size >> 16, size >> 8, size]));
    if (key) head[1] |= 0x80;
    return Buffer.concat([head, Buffer.from(key ?? []), Buffer.from(text).map((byte, i) => byte ^ (key?.[i % 4] ?? 0))]);
  };
  for (const size of [100, 1000, 100_000])
    for (const isFirst of [true, false]) {
      const socket = await openSocket(target);
      socket.write(requestText(`/${idOf(target)}`, UPGRADE));
      await readUntil(socket, /\r\n\r\n/);
      for (const key of isFirst ? [] : [[0, 0, 0, 0], [1, 2, 0x81, 100]]) {
        socket.write(frame('6 * 7', 100, key));
        assert.match(await readUntil(socket, /"id":1/), /42/);
      }
      socket.write(frame('served = true', size));
      assert.match(await readUntil(socket, /frames/), /^\x88.\x03\xeaA client must mask/s);
    }
  assert.equal(await (await target.connect()).value('typeof served'), 'undefined');
});

const canUnshare = spawnSync('unshare', ['-rn', 'ip', 'link', 'set', 'lo', 'up']).status === 0;
test('beyond loopback, discovery withholds the id', { skip: !canUnshare }, async (t) => {
  const setUp = 'ip link set lo up && ip address add 192.0.2.1/32 dev lo && exec "$@"';
  const target = await launch(t, IDLE, {
    command: ['unshare', '-rn', 'sh', '-c', setUp, 'sh', vitro],
    inspect: '--inspect=0.0.0.0:0',
  });
  await target.output(/not encrypted/, 'stderr');
  const enter = ['-t', `${target.process.pid}`, '-U', '-n', '--preserve-credentials', process.execPath];
  const get = (host) =>
    String(execFileSync('nsenter', [...enter, '-e', fetchScript(`http://${host}:${target.port}/json`)]));
  assert.match(get('192.0.2.1'), /^403 /);
  assert.ok(get('127.0.0.1').includes(idOf(target)));
});

test('the id can come from the environment or a file', async (t) => {
  const id = 'a-chosen_id-0123456789';
  assert.equal(idOf(await launch(t, IDLE, { env: { VITRO_INSPECT_ID: id } })), id);
  const flags = ['--inspect-id-file=the id'];
  const target = await launch(t, IDLE, { flags, files: { 'the id': `\ufeff${id}\r\n` } });
  assert.equal(idOf(target), id);
  await assertHealthy(target);
  await assertFailsToStart(t, { flags }, /cannot read the inspector id from 'the id'/);
  await assertFailsToStart(t, { env: { VITRO_INSPECT_ID: 'short' } }, /16 to 128/);
});

test('a port in use and a bad address each say so', async (t) => {
  const { port } = await launch(t, IDLE);
  await assertFailsToStart(t, { inspect: `--inspect=${port}` }, /127.0.0.1:\d+: address already in use/);
  for (const address of ['70000', '127.0.0.1:x', '[::1'])
    await assertFailsToStart(t, { inspect: `--inspect=${address}` }, /from 0 to 65535/);
});

test('TLS', async (t) => {
  const folder = makeFolder(t);
  const [certificate, key] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  const subject = '-subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  const command = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes ${subject}`;
  execFileSync('openssl', [...command.split(' '), '-out', certificate, '-keyout', key], { stdio: 'pipe' });
  const flags = [`--inspect-cert=${certificate}`, `--inspect-key=${key}`];
  const target = await launch(t, IDLE, { flags });
  assert.match(target.url, /^wss:/);
  await assert.rejects(Client.connect(target.url.replace('wss', 'ws')));
  const ca = readFileSync(certificate);
  const client = await target.connect({ ca });
  const text = 'x'.repeat(3e6);
  assert.ok((await client.value(`'${text}'`)) === text);
  await assertHealthy(target, { ca });
  await assertFailsToStart(t, { flags: [flags[0]] }, /both a certificate and its key/);
  await assertFailsToStart(t, { flags: [flags[0], `--inspect-key=${certificate}`] }, /not a PEM/);
});

test('a Unix socket is private, and replaces only a dead socket', async (t) => {
  const folder = makeFolder(t, { file: 'kept' });
  const path = join(folder, 'socket');
  const options = { inspect: `--inspect=unix:${path}` };
  const first = await launch(t, IDLE, options);
  assert.equal(statSync(path).mode & 0o777, 0o600);
  await assertFailsToStart(t, options, /already there/);
  await assertHealthy(first);
  first.process.kill('SIGKILL');
  await first.exit();
  assert.equal(await (await launch(t, '', options)).exit(), 0);
  assert.ok(!existsSync(path));
  await assertFailsToStart(t, { inspect: `--inspect=unix:${folder}/file` }, /already there/);
  assert.equal(readFileSync(join(folder, 'file'), 'utf8'), 'kept');
});

for (const [state, source] of [['idle', IDLE], ['busy', 'for (;;) {}']])
  test(`SIGUSR1 opens the inspector of a program that is ${state}`, async (t) => {
    const options = { inspect: null, flags: ['--inspect-port=0'] };
    const target = new Target(t, `var answer = 42; console.error('up'); ${source}`, options);
    await target.output(/up/, 'stderr');
    target.process.kill('SIGUSR1');
    await target.listening();
    target.process.kill('SIGUSR1');
    assert.equal(await (await target.connect()).value('answer'), 42);
  });
