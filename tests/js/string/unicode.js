assertSame('Hello, World [@`{] az AZ'.toUpperCase(), 'HELLO, WORLD [@`{] AZ AZ');
assertSame('Hello, World [@`{] az AZ'.toLowerCase(), 'hello, world [@`{] az az');
assertEqual(['ßÿµ'.toUpperCase(), 'ﬃ'.toUpperCase(), '𐐨'.toUpperCase(), 'İ'.toLowerCase()], ['SSŸΜ', 'FFI', '𐐀', 'i\u0307']);
assertEqual(['ΟΔΟΣ', 'Σ', 'ΑΣ.Α', 'Α.Σ Α'].map((text) => text.toLowerCase()), ['οδος', 'σ', 'ασ.α', 'α.ς α']);
for (let code = 0; code < 256; code++) {
  const narrow = String.fromCharCode(code).repeat(17);
  assertSame(narrow.toUpperCase() + '€', (narrow + '€').toUpperCase());
  assertSame(narrow.toLowerCase() + '€', (narrow + '€').toLowerCase());
}

const forms = (text) => ['NFC', 'NFD', 'NFKC', 'NFKD'].map((form) => text.normalize(form));
assertEqual(forms('\u1e9b\u0323'), ['\u1e9b\u0323', '\u017f\u0323\u0307', '\u1e69', 's\u0323\u0307']);
assertEqual(forms('\u1100\u1161\u11a8'), ['\uac01', '\u1100\u1161\u11a8', '\uac01', '\u1100\u1161\u11a8']);
assertEqual(forms('\u0958\ud800'), Array(4).fill('\u0915\u093c\ud800'));
assertEqual(forms('xê\u0301 ²e\u0301'), ['x\u1ebf ²é', 'xe\u0302\u0301 ²e\u0301', 'x\u1ebf 2é', 'xe\u0302\u0301 2e\u0301']);
assertSame('\u{2f800}\u{11099}\u{110ba}'.normalize(), '\u4e3d\u{1109a}');
assertSame('\ua7f1\u1acf\u1add'.normalize('NFKD'), 'S\u1add\u1acf'); // new in Unicode 17
assertThrows(() => ''.normalize('nfc'), RangeError);

const sorted = [' ', '_x', '-', '1', '10', '2', 'a', 'A', 'á', 'à', 'ab', 'Ab', 'b', 'B', 'z', 'я'];
assertEqual(sorted.toReversed().sort((a, b) => a.localeCompare(b)), sorted);
assertSame('é'.localeCompare('e\u0301'), 0);

assert('a😀'.isWellFormed() && !'\ude00\ud83d'.isWellFormed());
assertSame('\ude00😀\ud83d'.toWellFormed(), '\ufffd😀\ufffd');
