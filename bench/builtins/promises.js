const workloads = {
  chain: (scale) => () => {
    let promise = Promise.resolve(0);
    for (let i = 0; i < 20_000 * scale; i++) promise = promise.then((n) => n + 1);
    return promise;
  },
  await: (scale) => async () => {
    const next = async (n) => n + 1;
    let count = 0;
    while (count < 20_000 * scale) count = await next(count);
    return count;
  },
  all: (scale) => async () => {
    const promises = Array.from({ length: 10_000 * scale }, (_, i) => new Promise((done) => done(i)));
    return (await Promise.all(promises)).length;
  },
};
