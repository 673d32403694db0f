// process.on and its kin. The one event that vitro has is 'exit', so no other listener is kept.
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

host.on = host.once = on;
host.off = host.removeListener = off;

return (code) => {
  for (let i = 0, count = listeners.length; i < count; i++) if (listeners[i]) $call(listeners[i], host, code);
};
