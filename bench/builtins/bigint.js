const workloads = {
  'one word': (scale) => () => {
    let state = 1n;
    for (let i = 0n; i < 30_000 * scale; i++) state = (state * 48271n + i) % 2147483647n;
    return state;
  },
  'hash of 64 bits': (scale) => () => {
    let hash = 0xcbf29ce484222325n;
    for (let i = 0; i < 20_000 * scale; i++)
      hash = BigInt.asIntN(64, (hash ^ BigInt(i & 255) ^ (hash >> 33n)) * 0x100000001b3n);
    return hash;
  },
  'modular power': (scale) => () => {
    const modulus = 2n ** 1279n - 1n;
    let value = 3n;
    for (let i = 0; i < 2_000 * scale; i++) value = (value * value) % modulus;
    return value % 1000n;
  },
  'long sums': (scale) => () => {
    const mask = (1n << 4096n) - 1n;
    let [a, b] = [1n << 4000n, 1n];
    for (let i = 0; i < 10_000 * scale; i++) [a, b] = [b, (a + b) & mask];
    return b % 1000n;
  },
  multiply(scale) {
    const value = 7n ** BigInt(15_000 * scale);
    return () => (value * (value + 1n)) % 1000n;
  },
  'print and parse'(scale) {
    const value = 7n ** BigInt(8_000 * scale);
    return () => BigInt(value.toString()) === value;
  },
};
