// Plain sockets to a launched target, for requests that a well-behaved client would not make.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect } from 'node:net';
import { bounded } from './client.mjs';

export const UPGRADE = {
  Connection: 'Upgrade',
  Upgrade: 'websocket',
  'Sec-WebSocket-Version': '13',
  'Sec-WebSocket-Key': Buffer.alloc(16).toString('base64'),
};

export async function openSocket(target) {
  const socket = connect({ host: '127.0.0.1', port: target.port, noDelay: true });
  socket.on('error', () => {});
  target.t.after(() => socket.destroy());
  await bounded(once(socket, 'connect'), 'a connection');
  return socket;
}

/** A header whose value is undefined is left out. */
export function requestText(path, headers = {}, method = 'GET') {
  const lines = Object.entries({ Host: 'localhost', ...headers })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}: ${value}\r\n`);
  return `${method} ${path} HTTP/1.1\r\n${lines.join('')}\r\n`;
}

/** What arrives, as Latin-1, until it matches `pattern` or the socket closes. */
export function readUntil(socket, pattern) {
  let text = '';
  const read = new Promise((resolve) => {
    socket.on('data', (data) => pattern?.test((text += data.toString('latin1'))) && resolve(text));
    socket.on('close', () => resolve(text));
  });
  return bounded(read, pattern);
}

/** `status` is NaN if the server hung up without an answer. */
export async function request(target, path, headers, method) {
  const socket = await openSocket(target);
  socket.write(requestText(path, headers, method));
  const text = await readUntil(socket, /^HTTP\/1.1 101/);
  socket.destroy();
  return { status: Number(text.split(' ')[1]), body: text.slice(text.indexOf('\r\n\r\n') + 4) };
}

export const upgrade = (target, headers, path = new URL(target.url).pathname) =>
  request(target, path, { ...UPGRADE, ...headers });

/** The program still runs its timers, and a new client can attach. */
export async function assertHealthy(target, options) {
  const client = await target.connect(options);
  const timer = 'new Promise((resolve) => setTimeout(resolve, 0, 42))';
  assert.equal(await client.value(timer, { awaitPromise: true }), 42);
  await client.close();
}
