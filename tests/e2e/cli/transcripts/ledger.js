"use strict";
const entries = [];
const totals = { count: 0, sum: 0 };

function post(amount) {
  try {
    entries.push(amount);
    totals.count++;
    totals.sum += amount;
    return "posted";
  } finally {
    console.log("after " + amount);
  }
}

class Entry {
  constructor(amount) {
    this.amount = amount;
  }
}

function main() {
  const all = postAll([10, 20, 30]);
  console.log(JSON.stringify(all));
  const entry = new Entry(40);
  later(entry);
}

function postAll(amounts) {
  return amounts.map(post);
}

async function later(entry) {
  console.log("later " + entry.amount);
}

main();
