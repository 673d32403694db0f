"use strict";
function price(item) {
  const cost = item.unit * item.count;
  return cost;
}

class Cart {
  constructor(items) {
    this.items = items;
  }

  total() {
    let sum = 0;
    for (let i = 0; i < this.items.length; i++) {
      sum += price(this.items[i]);
    }
    return sum;
  }
}

function factorial(n) {
  if (n <= 1) return 1;
  const rest = factorial(n - 1);
  return n * rest;
}

function main() {
  const cart = new Cart([
    { name: "tea", unit: 3, count: 2 },
    { name: "jam", unit: 5, count: 1 },
    { name: "rye", unit: 2, count: 4 },
  ]);
  const total = cart.total();
  console.log("total " + total);
  const ways = factorial(4);
  console.log("ways " + ways);
}

main();
