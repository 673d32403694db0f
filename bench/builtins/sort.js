function shuffled(length) {
  let state = 1;
  return Array.from({ length }, () => (state = (state * 48271) % 2147483647) % 1_000_000);
}

const workloads = {
  numbers(scale) {
    const list = shuffled(20_000 * scale);
    return () => list.toSorted((a, b) => a - b)[100];
  },
  strings(scale) {
    const list = shuffled(20_000 * scale).map((n) => `key${n}`);
    return () => list.toSorted()[100];
  },
  'nearly sorted'(scale) {
    const list = shuffled(20_000 * scale).map((n, i) => ({ key: n % 50 ? i : n }));
    return () => list.toSorted((a, b) => a.key - b.key)[100].key;
  },
  'typed array'(scale) {
    const list = Float64Array.from(shuffled(50_000 * scale));
    return () => list.toSorted()[100];
  },
};
