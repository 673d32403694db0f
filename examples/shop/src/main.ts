// A shop with three bugs. README.md shows how to find each.
import { catalog } from "./catalog.js";
import { quote } from "./pricing.js";
import { receipt } from "./receipts.js";
import { Stock } from "./stock.js";

const stock = new Stock();

async function order(customer: string, product: string, isMember: boolean): Promise<void> {
  if (await stock.reserve(product, customer)) console.log(receipt(customer, product, quote(product, isMember)));
}

async function main(): Promise<void> {
  for (const product of Object.keys(catalog)) stock.fill(product, 5);
  await order("Ada", "tea", true);
  await order("Bob", "tea", false);
  await Promise.all([order("Cy", "jam", false), order("Dominic", "jam", false)]);
  console.log("jam left:", stock.count("jam"));
  for (let copy = 0; copy < 500; copy++) receipt("Ada", "tea", "3.78");
}

main();
