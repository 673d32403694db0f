// Options: --max-heap=16
// Skip: gc-stress
// One step that goes far past the limit is still an error that the script can catch.
assertThrows(() => {
  let text = 'abcdefghijklmnopqrstuvwxyz012345';
  for (let i = 0; i < 21; i++) text += text;
  const kept = [text.charCodeAt(5)];
  while (kept.length < 1e5) kept.push([text]);
}, RangeError);
assertEqual(Array.from({ length: 1000 }, (_, i) => i).length, 1000);
