function list(a, b, c) { 'use strict'; return [this, ...arguments]; }
assertEqual(list.call(1, 2), [1, 2]);
assertEqual(list.apply(1, { length: 2, 0: 2 }), [1, 2, undefined]);
assertEqual(list.call.call(list, 1, 2), [1, 2]);
assertThrows(() => list.apply(null, 1), TypeError, 'CreateListFromArrayLike');
assertThrows(() => list.apply(null, { length: 2 ** 31 }), RangeError);

const bound = list.bind(1, 2).bind(0, 3);
assertEqual([bound(4), bound.name, bound.length], [[1, 2, 3, 4], 'bound bound list', 1]);

class Point { constructor(x, y) { Object.assign(this, { x, y, target: new.target }); } }
const OnAxis = Point.bind(null, 0);
assertEqual({ ...new OnAxis(5) }, { x: 0, y: 5, target: Point });
assert(new Point() instanceof OnAxis);
assertSame(Reflect.construct(OnAxis, [], Array).target, Array);
assertThrows(() => new ((() => {}).bind())(), TypeError, 'not a constructor');

assertSame(String(( a ) => /* é */ a), '( a ) => /* é */ a');
assertSame(String(bound), 'function () { [native code] }');
assertSame(new Function('a', 'b', 'return a + b')(1, 2), 3);
assertThrows(() => list.caller, TypeError);
assert(!function () {}.caller);
