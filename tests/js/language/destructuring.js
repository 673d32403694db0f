function counter(limit, log) {
    let n = 0;
    return {
        [Symbol.iterator]() { return this; },
        next: () => (log.push("next"), n < limit ? { value: n++ } : { done: true }),
        return: () => (log.push("return"), {}),
    };
}
const steps = (limit, action) => { const log = []; action(counter(limit, log)); return log.join(); };
assertSame(steps(5, it => { const [a, b] = it; assertEqual([a, b], [0, 1]); }), "next,next,return");
assertSame(steps(1, it => { const [a, b, c] = it; assertEqual([a, b, c], [0, undefined, undefined]); }), "next,next");
assertSame(steps(3, ([, a = 9, ...rest]) => assertEqual([a, rest], [1, [2]])), "next,next,next,next");
assertSame(steps(1, it => { [] = it; }), "return");
assertSame(steps(2, it => assertThrows(() => { [null.a] = it; }, TypeError)), "next,return");
assertSame(steps(2, it => { const g = (function* () { [{}[yield]] = it; })(); g.next(); g.return(); }), "return");

function forms() {
    let a = 1, b = 2, target = {};
    [a, b] = [b, a];
    assertEqual([a, b], [2, 1]);
    a = [3, 4];
    [a, b] = a;
    assertEqual([a, b], [3, 4]);
    const source = { x: { y: [5] }, 1: "one", z: 6 };
    assertSame({ x: { y: [target.y] }, [a - 2]: b, f: a = () => {}, ...target.rest } = source, source);
    assertEqual([target, b, a.name], [{ y: 5, rest: { z: 6 } }, "one", "a"]);
    const [first, ...others] = "añb", { length } = "four";
    assertEqual([first, others, length], ["a", ["ñ", "b"], 4]);
    try {
        [a, b] = (function* () { yield "partial"; throw 0; })();
    } catch {}
    assertSame(a, "partial");
}
forms();
assertEqual(Array.of(...[1], 2, ...new Set([3])), [1, 2, 3]);
assertSame(new Date(...[2000, 0]).getFullYear(), 2000);
