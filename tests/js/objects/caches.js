// After any change to an object or its prototypes, a hot site does what a reflective access does.
// Skip: gc-stress
const WARM_UP = 30;

// Each call compiles new sites, so that one case's feedback does not hide another's.
const makeSites = () =>
  new Function(`'use strict'; return {
    load: (o) => o.x,
    keyed: (o, key) => o[key],
    has: (o) => 'x' in o,
    store(o, value) { o.x = value; },
  }`)();

const define = (descriptor) => (object) => Object.defineProperty(object, 'x', { configurable: true, ...descriptor });
const accessor = (tag) => define({ get() { return `${tag} ${this.saved}`; }, set(value) { this.saved = tag + value; } });

const starts = {
  absent: () => {},
  data: (object) => (object.x = 'first'),
  accessor: accessor('first'),
};

const changes = {
  assign: define({ value: 'second', writable: true }),
  delete: (object) => delete object.x,
  accessor: accessor('second'),
  getterOnly: define({ get: () => 'getter', set: undefined }),
  readOnly: define({ value: 'fixed', writable: false }),
  freeze: Object.freeze,
  preventExtensions: Object.preventExtensions,
  newPrototype: (object) => Object.setPrototypeOf(object, accessor('adopted')({})),
  noPrototype: (object) => Object.setPrototypeOf(object, null),
  proxyPrototype: (object) => Object.setPrototypeOf(object, new Proxy({}, { get: () => 'trap', has: () => true, set: () => false })),
  reorder(object) {
    delete object.before;
    object.after = 'after';
  },
};

/** A receiver and its two prototypes, with `x` started at one of the three. */
function makeChain(start, level) {
  const top = { before: 0 };
  const middle = { __proto__: top, before: 1 };
  const makeReceiver = () => {
    const receiver = { __proto__: middle, before: 2 };
    if (level === 0) start(receiver);
    return receiver;
  };
  if (level > 0) start(level === 1 ? middle : top);
  return { makeReceiver, objects: [makeReceiver(), middle, top] };
}

function attempt(action) {
  try {
    action();
    return true;
  } catch (error) {
    if (error instanceof TypeError) return false;
    throw error;
  }
}

function check(start, startLevel, change, changeLevel, name) {
  const sites = makeSites();
  const [hot, cold] = [makeChain(start, startLevel), makeChain(start, startLevel)];
  const [receiver, twin] = [hot.objects[0], cold.objects[0]];
  for (let i = 0; i < WARM_UP; i++) {
    sites.load(receiver);
    sites.keyed(receiver, 'x');
    sites.has(receiver);
    sites.store(hot.makeReceiver(), i);
  }
  change(hot.objects[changeLevel]);
  change(cold.objects[changeLevel]);
  for (const value of ['once', 'twice']) {
    assertSame(sites.load(receiver), Reflect.get(twin, 'x'), name);
    assertSame(sites.keyed(receiver, 'x'), Reflect.get(twin, 'x'), name);
    assertSame(sites.has(receiver), Reflect.has(twin, 'x'), name);
    assertSame(attempt(() => sites.store(receiver, value)), Reflect.set(twin, 'x', value), name);
    assertEqual(Object.keys(receiver), Object.keys(twin), name);
  }
}

for (const [startName, start] of Object.entries(starts))
  for (const [changeName, change] of Object.entries(changes))
    for (let startLevel = 0; startLevel < (startName === 'absent' ? 1 : 3); startLevel++)
      for (let level = 0; level < 3; level++)
        check(start, startLevel, change, level, `${startName} at ${startLevel}, then ${changeName} at ${level}`);
