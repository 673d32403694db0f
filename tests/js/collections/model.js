// A Map and its live iterators against the specification's model: a list that never closes up.
const random = seededRandom(7);
const pick = (limit) => Math.floor(random() * limit);
const keys = Array.from({ length: 150 }, (_, i) => [i, `k${i}`, i + 0.5, { i }][i % 4]);

const map = new Map();
const list = [];
const places = new Map();
const readers = [];

function remove(key) {
  assertSame(map.delete(key), places.has(key));
  if (places.has(key)) list[places.get(key)] = null;
  places.delete(key);
}

function read(index) {
  const reader = (readers[index] ??= { iterator: map.entries(), at: 0 });
  while (list[reader.at] === null) reader.at++;
  const expected = list[reader.at++];
  const { value } = reader.iterator.next();
  assertSame(value?.[0], expected?.[0]);
  assertSame(value?.[1], expected?.[1]);
  if (!expected) readers[index] = null;
}

for (let step = 0; step < 3000; step++) {
  const key = keys[pick(keys.length)];
  const isGrowing = step % 1000 < 350;
  if (pick(900) === 0) {
    map.clear();
    list.fill(null);
    places.clear();
  } else if (isGrowing || pick(30) === 0) {
    map.set(key, step);
    const known = list.findIndex((entry) => entry?.[0] === key);
    assertSame(places.get(key) ?? -1, known);
    places.set(key, known < 0 ? list.length : known);
    list[places.get(key)] = [key, step];
  } else {
    remove(key);
  }
  if (pick(3) === 0) read(pick(4));
}
assertEqual([...map], list.filter(Boolean));
assertSame(map.size, places.size);
