function* inner(log) {
    try {
        log.push(yield 1);
    } catch (error) {
        log.push(`caught ${error}`);
        return "recovered";
    } finally {
        log.push("finally");
    }
}
function* outer(log) { log.push(yield* inner(log)); }
const drive = method => { const log = [], g = outer(log); g.next(); const last = g[method]("x"); return [...log, last.value]; };
assertEqual(drive("next"), ["x", "finally", undefined, undefined]);
assertEqual(drive("throw"), ["caught x", "finally", "recovered", undefined]);
assertEqual(drive("return"), ["finally", "x"]);
assertThrows(() => (function* ({ a }) {})(), TypeError);
const sums = (function* (a) { return a + (yield) + (yield); })(1);
sums.next(), sums.next(2);
assertEqual(sums.next(3), { value: 6, done: true });

asyncTest(async () => {
    await assertRejects((async ({ a }) => {})(), TypeError);
    assertEqual([await 1, await Promise.resolve(2)], [1, 2]);
    const log = [];
    async function* source() {
        try {
            yield Promise.resolve("a");
            yield* ["b", Promise.resolve("c")];
        } finally {
            log.push(await "closed");
        }
    }
    for await (const item of source()) {
        log.push(item);
        if (item === "c") break;
    }
    assertEqual(log, ["a", "b", "c", "closed"]);
    await assertRejects(async () => { for await (const _ of 1); }, TypeError, "is not async iterable");
});
