// The types put each statement on another line than in the compiled script.
interface Box {
  width: number;
  height: number;
}

function area(box: Box): number {
  const product: number = box.width * box.height;
  return product;
}

const door: Box = { width: 2, height: 7 };
console.log('area', area(door));
