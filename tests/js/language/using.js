const log = [];
const resource = (name, error) => ({ [Symbol.dispose]() { log.push(name); if (error) throw error; } });
const taken = () => log.splice(0).join();

(function () {
    using a = resource("a"), nothing = null, b = resource("b");
    for (using c of [resource("c1"), resource("c2")]) continue;
    for (using d = resource("d"); ; ) return log.push("return");
})();
assertSame(taken(), "c1,c2,return,d,b,a");

const error = assertThrows(() => { using a = resource("a", "second"); throw "first"; }, SuppressedError);
assertEqual([error.error, error.suppressed, taken()], ["second", "first", "a"]);
assertThrows(() => { using a = resource("a"), b = {}; }, TypeError);
assertSame(taken(), "a");
assertThrows(() => eval("using a = null"), SyntaxError);

asyncTest(async () => {
    {
        await using slow = { async [Symbol.asyncDispose]() { log.push(await "slow"); } };
        await using quick = resource("quick");
    }
    assertSame(taken(), "quick,slow");
    await assertRejects(async () => { await using a = { [Symbol.asyncDispose]: async () => null.a }; }, TypeError);
});
