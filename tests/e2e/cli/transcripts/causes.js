class StoreError extends Error {}
class FullError extends StoreError {}

function save(size) {
  if (size > 9) throw new FullError("no room for " + size);
  throw new RangeError("too small");
}

function attempt(size) {
  try {
    save(size);
  } catch (cause) {
    throw Object.assign(new Error("cannot save", { cause }), { size });
  }
}

for (const size of [1, 10, 20]) {
  try {
    attempt(size);
  } catch {}
}
