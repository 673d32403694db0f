const sources = [];
JSON.parse('{"a": [1.0, "\\u0041"], "b": 1, "b": 2e0, "c": null}', (key, value, context) => (sources.push(context.source), value));
assertEqual(sources, ['1.0', '"\\u0041"', undefined, '2e0', 'null', undefined]);
assertSame(JSON.parse('12345678901234567890', (key, value, { source }) => BigInt(source)), 12345678901234567890n);

const replaced = JSON.parse('[1, 2, 3]', function (key, value, context) {
  if (key === '0') this[1] = 5;
  return key === '' ? value : context.source;
});
assertEqual(replaced, ['1', , '3']);

const raw = JSON.rawJSON('1e1000');
assertSame(JSON.stringify({ a: raw, b: [JSON.rawJSON('"\\u0041"')] }), '{"a":1e1000,"b":["\\u0041"]}');
assertEqual([JSON.isRawJSON(raw), JSON.isRawJSON({ rawJSON: '1' }), Object.isFrozen(raw), Object.getPrototypeOf(raw)], [true, false, true, null]);
for (const text of ['', ' 1', '1\n', '{}', '[]', 'x']) assertThrows(() => JSON.rawJSON(text), SyntaxError);
