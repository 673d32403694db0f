// Skip: gc-stress
let chain = null;
for (let i = 0; i < 1e6; i++) chain = { next: chain };
assertThrows(() => structuredClone(chain), RangeError);
