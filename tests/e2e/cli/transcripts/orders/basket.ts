import { Postage } from './postage.cjs';

export enum Size { Small = 1, Large }

export interface Item {
  name: string;
  price: number;
  size?: Size;
}

export class Basket<T extends Item> {
  total: number = 0;

  constructor(public readonly owner: string) {}

  add(item: T): void;
  add(item: T, count: number = 1): void {
    const cost: number = item.price * count + Postage.charge(item.size! as number || 1);
    this.total += cost;
  }
}
