function exits(how) {
    const log = [];
    outer: for (const i of [0, 1]) {
        try {
            try {
                for (;;) {
                    if (how === "break") break outer;
                    if (how === "continue") continue outer;
                    if (how === "return") return log;
                    if (how === "throw") throw "thrown";
                    break;
                }
            } finally {
                log.push(`inner${i}`);
            }
            log.push("after");
        } catch (error) {
            log.push(error);
        } finally {
            log.push("outer");
        }
    }
    return [...log, "end"];
}
assertSame(exits("break").join(), "inner0,outer,end");
assertSame(exits("continue").join(), "inner0,outer,inner1,outer,end");
assertSame(exits("return").join(), "inner0,outer");
assertSame(exits("throw").join(), "inner0,thrown,outer,inner1,thrown,outer,end");
assertSame(exits("none").join(), "inner0,after,outer,inner1,after,outer,end");
assertSame((() => { let x = 1; try { return x; } finally { x = 2; } })(), 1);
assertSame((() => { try { throw 1; } finally { return 2; } })(), 2);
assertSame((() => { block: try { return 1; } finally { break block; } return 3; })(), 3);

function table(value) {
    let text = "";
    switch (value) {
    case -1: text += "a";
    case 0: text += "b"; break;
    default: text += "d";
    case 2: text += "c"; break;
    case 5: case 0: text += "e";
    }
    return text;
}
assertEqual([-1, 0, -0, 1, 2, 2.5, 5, "2", null, 1e10].map(table), ["ab", "b", "b", "dc", "c", "dc", "e", "dc", "dc", "dc"]);

const endless = onReturn => ({ [Symbol.iterator]: () => ({ next: () => ({}), return: onReturn }) });
assertThrows(() => { for (const _ of endless(() => 1)) break; }, TypeError);
assertThrows(() => { for (const _ of endless(() => null.a)) throw new RangeError(); }, RangeError);
assertThrows(() => { for (const _ of { [Symbol.iterator]: () => ({ next: 0 }) }); }, TypeError);
const growing = [1];
for (const n of growing) if (n < 3) growing.push(n + 1);
assertEqual(growing, [1, 2, 3]);

const seen = [], place = {};
for (place.key in { a: 1, b: 2 }) seen.push(place.key);
for (var initialized = "kept" in null);
assertEqual([...seen, initialized], ["a", "b", "kept"]);
