const text = (bytes) => String.fromCharCode(...bytes);
for (const [plain, encoded] of Object.entries({ '': '', f: 'Zg==', fo: 'Zm8=', foo: 'Zm9v', foob: 'Zm9vYg==' })) {
  const bytes = Uint8Array.fromBase64(encoded, { lastChunkHandling: 'strict' });
  assertEqual([text(bytes), bytes.toBase64(), bytes.buffer.byteLength], [plain, encoded, plain.length]);
}
assertSame(Uint8Array.of(251, 255).toBase64({ alphabet: 'base64url', omitPadding: true }), '-_8');
assertSame(text(Uint8Array.fromBase64(' Zm9\nvYg ')), 'foob');
assertSame(text(Uint8Array.fromBase64('Zm9vYg=', { lastChunkHandling: 'stop-before-partial' })), 'foo');
for (const bad of ['Z', 'Zg=', 'Zg===', 'Zg==Zg==', 'Z-==', 'Zg\u00a0']) assertThrows(() => Uint8Array.fromBase64(bad), SyntaxError);
assertThrows(() => Uint8Array.fromBase64('Zh==', { lastChunkHandling: 'strict' }), SyntaxError);
assertEqual(new Uint8Array(5).setFromBase64('Zm9vYmFy'), { read: 4, written: 3 });

assertSame(Uint8Array.fromHex('00fF1a').toHex(), '00ff1a');
const partial = new Uint8Array(2);
assertThrows(() => partial.setFromHex('aaxx'), SyntaxError);
assertEqual([...partial], [0xaa, 0]);
