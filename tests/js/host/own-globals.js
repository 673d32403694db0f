// A script may use these names for its own things, in each way that declares a global.
var self = { mine: true };
var crypto = 'cipher';
const URL = 'https://example.com';
let performance = 1;
class Event {}
function MessageChannel() {}
DOMException = null;

assertEqual([self, crypto, URL, performance, new Event(), new MessageChannel()], [{ mine: true }, 'cipher', URL, 1, {}, {}]);

// The other globals do not depend on those.
const controller = new AbortController();
let heard;
controller.signal.onabort = (event) => (heard = event.type);
controller.abort();
assertEqual([heard, controller.signal.reason.code], ['abort', 20]);
assertSame(assertThrows(() => atob('*')).code, 5);
assertSame(new globalThis.URL('x:y').protocol, 'x:');

assertEqual(
  { ...Object.getOwnPropertyDescriptor(globalThis, 'URLSearchParams'), value: 0 },
  { value: 0, writable: true, enumerable: false, configurable: true },
);
