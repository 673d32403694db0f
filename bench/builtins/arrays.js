const range = (length) => Array.from({ length }, (_, i) => i);

const workloads = {
  'push and pop': (scale) => () => {
    const stack = [];
    for (let i = 0; i < 100_000 * scale; i++) stack.push(i);
    let sum = 0;
    while (stack.length) sum += stack.pop();
    return sum;
  },
  queue: (scale) => () => {
    const queue = range(5_000 * scale);
    let sum = 0;
    while (queue.length) sum += queue.shift();
    return sum;
  },
  callbacks(scale) {
    const list = range(50_000 * scale);
    return () => list.map((x) => x * 3).filter((x) => x & 1).reduce((sum, x) => sum + x, 0);
  },
  copy(scale) {
    const list = range(50_000 * scale);
    return () => [...list.slice(1).concat(list).reverse(), 0].toSpliced(5, 5).length;
  },
  search(scale) {
    const list = range(200_000 * scale);
    return () => list.indexOf(-1) + list.lastIndexOf(0) + list.includes(0.5);
  },
  flatten(scale) {
    const rows = range(10_000 * scale).map((i) => [i, [i + 1, i + 2]]);
    return () => rows.flat(2).join().length;
  },
};
