import Decimal from "decimal.js";
import { type Product, catalog } from "./catalog.js";

const config = { memberShare: "0.9" };

function withDiscount(product: Product): Product {
  const discounted = Object.assign(product, { tags: [...product.tags, "member"] });
  discounted.price = new Decimal(product.price).times(config.memberShare).toFixed(2);
  return discounted;
}

export function quote(name: string, isMember: boolean): string {
  const product = catalog[name];
  return (isMember ? withDiscount(product) : product).price;
}
