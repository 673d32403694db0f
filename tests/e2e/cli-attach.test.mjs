// vitro-dbg attach: addresses, TLS, Unix sockets, and each way that a connection fails.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import tls from 'node:tls';
import { debug, engines, ex, start } from './cli/support.mjs';
import { launch, makeFolder } from './support/target.mjs';

const TICKER = `let ticks = 0;
function tick() {
  ticks++;
  console.log("tick %d", ticks, { odd: ticks % 2 === 1 });
}
setInterval(tick, 20);
`;

const attach = (t, address, args = [], options) => debug(t, ['attach', address, '--batch', ...args], options);

/** Listens on a free loopback port, or on `path`, until the test ends. */
async function serve(t, server, path) {
  server.on('connection', (socket) => t.after(() => socket.destroy()));
  await once(server.listen(path ?? { host: '127.0.0.1', port: 0 }), 'listening');
  t.after(() => server.close());
  return server.address().port;
}

const relayTo = (port) => (client) => {
  const upstream = net.connect(port, '127.0.0.1');
  for (const [from, to] of [[client, upstream], [upstream, client]])
    from.on('error', () => to.destroy()).pipe(to);
};

function certificate(t, names) {
  const folder = makeFolder(t);
  const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test';
  const files = ['-keyout', key, '-out', cert];
  execFileSync('openssl', [...request.split(' '), '-addext', `subjectAltName=${names}`, ...files], { stdio: 'ignore' });
  return { path: cert, keyPath: key, key: readFileSync(key), cert: readFileSync(cert) };
}

function assertRefused({ status, stdout, stderr }, reason) {
  assert.match(stderr, /^vitro-dbg: Cannot connect to .*\n$/);
  assert.match(stderr, reason);
  assert.deepEqual([status, stdout], [3, '']);
}

async function assertAttaches(t, address, args = [], options) {
  const { status, stdout, stderr } = await attach(t, address, [...args, ...ex('print 6 * 7')], options);
  assert.deepEqual([status, stderr], [0, '']);
  assert.match(stdout, /^42$/m);
}

