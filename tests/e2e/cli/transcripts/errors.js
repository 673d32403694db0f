function parse(text) {
  if (text === "") throw new RangeError("empty");
  return text.length;
}

function tolerant(text) {
  try {
    return parse(text);
  } catch (error) {
    return -1;
  }
}

async function later() {
  await null;
  return tolerant("");
}

async function main() {
  await later();
  setTimeout(function tick() {
    parse("");
  }, 0);
}

main();
