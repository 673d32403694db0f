const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

export class Stock {
  #left = new Map<string, number>();

  fill(product: string, count: number): void {
    this.#left.set(product, count);
  }

  count(product: string): number {
    return this.#left.get(product) ?? 0;
  }

  async reserve(product: string, customer: string): Promise<boolean> {
    const before = this.count(product);
    if (before === 0) return false;
    await pause(customer.length);
    this.#left.set(product, before - 1);
    return true;
  }
}
