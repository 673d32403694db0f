const bytes = (...values) => new Uint8Array(values);
const encoder = new TextEncoder();

assertSame(encoder.encoding, 'utf-8');
assertEqual([...encoder.encode('aé😀\ud800')], [97, 195, 169, 240, 159, 152, 128, 239, 191, 189]);
assertSame(encoder.encode().length, 0);
const room = new Uint8Array(6);
assertEqual(encoder.encodeInto('aé😀', room), { read: 2, written: 3 });
assertEqual(encoder.encodeInto('😀a', room), { read: 3, written: 5 });
assertThrows(() => encoder.encodeInto('a', []), TypeError, 'Uint8Array');
assertThrows(() => TextEncoder(), TypeError);
assertThrows(() => TextDecoder.prototype.decode.call(encoder), TypeError, 'TextDecoder');

const decode = (data, ...options) => new TextDecoder(...options).decode(data);
assertSame(decode(), '');
assertSame(decode(bytes(239, 187, 191, 97, 0, 98)), 'a\0b');
assertSame(decode(bytes(239, 187, 191), 'utf-8', { ignoreBOM: true }), '\ufeff');
assertSame(decode(bytes(97, 255, 226, 130, 98, 240, 159)), 'a\ufffd\ufffdb\ufffd');
assertSame(decode(new DataView(bytes(97, 98, 99).buffer, 1, 1)), 'b');
assertSame(decode(bytes(255, 254, 61, 216, 0, 222, 61, 216, 97, 0, 1).buffer, ' UTF-16 '), '😀\ufffda\ufffd');
assertSame(decode(bytes(0, 97), 'utf-16be'), 'a');
assertSame(decode(bytes(128, 233), 'latin1'), '€é');
assertSame(new TextDecoder('ascii').encoding, 'windows-1252');
assertThrows(() => decode(bytes(255), 'utf8', { fatal: true }), TypeError, 'not valid utf-8');
assertThrows(() => decode('text'), TypeError);
assertThrows(() => new TextDecoder('koi8-r'), RangeError, 'koi8-r');

class Stream extends TextDecoder {}
const stream = new Stream();
const text = 'é\ufeff😀€';
const pieces = [...encoder.encode(`\ufeff${text}`)].map((byte) => stream.decode(bytes(byte), { stream: true }));
assertSame(pieces.join('') + stream.decode(), text);
assertSame(stream.decode(bytes(226), { stream: true }) + stream.decode(), '\ufffd');

assertEqual(['', 'f', 'fo', 'foo', '\xff\0'].map((plain) => btoa(plain)), ['', 'Zg==', 'Zm8=', 'Zm9v', '/wA=']);
assertEqual(['', 'Zg', ' Z m\n8= ', '/wA='].map((coded) => atob(coded)), ['', 'f', 'fo', '\xff\0']);
for (const bad of ['Z', 'Zg=', 'Zg==Zg==', '-_', 'é'])
  assertSame(assertThrows(() => atob(bad), Error).name, 'InvalidCharacterError', bad);
assertSame(assertThrows(() => btoa('€'), Error).name, 'InvalidCharacterError');
