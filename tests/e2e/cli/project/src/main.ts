import { Basket } from "./basket.js";
import { calls, factor as rate, scale } from "./rates.js";
import * as rates from "./rates.js";

const config = { owner: "main", discount: 2 };
Object.assign(globalThis, { configure: () => config }); // so that minifiers and V8 keep it

function fill(basket: Basket, names: string[]): void {
  names.forEach((name, index) => {
    basket.add({ name, cents: 10 * (index + 1) });
  });
}

const basket = new Basket();
fill(basket, ["tea", "jam"]);
fill(basket, ["rye"]);
console.log(config.owner, basket.total(config.discount), scale(rate), calls, rates.calls);
console.log(basket.describe());
try {
  basket.add({ name: "debt", cents: -1 });
} catch (error) {
  console.log(config.owner, `${error}`);
}
