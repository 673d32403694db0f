export let parcels = 0;

export namespace Postage {
  export let rate: number = 2;

  export function charge<T extends number>(weight: T): number {
    parcels++;
    return rate * weight;
  }
}
