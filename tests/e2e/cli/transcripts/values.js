class Point {
  #secret = 7;
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
}

function inspect(text) {
  const point = new Point(1, 2);
  const ring = { name: "ring" };
  ring.self = ring;
  const lazy = { get costly() { throw new Error("a getter ran"); } };
  let count = 0.1 + 0.2;
  debugger;
  console.log(text + count);
}

inspect("red \x1b[31m bell \x07 nul \0 é 😀 ");
