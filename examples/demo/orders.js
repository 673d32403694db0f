class Line {
  constructor(item, quantity, cents) {
    this.item = item;
    this.quantity = quantity;
    this.cents = cents;
  }
}

function discount(line) {
  return line.quantity >= 10 ? 0.15 : 0;
}

function price(line) {
  const gross = line.quantity * line.cents;
  const rate = discount(line);
  return Math.round(gross * (1 - rate));
}

function total(lines) {
  const prices = lines.map(price);
  return prices.reduce((sum, cents) => sum + cents, 0);
}

const order = [
  new Line('flask', 2, 1250),
  new Line('pipette', 12, 199),
  new Line('slide', 50, 12),
];
console.log(`Total: $${(total(order) / 100).toFixed(2)}`);
