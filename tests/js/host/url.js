const href = (input, base) => new URL(input, base).href;

const url = new URL(' HTTPS://a%20b:p@ss@Example.COM:8443/x/./y/%2E%2e/é z?q=ü\'#a b\n');
assertEqual(
  [url.protocol, url.username, url.password, url.host, url.hostname, url.port, url.pathname, url.search, url.hash],
  ['https:', 'a%20b', 'p%40ss', 'example.com:8443', 'example.com', '8443', '/x/%C3%A9%20z', '?q=%C3%BC%27', '#a%20b'],
);
assertSame(url.origin, 'https://example.com:8443');
assertSame(JSON.stringify(url), JSON.stringify(url.href));

for (const [input, base, expected] of [
  ['http://h:80', undefined, 'http://h/'],
  ['http:\\\\h\\a\\..\\b', undefined, 'http://h/b'],
  ['http://0x7f.1/', undefined, 'http://127.0.0.1/'],
  ['http://[0:0:1:0:0:0:1.2.3.4]/', undefined, 'http://[0:0:1::102:304]/'],
  ['http://Bücher.example/', undefined, 'http://xn--bcher-kva.example/'],
  ['http://fa%C3%9F.example/', undefined, 'http://xn--fa-hia.example/'],
  ['http://h/\ud800', undefined, 'http://h/%EF%BF%BD'],
  ['x://Hü/a\\b', undefined, 'x://H%C3%BC/a\\b'],
  ['x:/a/..//b', undefined, 'x:/.//b'],
  ['data:a b ?c', undefined, 'data:a b%20?c'],
  ['file://localhost/C|/../a', undefined, 'file:///C:/a'],
  ['/b', 'file:///C:/a', 'file:///C:/b'],
  ['', 'http://u@h/a?q#f', 'http://u@h/a?q'],
  ['?r', 'http://h/a?q', 'http://h/a?r'],
  ['../../c', 'http://h/a/b', 'http://h/c'],
  ['http:c', 'http://h/a/b', 'http://h/a/c'],
  ['//g', 'wss://h:1/a', 'wss://g/'],
  ['#f', 'mailto:a?q', 'mailto:a?q#f'],
])
  assertSame(href(input, base), expected);

for (const input of ['', '/a', 'http://', 'http://a b', 'http://h:65536', 'http://1.2.3.256', 'http://[1]', 'x://u@/']) {
  const error = assertThrows(() => new URL(input), TypeError, 'Invalid URL');
  assertEqual({ ...error }, { code: 'ERR_INVALID_URL', input });
  assertEqual([URL.canParse(input), URL.parse(input)], [false, null]);
}
assertThrows(() => new URL('a', 'mailto:b'), TypeError);
assertThrows(() => new URL('http://h', 'no base'), TypeError);
assertThrows(() => new URL(), TypeError, 'needs 1 argument');
assertSame(URL.parse('b', 'x:/a').href, 'x:/b');
assertEqual([new URL('blob:https://h:443/id').origin, new URL('file:///a').origin], ['https://h', 'null']);

for (const [start, part, value, expected] of [
  ['http://h:443/', 'protocol', 'HTTPS:rest', 'https://h/'],
  ['http://h/', 'protocol', 'x', 'http://h/'],
  ['http://h/', 'password', 'a:b', 'http://:a%3Ab@h/'],
  ['file:///a', 'username', 'u', 'file:///a'],
  ['http://h:1/', 'host', 'g:2x/y', 'http://g:2/'],
  ['http://h:1/', 'hostname', 'g:2', 'http://h:1/'],
  ['x:/.//a', 'hostname', 'h', 'x://h//a'],
  ['http://h:1/', 'port', '', 'http://h/'],
  ['http://h:1/', 'port', '99999', 'http://h:1/'],
  ['http://h/a?q', 'pathname', 'b?#/../c#', 'http://h/c%23?q'],
  ['mailto:a', 'pathname', 'b', 'mailto:a'],
  ['http://h/?q#f', 'search', '?', 'http://h/?#f'],
  ['http://h/#f', 'hash', '', 'http://h/'],
  ['http://h/', 'href', 'x:y', 'x:y'],
]) {
  const changed = new URL(start);
  changed[part] = value;
  assertSame(changed.href, expected, part);
  assertSame(changed.pathname, new URL(expected).pathname);
}

// A conversion that parses another URL must not disturb the one under way.
const meddler = (text) => ({ toString: () => (new URL('ftp://long.other.example:1/z?y#x'), text) });
const meddled = new URL(meddler('a'), meddler('http://h/'));
meddled.hash = meddler('f');
assertEqual([meddled.host, meddled.pathname, meddled.hash], ['h', '/a', '#f']);

class Link extends URL {}
assertSame(new Link('x:y').constructor, Link);
assertThrows(() => Reflect.get(URL.prototype, 'href', {}), TypeError);
assertThrows(() => structuredClone(url), DOMException, 'could not be cloned');
assertEqual([Object.keys(url), String(URL), URL.length], [[], 'function URL() { [native code] }', 1]);
