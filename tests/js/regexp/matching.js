// Each case runs on a Latin-1 subject where it can, and again on a UTF-16 one.
function check(regexp, subject, expected) {
  const wide = ('я'.repeat(30) + subject).slice(30);
  for (const text of [subject, wide]) assertEqual(regexp.exec(text)?.slice() ?? null, expected, `${regexp} on ${text}`);
}
const u = undefined;

// Order of choices, and what repeats do to groups.
check(/a|ab/, 'abc', ['a']);
check(/((a)|(ab))((c)|(bc))/, 'abc', ['abc', 'a', 'a', u, 'bc', u, 'bc']);
check(/(z)((a+)?(b+)?(c))*/, 'zaacbbbcac', ['zaacbbbcac', 'z', 'ac', 'a', u, 'c']);
check(/(a*)*/, 'b', ['', u]);
check(/(a*)+?b|(?:x?){3}y/, 'xy', ['xy', u]);
check(/a[a-z]{2,4}?c|(?:ab){2,3}/, 'abababab', ['ababab']);
check(/(.*)(\d{5,})x/, 'a1234567x', ['a1234567x', 'a12', '34567']);
check(/<.*?>|\/\*[^]*?\*\//, '/* a * b */ */', ['/* a * b */']);

// Assertions and references.
check(/(?=(a+))a*b\1/, 'baaabac', ['aba', 'a']);
check(/(.*?)a(?!(a+)b\2c)\2(.*)/, 'baaabaac', ['baaabaac', 'ba', u, 'abaac']);
check(/(?<=(\d+)(\d+))$/, '1053', ['', '1', '053']);
check(/(?<=\1(a))b|(?<!x)c/, 'ab xc aab', ['b', 'a']);
check(/^b$/m, 'ab\nb\r', ['b']);
check(/\bis\B./, 'this is isn', ['isn']);
check(/(é)\1/i, 'éÉ', ['éÉ', 'é']);

// Case and code points.
check(/\u017f|\u212a/i, 'sk', null);
check(/\u017f\u212a/iu, 'Sk', ['Sk']);
check(/\W|\Bſ/iu, 'aſ', ['ſ']);
check(/\B.\b|\bx/iu, 'ſſſ', ['ſ']);
check(/^.$/, '😀', null);
check(/^.+(.)$/u, '😀😀', ['😀😀', '😀']);
check(/\ude00|\ud83d/u, '😀', null);
check(/(?<=^.)\p{Lu}\P{L}\p{sc=Greek}/u, '😀A1α', ['A1α']);
check(/\P{Ll}/iu, 'a', ['a']);
check(/\P{Ll}/iv, 'aA', null);
check(/\p{Script=Sidetic}/u, '\u{10940}', ['\u{10940}']);

// Set notation, modifiers and names.
check(/[[\p{L}--[a-z]]&&\p{ASCII}]+/v, 'aéBCd', ['BC']);
check(/[\q{a|abc|ab}--\q{abc}]/v, 'abc', ['ab']);
check(/^\p{RGI_Emoji}$/v, '👩‍👩‍👧', ['👩‍👩‍👧']);
check(/(?i:a(?-i:b))c/, 'ABc AbC Abc', ['Abc']);
check(/(?s:.)(?m:^)x/, 'ax\nx', ['\nx']);
assertEqual({ .../(?:(?<n>a)|(?<n>b))\k<n>(?<m>c)?/.exec('bb').groups }, { n: 'b', m: u });

// Annex B.
check(/\8\101\c1[\c1\d-x]{,2}]\k/, '8A\\c1-{,2}]k', ['8A\\c1-{,2}]k']);
check(/(?=a)*\2(b)/, '\x02b', ['\x02b', 'b']);

for (const [source, flags, message] of [
  ['(', '', 'Unterminated group'],
  [')', '', "Unmatched ')'"],
  ['a**', '', 'Nothing to repeat'],
  ['a{2,1}', '', 'numbers out of order in {} quantifier'],
  ['[b-a]', '', 'Range out of order in character class'],
  ['\\', '', '\\ at end of pattern'],
  ['\\-', 'u', 'Invalid escape'],
  ['\\p{letter}', 'u', 'Invalid property name'],
  ['\\p{RGI_Emoji}', 'u', 'Invalid property name'],
  ['[^\\q{ab}]', 'v', 'Negated character class may contain strings'],
  ['[a&&b--c]', 'v', 'Invalid set operation in character class'],
  ['(?<a>)(?:(?<a>)|b)', '', 'Duplicate capture group name'],
  ['(?<a>)\\k<b>', '', 'Invalid named capture referenced'],
  ['(?i-i:)', '', 'Repeated flag in flag group'],
])
  assertSame(assertThrows(() => new RegExp(source, flags), SyntaxError).message, `Invalid regular expression: /${source}/${flags}: ${message}`);
assertThrows(() => new RegExp('', 'uv'), SyntaxError, "Invalid flags supplied to RegExp constructor 'uv'");
assertThrows(() => new RegExp('('.repeat(100_000)), SyntaxError);
