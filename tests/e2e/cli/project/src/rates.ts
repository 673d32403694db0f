export interface Item {
  name: string;
  cents: number;
}

export const factor: number = 3;
export let calls = 0;

// main.ts has a `config` too, and only this module has a `secret`.
const config = { owner: "rates", rounding: Math.round };
const secret = new Map<string, number>([["tea", 1]]);

export class RateError extends Error {}

export function scale(amount: number): number {
  const scaled = config.rounding(amount * factor) + secret.size;
  calls++;
  return scaled;
}

export function check(item: Item): void {
  if (item.cents < 0) throw new RateError(`${item.name} is below zero`, { cause: item.cents });
}
