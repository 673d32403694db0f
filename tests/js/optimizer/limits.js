// Optimized code that runs out of memory throws, as the interpreter does.
// Options: --max-heap=16
// Skip: gc-stress

for (const step of ['kept = { kept }', 'kept = [kept, 0.5]', 'list.push(i)', 'list[i] = i + 0.5', 'let was = kept; kept = () => was']) {
  const fill = Function('count', `let kept = null; const list = []; for (let i = 0; i < count; i++) { ${step}; } return kept;`);
  warm(fill, () => fill(30));
  assertThrows(() => fill(1e9), RangeError);
}
