// Stands between a real client and vitro, passing every byte on unchanged and reading along.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { Receiver } from 'ws';
import { checkEvent, checkResult } from '../support/schema.mjs';

/** Requests that clients make in case the target is Node or a browser. */
const FOREIGN = /^(Network|NodeWorker|NodeRuntime|Target)\./;

function readMessages(socket, isFromClient, onMessage) {
  const receiver = new Receiver({ isServer: isFromClient }).on('message', (data) => onMessage(JSON.parse(data)));
  let head = '';
  socket.on('data', (data) => {
    let start = 0;
    while (start < data.length && !head.endsWith('\r\n\r\n')) head += String.fromCharCode(data[start++]);
    // A copy, since the receiver unmasks in place.
    if (/^upgrade: websocket/im.test(head)) receiver.write(Buffer.from(data.subarray(start)));
  });
}

/**
 * Gives the `port` to attach to, and `assertClean`, which fails if vitro has sent anything that the
 * schema forbids, or refused a method or a parameter that the client uses.
 */
export async function tap(target) {
  const faults = [];
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ host: '127.0.0.1', port: target.port, noDelay: true });
    const methods = new Map();
    readMessages(near, true, ({ id, method }) => methods.set(id, method));
    readMessages(far, false, ({ id, method = methods.get(id), params, result, error }) => {
      try {
        if (error) assert.ok(error.code === -32000 || FOREIGN.test(method), `${method}: ${error.message}`);
        else if (result) checkResult(method, result);
        else checkEvent(method, params);
      } catch (fault) {
        faults.push(fault.message);
      }
    });
    for (const [from, to] of [[near, far], [far, near]]) from.on('error', () => to.destroy()).pipe(to);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  target.t.after(() => server.close());
  return { port: server.address().port, assertClean: () => assert.deepEqual(faults, []) };
}
