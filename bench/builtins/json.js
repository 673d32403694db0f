const records = (length) =>
  Array.from({ length }, (_, id) => ({
    id,
    name: `user "${id}"`,
    active: id % 3 === 0,
    score: id / 7,
    tags: ['alpha', 'beta', null],
    address: { city: 'Zürich', street: `${id} Long Winding Road` },
  }));

const workloads = {
  parse(scale) {
    const text = JSON.stringify(records(5_000 * scale));
    return () => JSON.parse(text).length;
  },
  stringify(scale) {
    const data = records(5_000 * scale);
    return () => JSON.stringify(data).length;
  },
  indent(scale) {
    const data = records(5_000 * scale);
    return () => JSON.stringify(data, null, 2).length;
  },
  callbacks(scale) {
    const data = records(1_000 * scale);
    const same = (key, value) => value;
    return () => JSON.parse(JSON.stringify(data, same), same).length;
  },
  'small texts': (scale) => () => {
    let sum = 0;
    for (let i = 0; i < 10_000 * scale; i++) sum += JSON.parse(JSON.stringify({ x: i, y: [1] })).x;
    return sum;
  },
};
