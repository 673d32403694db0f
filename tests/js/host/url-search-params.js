const entries = (init) => [...new URLSearchParams(init)];

assertEqual(entries('?a=1&&b&=c+%41%zz%ff&d=e=f'), [['a', '1'], ['b', ''], ['', 'c A%zz\ufffd'], ['d', 'e=f']]);
assertEqual(entries({ a: 1, '\ud800': 2, '\ud801': 3 }), [['a', '1'], ['\ufffd', '3']]);
assertEqual(entries(new Map([[1, 2]])), [['1', '2']]);
assertThrows(() => entries([['a']]), TypeError, 'a name and a value');
assertThrows(() => entries(['ab']), TypeError, 'iterable object');
assertSame(String(new URLSearchParams([['a b', "*-._~'+é"]])), 'a+b=*-._%7E%27%2B%C3%A9');

const params = new URLSearchParams('b=1&a=2&b=3&a=4');
assertEqual([params.get('b'), params.get('c'), params.getAll('a'), params.has('a', '5')], ['1', null, ['2', '4'], false]);
params.sort();
params.delete('a', '4');
params.set('b', '5');
assertEqual([String(params), params.size], ['a=2&b=5', 2]);

// Iterators are live, and give copies.
const seen = [];
for (const pair of params) {
  seen.push(pair[0]);
  pair[0] = 'changed';
  if (!params.has('c')) params.append('c', '6');
}
assertEqual([seen, params.keys().toArray()], [['a', 'b', 'c'], ['a', 'b', 'c']]);

// A URL and its parameters follow each other.
const url = new URL('http://h/p?a=%7e b#f');
const linked = url.searchParams;
assertSame(url.search, '?a=%7e%20b');
linked.append('c', 'd');
assertEqual([url.href, url.hash], ['http://h/p?a=%7E+b&c=d#f', '#f']);
url.pathname = '/longer';
url.hash = '';
linked.set('e', 'f');
assertSame(url.href, 'http://h/longer?a=%7E+b&c=d&e=f');
url.search = '??x=1';
linked.append('y', '2');
assertSame(url.search, '?%3Fx=1&y=2');
url.href = 'x:opaque?z#g';
linked.delete('z');
assertEqual([url.href, url.search, url.searchParams === linked], ['x:opaque#g', '', true]);
