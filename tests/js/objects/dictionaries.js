// Random additions and deletions agree with a Map, in content and in order.
const random = seededRandom(7);
const pick = (list) => list[Math.floor(random() * list.length)];

function ownKeys(model) {
  const keys = [...model.keys()];
  const isIndex = (key) => typeof key === 'string' && /^\d+$/.test(key);
  return [
    ...keys.filter(isIndex).sort((a, b) => a - b),
    ...keys.filter((key) => typeof key === 'string' && !isIndex(key)),
    ...keys.filter((key) => typeof key === 'symbol'),
  ];
}

for (const size of [3, 12, 200]) {
  const keys = Array.from({ length: size }, (_, i) => [`k${i}`, `ключ${i}`, `${i * i * i}`, Symbol(i)][i % 4]);
  const [object, model] = [{}, new Map()];
  const heir = Object.create(object);
  for (let step = 1; step <= 900; step++) {
    const key = pick(keys);
    // Phases of growth and of shrinking, so that tables are rebuilt both ways.
    if (random() < (step % 300 < 200 ? 0.2 : 0.9)) {
      assert(delete object[key]);
      model.delete(key);
    } else {
      object[key] = step;
      model.set(key, step);
    }
    const probe = pick(keys);
    assertSame(object[probe], model.get(probe));
    assertSame(heir[probe], model.get(probe));
    assertSame(probe in object, model.has(probe));
    if (step % 100 === 0) assertEqual(Reflect.ownKeys(object), ownKeys(model));
  }
}

// Attributes survive the rebuilding.
{
  const object = Object.defineProperties({}, { fixed: { value: 1 }, computed: { get: () => 2, enumerable: true } });
  for (let i = 0; i < 500; i++) {
    object[`k${i}`] = i;
    delete object[`k${i - 2}`];
  }
  assertEqual(Object.entries(object), [['computed', 2], ['k498', 498], ['k499', 499]]);
  assertEqual(Object.getOwnPropertyDescriptor(object, 'fixed'), { value: 1, writable: false, enumerable: false, configurable: false });
}

// A loop passes over keys that go before it reaches them, and never meets one twice.
{
  const object = Object.fromEntries(Array.from({ length: 200 }, (_, i) => [`k${i}`, i]));
  const seen = [];
  for (const key in object) {
    seen.push(object[key]);
    delete object[`k${object[key] + 1}`];
    delete object[key];
  }
  assertEqual(seen, Array.from({ length: 100 }, (_, i) => 2 * i));
  assertEqual(Object.keys(object), []);
}
