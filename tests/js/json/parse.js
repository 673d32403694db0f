assertEqual(JSON.parse(' [1, -0, 1.5e3, 12345678901, true, null, "a\\n\\u00e9\\ud83d\\/", {}, [[]]]\r\n'), [1, -0, 1500, 12345678901, true, null, 'a\né\ud83d/', {}, [[]]]);
assertEqual(JSON.parse('{"文":"字","k\\u0065y":"é"}'), { 文: '字', key: 'é' });
assertEqual(Object.entries(JSON.parse('{"b":1,"1":2,"a":3,"b":4,"0":5}')), [['0', 5], ['1', 2], ['b', 4], ['a', 3]]);
assert(Object.hasOwn(JSON.parse('{"__proto__":null}'), '__proto__'));

// Siblings whose keys start alike and then differ.
const siblings = [{ a: 1, b: 2 }, { a: 1, b: 2, c: 3 }, { a: 1 }, { ab: 1 }, { b: 1, a: 2 }, { 'a"': 1 }, { 'a\\': 1 }, {}, { a: { a: 1, b: 2 }, b: 0.5 }];
assertSame(JSON.stringify(JSON.parse(JSON.stringify(siblings))), JSON.stringify(siblings));
assertEqual(JSON.parse('[{"a":1,"b":2},{"a":1,"a":3}]'), [{ a: 1, b: 2 }, { a: 3 }]);
assertThrows(() => JSON.parse('[{"a\\nb":1},{"a\nb":1}]'), SyntaxError);
const wide = Object.fromEntries(Array.from({ length: 300 }, (_, i) => [`key${i}`, i]));
assertEqual(JSON.parse(JSON.stringify([wide, wide])), [wide, wide]);

for (const text of ['', '[1,]', '{"a":1,}', '01', '1.', '.5', '+1', '-', '1e', '"\t"', '"\\x41"', '"\\u12"', "'a'", '{a:1}', 'nul', '[1 2]', '1 1', '\ufeff1', '"a'])
  assertThrows(() => JSON.parse(text), SyntaxError);
assertThrows(() => JSON.parse('[1,'), SyntaxError, 'Unexpected end of JSON input');
assertThrows(() => JSON.parse('{\n  "a" 1}'), SyntaxError, "Expected ':' after property name in JSON at position 8");

const visited = [];
const revived = JSON.parse('{"a":[1,2],"b":3}', (key, value) => (visited.push(key), value === 3 ? undefined : value));
assertEqual([revived, visited], [{ a: [1, 2] }, ['0', '1', 'a', 'b', '']]);
