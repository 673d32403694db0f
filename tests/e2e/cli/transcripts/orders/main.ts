import Mustache from 'mustache';
import { Basket, Item, Size } from './basket.js';

const items: Item[] = [
  { name: 'tea', price: 4, size: Size.Small },
  { name: 'pot', price: 30, size: Size.Large },
];
const basket = new Basket<Item>('Ada');
for (const item of items) basket.add(item);
const text = Mustache.render('{{owner}} owes {{total}}', basket as object);
console.log(text);
