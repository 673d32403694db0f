// The program that each real client debugs.
const TAX = 0.25;
const items = [
  { name: 'tea', price: 4, count: 3 },
  { name: 'cup', price: 12, count: 2 },
  { name: 'pot', price: 30, count: 1 },
];

function cost(item) {
  const net = item.price * item.count;
  return net * (1 + TAX);
}

class Cart {
  #lines = new Map();

  add(list) {
    let total = 0;
    for (const item of list) {
      const amount = cost(item);
      this.#lines.set(item.name, amount);
      total += amount;
    }
    return total;
  }
}

function pay(total, limit) {
  if (total > limit) throw new RangeError(`${total} is over the limit`);
}

const total = new Cart().add(items);
try {
  pay(total, 50);
} catch (error) {
  console.log('refused:', error.message);
}
