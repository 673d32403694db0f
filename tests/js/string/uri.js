assertSame(encodeURIComponent("a b&é😀\0'"), "a%20b%26%C3%A9%F0%9F%98%80%00'");
assertSame(encodeURI('http://x/a b?c=%#d'), 'http://x/a%20b?c=%25#d');
assertSame(decodeURIComponent('a%20%26%c3%A9%F0%9F%98%80%00+'), 'a &é😀\0+');
assertSame(decodeURI('%41%2f%23%25'), 'A%2f%23%');
for (const bad of ['%', '%4', '%G0', '%80', '%C3', '%C3x', '%C0%80', '%ED%A0%80', '%F4%90%80%80'])
  assertThrows(() => decodeURIComponent(bad), URIError, 'URI malformed');
assertThrows(() => encodeURI('\ud800'), URIError);
assertSame(escape('a é@я😀'), 'a%20%E9@%u044F%uD83D%uDE00');
assertSame(unescape('%41%u044F%u12%%4'), 'Aя%u12%%4');
