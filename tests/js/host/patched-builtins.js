// The web's globals work after a script has broken the standard library, even before their first use.
const { defineProperty, getOwnPropertyDescriptor, ownKeys } = Reflect;
const holders = [Object, Reflect, Math, Number, Symbol, ArrayBuffer, Function.prototype, String.prototype];
holders.push(Array.prototype, Map.prototype, WeakRef.prototype, Object.prototype, Object.getPrototypeOf([].values()));
const methods = holders.flatMap((holder) =>
  ownKeys(holder)
    .map((key) => ({ holder, key, descriptor: getOwnPropertyDescriptor(holder, key) }))
    .filter(({ descriptor }) => descriptor.configurable && typeof descriptor.value === 'function'),
);

function useEverything() {
  const url = new URL('http://h/?b=1&a=2');
  url.searchParams.append('c', '3');
  url.searchParams.sort();
  const controller = new AbortController();
  let heard = '';
  controller.signal.addEventListener('abort', (event) => (heard = event.target.reason.name));
  controller.abort();
  performance.mark('m', { detail: {} });
  new MessageChannel().port1.postMessage(1);
  const random = crypto.getRandomValues(new Uint8Array(1));
  return `${url.search} ${heard} ${performance.getEntries().length} ${random.length}`;
}

for (let i = 0; i < methods.length; i++) methods[i].holder[methods[i].key] = null;
Object.prototype.get = Object.prototype.value = 'polluted';
let result;
try {
  result = useEverything();
} finally {
  delete Object.prototype.get;
  delete Object.prototype.value;
  for (let i = 0; i < methods.length; i++) defineProperty(methods[i].holder, methods[i].key, methods[i].descriptor);
}
assertSame(result, '?a=2&b=1&c=3 AbortError 1 1');
