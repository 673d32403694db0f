function* count(limit) {
  for (let i = 0; i < limit; i++) yield i;
}

function* tree(size) {
  if (size < 2) return yield size;
  yield* tree(size >> 1);
  yield* tree(size - (size >> 1));
}

function sum(values) {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

const workloads = {
  yield: (scale) => () => sum(count(100_000 * scale)),
  delegate: (scale) => () => sum(tree(4_000 * scale)),
  async: (scale) => async () => {
    async function* source() {
      for (let i = 0; i < 10_000 * scale; i++) yield i;
    }
    let total = 0;
    for await (const value of source()) total += value;
    return total;
  },
};
