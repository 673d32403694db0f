// A bank whose books stop balancing. The sessions beside this file look into it.
"use strict";

class Account {
  constructor(owner, balance) {
    this.owner = owner;
    this.balance = balance;
  }
}

function transfer(from, to, amount) {
  from.balance -= amount;
  to.balance += amount;
}

function statement(account) {
  const view = account; // the bug: this was meant to be a copy
  view.balance = view.balance.toFixed(2);
  return `${view.owner}: ${view.balance}`;
}

function main() {
  const ada = new Account("Ada", 100);
  const bob = new Account("Bob", 50);
  transfer(ada, bob, 30);
  transfer(bob, ada, 5);
  console.log(statement(bob));
  transfer(ada, bob, 10);
  console.log(`Bob ends with ${bob.balance}`);
}

main();
