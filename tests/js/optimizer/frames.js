// Frames that optimized code has merged, emptied or entered late behave as ordinary ones.

{
  // An object that was never made keeps its identity and its cycle when the frame is rebuilt.
  function build(x) {
    const first = { x, other: null }, second = { first, list: [first, x * 0.5] };
    first.other = second;
    const sum = x + 1;
    return sum === 'a1' ? [first, second] : sum;
  }
  warm(build);
  const [first, second] = build('a');
  assert(first.other === second && second.first === first && second.list[0] === first);
  assertSame(second.list[1], NaN);
}

{
  // A stack trace names inlined functions at their own lines.
  const inner = (x) => new Error(x).stack;
  const middle = (x) => inner(x);
  const outer = (x) => middle(x);
  const traces = new Set();
  warm([inner, middle, outer], () => traces.add(outer('m').split('\n').slice(0, 4).join()));
  assertSame(traces.size, 1);
}

{
  // Mapped and unmapped arguments, inlined with too few and too many.
  function mapped(a, b) { a = 5; arguments[1] = 6; return `${arguments[0]} ${b} ${arguments.length}`; }
  function unmapped(a, b) { 'use strict'; a = 5; return `${arguments[0]} ${arguments[2]} ${arguments.length}`; }
  function read(a) { a = 7; return arguments[0]; }
  warm([mapped, unmapped, read], () => assertEqual([mapped(1), mapped(1, 2, 3), unmapped(), unmapped(1, 2, 3), read(1), read()],
    ['5 undefined 1', '5 6 3', 'undefined undefined 0', '1 3 3', 7, undefined]));
}

{
  // An inlined accessor or constructor that changes what its caller assumed.
  let isArmed = false;
  const spring = () => isArmed && JSON.stringify({ toJSON() { Box.prototype.bonus = 100; } });
  function Box(value) { spring(); this.value = value; return 1; }
  Box.prototype.bonus = 1;
  const holder = { __proto__: { get box() { return new Box(2); }, set box(value) { spring(); return 9; } } };
  const run = () => (holder.box = 3) + holder.box.value + Box.prototype.bonus;
  assertSame(warm(run), 6);
  isArmed = true;
  assertSame(run(), 105);
}

{
  // Loops that are entered late, from a handler and from inside a finally block.
  function nested() {
    let sum = 0;
    outer: for (let i = 0; i < 6; i++) {
      try {
        throw i;
      } catch (limit) {
        let j = 0;
        while (j++ < 50) if ((sum += j) % 97 === limit) continue outer;
      } finally {
        do sum += 0.5; while (sum % 40);
      }
    }
    return sum;
  }
  warm(nested, () => assertSame(nested(), 5160));
}

{
  // More live values than registers, rotated through one loop.
  const names = Array.from({ length: 40 }, (_, i) => `v${i}`);
  const start = (i) => [i, i + 0.5, `s${i}`, 2 ** 30 + i][i % 4];
  const rotate = Function('turns', `let ${names.map((name, i) => `${name} = ${JSON.stringify(start(i))}`)};
    while (turns--) { ${[0, 1, 2, 3].map((lane) => {
      const own = names.filter((_, i) => i % 4 === lane);
      return `{ const was = ${own[0]}; ${own.map((name, i) => `${name} = ${own[i + 1] ?? 'was'};`).join(' ')} }`;
    }).join(' ')} }
    return [${names}];`);
  warm(rotate, (turns) => assertEqual(rotate(turns), names.map((_, i) => start((i + 4 * turns) % 40))));
}

{
  // A variable that is read before its declaration, once its reader is hot.
  function early(isEarly) {
    const read = () => late;
    if (isEarly) return read();
    let late = 1;
    return read();
  }
  warm(early, () => early(false));
  warm([], () => assertThrows(() => early(true), ReferenceError));
}

{
  // A global that stops being a plain variable.
  globalThis.passing = 1;
  const read = () => passing, write = (value) => { 'use strict'; passing = value; };
  warm([read, write], (i) => (write(i), assertSame(read(), i)));
  Object.defineProperty(globalThis, 'passing', { writable: false });
  assertThrows(() => write(0), TypeError);
  assertSame(warm(read), 23);
  delete globalThis.passing;
  assertThrows(read, ReferenceError);
}

{
  // A NaN with a payload stays a number wherever it goes.
  const bits = new Uint32Array([0xffffffff, 0xffffffff]);
  for (const floats of [new Float64Array(bits.buffer), new Float32Array(bits.buffer)]) {
    const pass = Function('floats', 'return [floats[0], -floats[0], floats[0] + 1, Math.max(floats[0], 1), floats[0] % 2]');
    warm(pass, () => assertEqual(pass(floats), Array(5).fill(NaN)));
  }
}

{
  // A buffer that shrinks under a loop.
  const buffer = new ArrayBuffer(64, { maxByteLength: 64 }), bytes = new Uint8Array(buffer).fill(1);
  function count(at) {
    let present = 0;
    for (let i = 0; i < 64; i++) {
      if (i === at) buffer.resize(40);
      present += bytes[i] ?? 0;
    }
    return present;
  }
  assertSame(warm(count, () => count(-1)), 64);
  assertSame(count(30), 40);
}

{
  // An array whose length does not fit an integer.
  const push = (array) => array.push(1), pop = (array) => array.pop(), size = (array) => array.length;
  for (const length of [2 ** 30, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 2]) {
    warm([push, pop, size], (i) => [push([i]), pop([i]), size([i])]);
    const array = new Array(length);
    assertEqual([size(array), push(array), pop(array), pop(array), size(array)], [length, length + 1, 1, undefined, length - 1]);
  }
}

{
  // Functions that suspend, after and between loops that are optimized.
  const holder = {
    scale: 0.5,
    *sums(limit) {
      for (let round = 0; round < 3; round++) {
        let sum = yield round;
        const box = { sum };
        for (let i = 0; i < limit; i++) sum += this.scale + arguments.length;
        yield sum + box.sum;
      }
    },
    async total(limit, fails) {
      let sum = await 1;
      for (let i = 0; i < limit; i++) sum += this.scale;
      if (fails) throw sum;
      sum += await sum;
      for (let i = 0; i < limit; i++) sum++;
      return sum;
    },
  };
  warm(holder.sums, () => {
    const sums = holder.sums(100, 0);
    assertEqual(Array.from({ length: 7 }, (_, i) => sums.next(i).value), [0, 252, 1, 256, 2, 260, undefined]);
  });
  asyncTest(async () => {
    for (let i = 0; i < 12; i++) {
      assertSame(await holder.total(100), 202);
      assertSame(await assertRejects(holder.total(100, true)), 51);
    }
    assertOptimized(holder.total);
  });
}
