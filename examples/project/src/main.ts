import { Cart, Item, Tax } from './cart';

const items: Item[] = [
  { name: 'tea', price: '4.20', tax: Tax.Food },
  { name: 'pot', price: '29.90', tax: Tax.Other },
];
console.log(`Total: ${new Cart(items).total().toFixed(2)}`);
