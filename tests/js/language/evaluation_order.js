// Variables live in registers, which operands read directly; a later assignment must not show.
function registers() {
    let a = 1;
    assertSame(a + (a = 10), 11);
    assertSame((a = 1) + (a = 2), 3);
    assertEqual([a, a++, a, ++a], [2, 2, 3, 4]);
    assertEqual(Array.of(a, a = 0, a), [4, 0, 0]);
    a += a = 5;
    assertSame(a, 5);
    a = a++;
    assertSame(a, 5);
    assertSame(a < (a = 9), true);
    a = { inner: a };
    a = [a, a && a.inner];
    assertEqual(a, [{ inner: 9 }, 9]);
    a = 0 || a;
    const first = a;
    a.next = a = "replaced";
    assertSame(first.next, "replaced");

    let i = 0, list = [];
    list[i] = i = 3;
    assertEqual(list, [3]);
    let f = () => "old";
    assertSame(f(f = () => "new"), "old");
    switch (i) {
    case i = 4:
        assert(false);
    }
    try {
        i = { a: 1, b: null.b };
    } catch {}
    assertSame(i, 4);
}
registers();

const log = [];
const noisy = (name, value) => ({ toString: () => (log.push(name), value) });
const counts = { n: 1 };
counts[noisy("add", "n")] += 1;
counts[noisy("step", "n")]++;
counts[noisy("or", "m")] ||= 7;
assertThrows(() => null[noisy("never", "n")]++, TypeError);
assertEqual(log, ["add", "step", "or"]);
assertEqual(counts, { n: 3, m: 7 });

let text = "1", big = 1n;
assertEqual([text++, text, big--, big], [1, 2, 1n, 0n]);
assertEqual([NaN < 1, !(NaN < 1), NaN >= 1, null == undefined, null == 0], [false, true, false, true, false]);
assertEqual([typeof null === "object", "function" != typeof log, typeof missing == "undefined", typeof 1 == "odd"], [true, true, true, false]);
assertEqual([0 ?? 1, null ?? undefined ?? 2, 1 && 0 && 2, 0 || "" || 3], [0, 2, 0, 3]);

const nothing = null, holder = { method() { return this; } };
assertEqual([nothing?.a.b(log.push("skipped")), holder.absent?.(), delete nothing?.a], [undefined, undefined, true]);
assertSame((holder?.method)(), holder);
assertSame(holder?.["method"]?.(...[]), holder);
assertSame(log.length, 3);
