import increment, { count, 'the count' as alias } from './fixtures/counter.mjs';
import { isEven } from './fixtures/even.mjs';
import { early, hoisted } from './fixtures/odd.mjs';
import * as stars from './fixtures/stars.mjs';
import data from './fixtures/data.json' with { type: 'json' };

increment();
assertEqual([count, alias, stars.count, stars[0]], [1, 1, 1, 1]);
assertThrows(() => (count = 2), TypeError);
assert(isEven(4) && hoisted && early instanceof ReferenceError);
assertEqual(data, { list: [1, 2] });

// No `default`, which stars skip, and no `name`, which is ambiguous.
assertEqual(Reflect.ownKeys(stars), ['0', 'count', 'isEven', 'self', 'the count', Symbol.toStringTag]);
assertSame(stars.self, stars);
assertSame(Object.getPrototypeOf(stars), null);
assert(Object.isSealed(stars) && !Object.isFrozen(stars));
assertThrows(() => (stars.count = 2), TypeError);
assertThrows(() => delete stars.count, TypeError);
assert(Reflect.defineProperty(stars, 'count', { value: 1 }));
assert(!Reflect.defineProperty(stars, 'count', { writable: false }));

assert(import.meta.url.endsWith('/bindings.mjs'));
assertSame(import.meta, import.meta);
