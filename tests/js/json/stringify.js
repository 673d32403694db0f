assertSame(JSON.stringify([1.5, -0, NaN, undefined, () => {}, Symbol(), , new Number(1), new String('s'), new Boolean(false)]), '[1.5,0,null,null,null,null,null,1,"s",false]');
assertSame(JSON.stringify({ b: undefined, a: 1, 1: 2, [Symbol()]: 3, get c() { return this.a; } }), '{"1":2,"a":1,"c":1}');
assertSame(JSON.stringify(undefined), undefined);
assertSame(JSON.stringify(['é"\\\n\x01\x7f', '文😀\ud800x\udc00', 'é']), '["é\\"\\\\\\n\\u0001\x7f","文😀\\ud800x\\udc00","é"]');
assertSame(JSON.stringify({ a: [1, {}], b: [] }, null, 2), '{\n  "a": [\n    1,\n    {}\n  ],\n  "b": []\n}');
assertSame(JSON.stringify([1], null, '→123456789ABC'), '[\n→1234567891\n]');
assertSame(JSON.stringify({ a: 1, b: { a: 2, c: 3 }, 5: 0 }, ['b', 'a', 'b', 5]), '{"b":{"a":2},"a":1,"5":0}');
assertSame(JSON.stringify({ a: [{ toJSON: (key) => typeof key + key }] }, (key, value) => (key === '0' ? `${value}!` : value)), '{"a":["string0!"]}');
assertSame(JSON.stringify(new Proxy([new Proxy({ a: 1 }, {})], {})), '[{"a":1}]');
assertSame(JSON.stringify(Object.defineProperty({ a: 1 }, 'hidden', { value: 2 })), '{"a":1}');

// The keys are fixed first, but each value is read when its turn comes.
const changing = { a: { toJSON: () => (delete changing.b, (changing.c = 'new'), (changing.d = 4), 1) }, b: 2, c: 3 };
assertSame(JSON.stringify(changing), '{"a":1,"c":"new"}');
const shrinking = [{ toJSON: () => (shrinking.length = 1) }, 2];
assertSame(JSON.stringify(shrinking), '[1,null]');
const late = [{ x: 1 }, { get y() { Object.prototype.toJSON = () => 'late'; } }, { x: 1 }];
assertSame(JSON.stringify(late), '[{"x":1},{},"late"]');
delete Object.prototype.toJSON;

const cycle = { child: { list: [] } };
cycle.child.list.push(cycle);
assertThrows(() => JSON.stringify(cycle), TypeError, 'circular');
const shared = {};
assertSame(JSON.stringify([shared, shared]), '[{},{}]');
assertThrows(() => JSON.stringify({ a: 1n }), TypeError, 'BigInt');
