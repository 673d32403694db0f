// Modifiers, members that are only types, and parameter properties.
const log: any[] = [];
abstract class Base<T = 1> implements Iterable<T>, Object {
  [key: string]: any;
  static [key: number]: any;
  declare declared: T;
  declare static alsoDeclared: T;
  abstract field?: T;
  protected abstract get accessor(): T;
  abstract method<U>(): U
  abstract [Symbol.iterator](): any;
  private static readonly count: number = 1;
  public optional?: T;
  definite!: T;
  readonly #own: number = 2;
  maybe?(): void;
  own(): number;
  own(extra: number): number;
  own<U>(extra = 0) { return this.#own + extra; }
  public static async *many?<U>() {}
}
class Derived extends Base<Array<number>> implements Object {
  override get accessor() { return []; }
}
assertEqual(Object.keys(new Derived()), ['optional', 'definite']);
assertEqual(Object.keys(Base), ['count']);
assertEqual(Reflect.ownKeys(Base.prototype), ['constructor', 'own']);
assertSame(new Derived().own(1), 3);

class Words {
  public; private?: 1; readonly!: 1; declare = 1; abstract: 1; static?: 1; get?: 1; async!: 1
  override() {}
  protected<T>() {}
  static static() {}
  accessor
  next
}
assertEqual(Object.keys(new Words()),
            ['public', 'private', 'readonly', 'declare', 'abstract', 'static', 'get', 'async', 'accessor', 'next']);
assertEqual([class<T> {}.name, class implements Object {}.name], ['', '']);

// Parameter properties are the first fields, and get their values after the other fields.
class Point {
  early = (this as any).x;
  constructor();
  constructor(x: number, plain?: number);
  constructor(public x: number = 1, plain?: number, private readonly y = x + 1, protected z?: 1) {
    log.push(this.x, this.y);
    x = 100;
  }
}
assertEqual(Object.entries(new Point(3)), [['x', 3], ['y', 4], ['z', undefined], ['early', undefined]]);
assertEqual(log.splice(0), [3, 4]);

function makeClasses() {
  class Parent { set name(value: string) { log.push('setter'); } }
  class Child extends Parent {
    constructor(override name: string, readonly readonly: number) {
      log.push('before');
      try { super(); log.push(this.name); } finally { log.push((() => this.readonly)()); }
    }
  }
  return class extends Child { other = 1; constructor(public last = 2) { super('n', 3); } };
}
assertEqual(Object.entries(new (makeClasses())()), [['name', 'n'], ['readonly', 3], ['last', 2], ['other', 1]]);
assertEqual(log.splice(0), ['before', 'n', 3]);
