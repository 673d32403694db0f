// Reading and slicing.
assertEqual(['abc'.at(-1), 'abc'.at(3), 'abc'.charAt(-1), 'abc'.charCodeAt(3), 'abc'.charAt(1.9)], ['c', undefined, '', NaN, 'b']);
assertEqual(['😀'.codePointAt(0), '😀'.codePointAt(1), 'a'.codePointAt(Infinity)], [0x1f600, 0xde00, undefined]);
assertEqual(['abcdef'.slice(-4, -1), 'abcdef'.slice(4, 1), 'abcdef'.slice(-Infinity, 2 ** 40)], ['cde', '', 'abcdef']);
assertEqual(['abcdef'.substring(4, 1), 'abcdef'.substring(NaN, -1), 'abcdef'.substr(-3, 2), 'abc'.substr(1)], ['bcd', '', 'de', 'bc']);
assertEqual(['\ufeff a\u2028'.trim(), ' a '.trimStart(), ' a '.trimRight(), '\u180ea'.trim()], ['a', 'a ', ' a', '\u180ea']);
assertSame(''.trimLeft, ''.trimStart);

// Searching, across widths.
assertEqual(['abab'.indexOf('ab', 1), 'abab'.indexOf('', 9), 'abab'.lastIndexOf('ab', NaN), 'abab'.lastIndexOf('ab', 1)], [2, 4, 2, 0]);
assertEqual(['яab'.indexOf('ab'), 'a\x4f'.indexOf('\u044f'), 'a\x4f'.lastIndexOf('\u044f')], [1, -1, -1]);
assert('abc'.startsWith('bc', 1) && 'abc'.endsWith('ab', 2) && 'abc'.includes('') && !'abc'.endsWith('xabc'));
assertThrows(() => 'a'.includes(/a/), TypeError, 'must not be a regular expression');

// Making.
assertEqual(['x'.padStart(6, 'ab'), 'x'.padEnd(3, 'я'), 'x'.padEnd(3, ''), 'x'.padStart(2)], ['ababax', 'xяя', 'x', ' x']);
assertEqual(['ab'.repeat(3), ''.repeat(2 ** 40), 'a'.repeat(0), 'a'.concat(1, null)], ['ababab', '', '', 'a1null']);
assertThrows(() => 'a'.repeat(-1), RangeError, 'Invalid count value');
assertThrows(() => 'ab'.repeat(2 ** 30), RangeError, 'Invalid string length');
assertThrows(() => 'a'.padEnd(2 ** 40), RangeError, 'Invalid string length');
assertEqual([String.fromCharCode(0x10041, '66', 0x44f), String.fromCodePoint(0x1f600, 97)], ['ABя', '😀a']);
assertThrows(() => String.fromCodePoint(1.5), RangeError, 'Invalid code point 1.5');
assertSame(String.raw`a\n${1}b`, 'a\\n1b');
assertSame('x'.anchor('"'), '<a name="&quot;">x</a>');
assertSame(String(Symbol('s')), 'Symbol(s)');
assertThrows(() => ''.trim.call(null), TypeError, 'String.prototype.trim called on null or undefined');

// Text patterns.
assertEqual(['a,b,'.split(','), 'a,b'.split(',', 1), 'ab'.split(''), ''.split(''), ''.split(',')], [['a', 'b', ''], ['a'], ['a', 'b'], [], ['']]);
assertEqual('an undefined'.split(), ['an undefined']);
assertSame('abc'.replace('b', "[$$|$&|$`|$'|$1|$<x>|$]"), 'a[$|b|a|c|$1|$<x>|$]c');
assertEqual(['aaa'.replaceAll('aa', 'b'), 'ab'.replaceAll('', '-'), 'ab'.replace('x', '')], ['ba', '-a-b-', 'ab']);
assertSame('abab'.replaceAll('b', (...all) => all.join()), 'ab,1,ababab,3,abab');
assertSame(('x'.repeat(300) + 'y!').replace('y', '$&$&'), 'x'.repeat(300) + 'yy!');

// String objects and iteration.
const wrapper = Object.assign(new String('ab'), { 5: 1, x: 2 });
assertEqual(Reflect.ownKeys(wrapper), ['0', '1', '5', 'length', 'x']);
assert(!Reflect.set(wrapper, 0, 'z') && !Reflect.deleteProperty(wrapper, 1) && !Reflect.defineProperty(wrapper, 0, { value: 'z' }));
assertEqual([...'a😀\ud83d'], ['a', '😀', '\ud83d']);
