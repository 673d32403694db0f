const next = (port, type = 'message') => new Promise((resolve) => port.addEventListener(type, resolve, { once: true }));
const refused = (action) => assertSame(assertThrows(action, DOMException).name, 'DataCloneError');

asyncTest(async () => {
  // Messages are copies, wait for a listener, and each has a turn with its jobs.
  const { port1, port2 } = new MessageChannel();
  const sent = { list: [1] };
  port1.postMessage(sent);
  sent.list.push(2);
  port1.postMessage('second');
  port1.close();
  port1.postMessage('lost');
  await new Promise(setImmediate);
  const log = [];
  port2.onmessage = ({ data }) => (log.push(data), queueMicrotask(() => log.push('job')));
  await next(port2, 'close');
  assertEqual(log, [{ list: [1] }, 'job', 'second', 'job']);
});

asyncTest(async () => {
  const outer = new MessageChannel();
  const inner = new MessageChannel();
  const buffer = new ArrayBuffer(4);
  inner.port1.postMessage('sent before the move');
  inner.port2.onmessage = () => assert(false, 'the old port hears nothing');

  refused(() => outer.port1.postMessage(inner.port2));
  refused(() => outer.port1.postMessage(1, [outer.port1]));
  refused(() => outer.port1.postMessage(1, [inner.port2, inner.port2]));
  refused(() => outer.port1.postMessage(() => {}, [buffer, inner.port2]));
  assertSame(buffer.byteLength, 4);

  outer.port1.postMessage({ port: inner.port2, buffer }, { transfer: [buffer, inner.port2] });
  assertSame(buffer.detached, true);
  refused(() => outer.port1.postMessage(1, [inner.port2]));
  const event = await next(outer.port2);
  assert(event instanceof MessageEvent && event.isTrusted && Object.isFrozen(event.ports));
  assertEqual([event.ports[0] === event.data.port, event.data.buffer.byteLength], [true, 4]);
  assertSame((await next(event.data.port)).data, 'sent before the move');

  structuredClone(event.data.port, { transfer: [event.data.port] }).postMessage('back');
  assertSame((await next(inner.port1)).data, 'back');
});

assertThrows(() => new MessagePort(), TypeError, 'Illegal constructor');
assertEqual([new MessageEvent('m', { data: 0 }).data, new MessageEvent('m').data], [0, null]);