for (const [engine, { command }] of Object.entries(engines))
  describe(`on ${engine}`, () => {
    // Node can crash if a client comes while it starts, or as another leaves. So each session has
    // a target of its own, which is already running.
    async function ticker(t, source = TICKER) {
      const target = await launch(t, source, { command });
      await target.output(/tick/);
      return target;
    }

    test('every form of address', async (t) => {
      for (const form of ['URL', 'PORT', '127.0.0.1:PORT', 'localhost:PORT', 'http://127.0.0.1:PORT/']) {
        const { url, port } = await ticker(t);
        await assertAttaches(t, form.replace('PORT', port).replace('URL', url));
      }
    });

    test('it shows console output, and the program runs on without its breakpoints', async (t) => {
      const target = await ticker(t);
      const commands = ex('break main.js:3', 'continue', 'continue', 'print ticks');
      const { status, stdout } = await attach(t, target.url, commands);
      assert.match(stdout, /^tick \d+ \{ odd: (true|false) \}\nBreakpoint 1, tick at .*main.js:3$/m);
      assert.equal(status, 0);
      await target.output(new RegExp(`tick ${Number(/(\d+)\n$/.exec(stdout)[1]) + 2}`));
    });

    test('a logpoint leaves no trace in the program or its output', async (t) => {
      const traces = 'Object.getOwnPropertyNames(globalThis).filter((name) => name.includes("dbg")).length';
      const target = await ticker(t, `${TICKER}setInterval(() => ticks > 1e6 && console.log("traces", ${traces}), 20);`);
      const commands = ex('logpoint main.js:3 "seen", [ticks > -1]', 'break main.js:4', 'continue', 'continue', 'set ticks = 1e6');
      assert.match((await attach(t, target.url, commands)).stdout, /^seen \[true\]$/m);
      await target.output(/^traces \S*0/m);
      assert.doesNotMatch(target.stdout, /seen/);
    });

    test('a command that needs a frame pauses a busy program', async (t) => {
      const target = await launch(t, 'function spin() {\n  for (;;);\n}\nconsole.log("in");\nspin();', { command });
      await target.output(/in/);
      assert.match((await attach(t, target.url, ex('backtrace'))).stdout, /^#0 {2}spin at .*main.js:2$/m);
    });

    test('a waiting program starts paused, and its error is status 1', async (t) => {
      const target = await launch(t, 'let x = 1;\nthrow new Error("bad");', { command, inspect: '--inspect-brk=0' });
      const { status, stdout, stderr } = await attach(t, target.url, ex('expect stop at main.js:1', 'continue'));
      assert.match(stdout, /exited with code 1/);
      assert.match(stderr, /^Uncaught Error: bad/);
      assert.deepEqual([status, await target.exit()], [1, 1]);
    });

    test('a target that dies is status 3', async (t) => {
      const target = await ticker(t);
      const session = start(t, ['attach', target.url, '--batch', ...ex('echo go', 'continue')]);
      await session.expect(/^go/m);
      target.process.kill('SIGKILL');
      const { status, stderr } = await session.finish();
      assert.deepEqual([status, stderr], [3, '-ex:2: Lost the connection: the target closed it\n']);
    });

    test('a wrong id is refused', async (t) => {
      const { port } = await ticker(t);
      assertRefused(await attach(t, `ws://127.0.0.1:${port}/wrong`), /HTTP 4\d\d/);
    });

    test('$http_proxy is not used', async (t) => {
      const { url } = await ticker(t);
      const proxy = await serve(t, net.createServer((socket) => socket.destroy()));
      await assertAttaches(t, url, [], { env: { http_proxy: `127.0.0.1:${proxy}` } });
    });

    test('a Unix socket', async (t) => {
      for (const knowsId of [false, true]) {
        const { url, port } = await ticker(t);
        const path = join(makeFolder(t), 'é debug.sock');
        await serve(t, net.createServer(relayTo(port)), path);
        await assertAttaches(t, knowsId ? `ws+unix://${path}:${new URL(url).pathname}` : `unix:${path}`);
      }
    });

    test('TLS needs a trusted certificate for that host', async (t) => {
      const { url, port } = await ticker(t);
      const [right, other] = [certificate(t, 'IP:127.0.0.1'), certificate(t, 'DNS:other.invalid')];
      const front = async ({ key, cert }, to = port) => `wss://127.0.0.1:${await serve(t, tls.createServer({ key, cert }, relayTo(to)))}`;
      const address = await front(right);
      await assertAttaches(t, address + new URL(url).pathname, ['--ca-file', right.path]);
      await assertAttaches(t, await front(right, (await ticker(t)).port), ['--ca-file', right.path]);
      assertRefused(await attach(t, address), /cert/);
      assertRefused(await attach(t, address, ['--ca-file', other.path]), /cert/);
      assertRefused(await attach(t, await front(other), ['--ca-file', other.path]), /cert/);
    });
  });

test('a variable with no value says why', async (t) => {
  const source = `function make() {
  const secret = 1;
  return function tick() {
    debugger;
    const later = 2;
  };
}
setInterval(make(), 20);
console.log("made");`;
  const target = await launch(t, source);
  await target.output(/made/);
  const { stdout } = await attach(t, target.url, ex('break main.js:4', 'continue', 'info scopes'));
  assert.match(stdout, /^ {2}later = <uninitialized>\n[^]*^ {2}secret = <not retained>$/m);
});

test("vitro's own Unix socket", async (t) => {
  const path = join(makeFolder(t), 'é debug.sock');
  const { url } = await launch(t, TICKER, { inspect: `--inspect=unix:${path}` });
  await assertAttaches(t, `unix:${path}`);
  await assertAttaches(t, url);
});

test("vitro's own TLS", async (t) => {
  const { path, keyPath } = certificate(t, 'IP:127.0.0.1');
  const { url, port } = await launch(t, TICKER, { flags: [`--inspect-cert=${path}`, `--inspect-key=${keyPath}`] });
  await assertAttaches(t, url, ['--ca-file', path]);
  await assertAttaches(t, `wss://127.0.0.1:${port}`, ['--ca-file', path]);
  assertRefused(await attach(t, url), /cert/);
});

test('a closed port', async (t) => {
  const server = net.createServer();
  const port = await serve(t, server);
  await once(server.close(), 'close');
  assertRefused(await attach(t, `127.0.0.1:${port}`), /refused/);
  assertRefused(await attach(t, `ws://127.0.0.1:${port}/id`), /refused/);
});

test('a missing socket', async (t) => {
  assertRefused(await attach(t, `unix:${makeFolder(t)}/absent`), /No such file/);
});

test('a server that never answers', async (t) => {
  const port = await serve(t, net.createServer());
  assertRefused(await attach(t, `${port}`, ['--timeout', '0.2']), /timed out/);
});

for (const [status, body, reason] of [
  [200, '<html>', /not a JavaScript inspector/],
  [200, '[{"type":"node"}]', /withholds its id/],
  [404, '', /HTTP 404/],
])
  test(`a web server that answers ${status} ${body}`, async (t) => {
    const port = await serve(t, http.createServer((_, response) => response.writeHead(status).end(body)));
    assertRefused(await attach(t, `${port}`), reason);
  });

const hasIpv6 = await new Promise((resolve) => {
  const server = net.createServer().on('error', () => resolve(false));
  server.listen({ host: '::1', port: 0 }, () => server.close(() => resolve(true)));
});

test('localhost is tried at each of its addresses', { skip: !hasIpv6 }, async (t) => {
  for (const host of ['127.0.0.1', '[::1]']) {
    const { url } = await launch(t, TICKER, { inspect: `--inspect=${host}:0` });
    await assertAttaches(t, `localhost:${new URL(url).port}`);
    await assertAttaches(t, url.replace(host, 'localhost'));
  }
});

test('a certificate for an IPv6 address is checked against it', { skip: !hasIpv6 }, async (t) => {
  const listen = ({ path, keyPath }) =>
    launch(t, TICKER, { inspect: '--inspect=[::1]:0', flags: [`--inspect-cert=${path}`, `--inspect-key=${keyPath}`] });
  const [right, other] = [certificate(t, 'IP:::1'), certificate(t, 'IP:::2')];
  const { url } = await listen(right);
  await assertAttaches(t, url, ['--ca-file', right.path]);
  assertRefused(await attach(t, url, ['--ca-file', other.path]), /cert/);
  assertRefused(await attach(t, (await listen(other)).url, ['--ca-file', other.path]), /cert/);
});

test('attach after detach brings the breakpoints along', async (t) => {
  const [first, second] = [await launch(t, TICKER), await launch(t, `globalThis.isSecond = true; ${TICKER}`)];
  const stop = ['continue', 'expect stop at tick'];
  const commands = ex('break tick', ...stop, 'detach', 'attach', ...stop, 'detach', `attach ${second.url}`, 'break tick', ...stop, 'expect isSecond');
  await Promise.all([first.output(/tick/), second.output(/tick/)]);
  const { status, stderr } = await attach(t, first.url, commands);
  assert.deepEqual([status, stderr], [0, '']);
});
