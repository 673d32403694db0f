// A program may end at any moment of a command that lets it run. That is never the command's fault.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { WebSocketServer } from 'ws';
import { debug, ex, start } from './cli/support.mjs';
import { makeFolder } from './support/target.mjs';

const MAP = { version: 3, sources: ['late.ts'], sourcesContent: ['late();'], mappings: 'AAAA' };
const script = (scriptId, url, more) => ['Debugger.scriptParsed', { scriptId, url, ...more }];
const location = { scriptId: '1', lineNumber: 0, columnNumber: 0 };
const PAUSE = ['Debugger.paused', { reason: 'other', callFrames: [{ callFrameId: '0', location, scopeChain: [] }] }];

/** A target that is paused, loads a script once it runs, and ends instead of answering request `last`. */
async function endingTarget(t, last) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  t.after(() => server.close());
  await once(server, 'listening');
  server.on('connection', (socket) => {
    const emit = (method, params = {}) => socket.send(JSON.stringify({ method, params }));
    const end = () => emit('Runtime.executionContextDestroyed', { executionContextId: 1 });
    let sinceMotion = -Infinity;
    socket.on('message', (text) => {
      const { id, method } = JSON.parse(text);
      const isMotion = /resume|step/.test(method);
      if (isMotion) sinceMotion = Math.max(sinceMotion, 0);
      if (sinceMotion++ >= last) return end();
      socket.send(JSON.stringify({ id, result: { breakpointId: `${id}`, locations: [location] } }));
      if (method === 'Runtime.enable') emit('Runtime.executionContextCreated', { context: { id: 1 } });
      if (method === 'Debugger.enable') [script('1', 'main.js'), PAUSE].forEach((event) => emit(...event));
      if (isMotion) emit(...script(`late${id}`, 'late.js', { sourceMapURL: `data:application/json,${JSON.stringify(MAP)}` }));
    });
  });
  return `ws://127.0.0.1:${server.address().port}/id`;
}

for (const command of ['continue', 'next', 'finish'])
  for (const last of [0, 1])
    test(`${command} succeeds if the program ends at its request ${last}`, async (t) => {
      const args = ['attach', await endingTarget(t, last), '--batch', ...ex('break late.ts:1', command, 'expect exit 0')];
      const { status, stderr } = await debug(t, args);
      assert.deepEqual([status, stderr], [0, '']);
    });

for (const command of ['continue', 'pause', 'next', 'detach'])
  test(`${command} claims an end that came in the background, once`, async (t) => {
    const session = start(t, ['run', 'a.js'], { cwd: makeFolder(t, { 'a.js': '0;' }) });
    session.write('continue &\n');
    await session.expect(/exited normally/);
    const { stderr } = await session.finish(`${command}\n${command}\n`);
    assert.equal(stderr, '<stdin>:3: The program has exited\n');
  });
