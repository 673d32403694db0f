function fillAndRead(keys, Collection) {
  return () => {
    const map = new Collection();
    keys.forEach((key, index) => map.set(key, index));
    let sum = 0;
    for (const key of keys) sum += map.get(key);
    return sum;
  };
}

const keys = (length, make) => Array.from({ length }, (_, i) => make(i));

const workloads = {
  'integer keys': (scale) => fillAndRead(keys(30_000 * scale, (i) => i * 31), Map),
  'string keys': (scale) => fillAndRead(keys(30_000 * scale, (i) => `key${i}`), Map),
  'weak keys': (scale) => fillAndRead(keys(30_000 * scale, () => ({})), WeakMap),
  'set churn': (scale) => () => {
    const set = new Set();
    for (let i = 0; i < 50_000 * scale; i++) set.add(i).delete(i - 1000);
    return set.size;
  },
  iterate(scale) {
    const map = new Map(keys(50_000 * scale, (i) => [i, i]));
    return () => {
      let sum = 0;
      for (const [key, value] of map) sum += key + value;
      return sum;
    };
  },
};
