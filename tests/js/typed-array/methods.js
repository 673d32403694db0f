const random = seededRandom(5);
const types = [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array, Float16Array, Float32Array, Float64Array];
const order = (a, b) => Number.isNaN(a) - Number.isNaN(b) || a - b || Object.is(b, -0) - Object.is(a, -0);

// Every method must agree with Array's on the same numbers.
for (const Type of types) {
  for (const length of [5, 150]) {
    const typed = new Type([NaN, 0, -0, -Infinity, ...Array.from({ length }, () => (random() - 0.5) * 6e4)]);
    const plain = [...typed];
    assertEqual([...typed.toSorted()], plain.toSorted(order), Type.name);
    for (const wanted of [NaN, 0, -0, 0.1, 256, '0', plain[6]])
      for (const method of ['indexOf', 'lastIndexOf', 'includes']) assertSame(typed[method](wanted), plain[method](wanted), Type.name);
    for (const [method, ...args] of [['slice', 2, -1], ['reverse'], ['copyWithin', 1, 3], ['fill', 7, 2, -1], ['with', -1, 9], ['filter', (x) => x > 0]])
      assertSame(typed[method](...args).join(), plain[method](...args).join(), `${Type.name} ${method}`);
  }
}

assertEqual([...new Uint8ClampedArray([-1, 0.5, 1.5, 300])], [0, 0, 2, 255]);
assertEqual([...new Uint8ClampedArray(Int8Array.of(-1))], [0]);
assertEqual([...BigInt64Array.of(1n, 2n ** 63n, -1n).sort()], [-(2n ** 63n), -1n, 1n]);
assertThrows(() => new BigInt64Array(new Int8Array(1)), TypeError, 'Cannot mix BigInt');
assertThrows(() => new Int8Array(-1), RangeError, 'Invalid typed array length: -1');

const bytes = Uint8Array.of(1, 2, 3, 4);
new Uint16Array(bytes.buffer).set(bytes.subarray(0, 2));
assertEqual([...bytes], [1, 0, 2, 0]);

bytes['-0'] = bytes[1.5] = bytes[4] = bytes.Name = 1;
assertEqual(Object.keys(bytes), ['0', '1', '2', '3', 'Name']);
