// process.on and its kin. The one event that vitro has is 'exit', so no other listener is kept, and a
// warning is only printed.
// `host` is the process, and the result is the function that tells the listeners.
const listeners = [];

function on(event, listener) {
  if (typeof listener !== 'function') throw new TypeError('The listener must be a function');
  if (event === 'exit') listeners[listeners.length] = listener;
  return host;
}

function off(event, listener) {
  let i = event === 'exit' ? listeners.length - 1 : -1;
  while (i >= 0 && listeners[i] !== listener) i--;
  if (i >= 0) listeners[i] = undefined;
  return host;
}

host.emitWarning = function emitWarning(warning, options) {
  const type = (typeof options === 'string' ? options : options?.type) ?? 'Warning';
  globalThis.console.error('%s', warning instanceof Error ? `${warning}` : `${type}: ${warning}`);
};
host.on = host.once = on;
host.off = host.removeListener = off;

return (code) => {
  for (let i = 0, count = listeners.length; i < count; i++) if (listeners[i]) $call(listeners[i], host, code);
};
