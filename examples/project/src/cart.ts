import { Decimal } from 'decimal.js';

export enum Tax { Food = 5, Other = 20 }

export interface Item { name: string; price: string; tax: Tax }

export class Cart {
  constructor(private readonly items: Item[]) {}

  total(): Decimal {
    let sum = new Decimal(0);
    for (const item of this.items) {
      const gross = new Decimal(item.price).times(100 + item.tax).div(100);
      sum = sum.plus(gross);
    }
    return sum;
  }
}
