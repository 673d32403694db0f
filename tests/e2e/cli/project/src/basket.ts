import Mustache from "mustache";
import { type Item, check, scale } from "./rates.js";

export class Basket {
  #count = 0;
  items: Item[] = [];

  add(item: Item): void {
    check(item);
    this.items.push(item);
    this.#count++;
  }

  total(discount: number): number {
    let sum = 0;
    for (const item of this.items) {
      const price = scale(item.cents);
      sum += price * price - discount;
    }
    return sum * this.#count;
  }

  describe(): string {
    const view = {
      count: () => {
        return this.#count;
      },
    };
    const text = Mustache.render("{{count}} items", view);
    return text + text.length;
  }
}
