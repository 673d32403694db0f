class A extends B { #x = 1; static { this.y ??= `a${#x in this}`; } async *m(a, {b = a, ...c}, ...d) { for await (using e of f) yield* super.g?.(...d); } }
outer: for (let [i = 0] of a) { switch (i) { case 1: try { continue outer; } finally { break; } default: with (o) eval(() => i ** 2n); } }
