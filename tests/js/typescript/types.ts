// Every form of type is passed over, in declarations and in functions that are compiled later.
type Keyed<in out T extends object = {}, const_ = 1> = {
  -readonly [K in keyof T as `get${Capitalize<K & string>}`]+?: T[K];
};
type Head<T> = T extends [infer H extends string, ...infer _] ? H : never;
type Loose<T> = T extends (infer U extends number ? 1 : 0) ? 1 : 0;
type Same<X, Y> = (<T>() => T extends X ? 1 : 2) extends <T>() => T extends Y ? 1 : 2 ? true : false;
type Tuple = readonly [first: 1, second?: -2n, ...rest: Array<Array<`a${number}`>>];
type Many =
  | typeof import('./none', { with: { 'resolution-mode': 'import' } })
  | import('./none').A.B<1>
  | (abstract new (...args: any[]) => object)
  | (({ a, b: [c] }: any, [, d]?: any) => void)
  | (string)[]
  | typeof Array<string>;
interface Shape<T> extends Iterable<T>, Record<string, any> {
  <U>(this: U): U
  new (): this
  readonly [index: number]: T,
  [Symbol.iterator]?(): any
  get size(): number; set size(value);
  get?: 1; set<U>(): void; readonly: 2; new?: 3; 'quoted'(): void; 4: 5
  check(x: unknown): asserts x is string
  isEmpty(): this is []
}
declare const ambient: unique symbol, constant = 1;
declare function ambientFunction<T>(x: T): T;
declare abstract class Ambient<T> extends Map<T, T> implements Shape<T> { private constructor(); static x; #p }
declare enum AmbientEnum { A = 1 << 2, B = 'b'.length }
declare namespace Outer.Inner { function f(): void; export import A = Outer; }
declare module 'elsewhere' { import x, * as y from 'z'; export { x as default }; export = y; }
assertEqual([typeof ambient, typeof ambientFunction, typeof Ambient, typeof AmbientEnum, typeof Outer],
            Array(5).fill('undefined'));

function overloaded(a: string): string;
function overloaded(a: number, { b }?: { b: number }): number
function overloaded<T>(this: void, a?: T, { b }: any = { b: /\)/.source.length }, ...rest: T[]): any {
  type Local = 1;
  interface Other {}
  let late!: number, list: Array<Array<number>>= [[b]];
  for (const each: number[] of list) late = each[0];
  try { throw a; } catch (error: unknown) { return [error, late, rest]; }
}
assertEqual(overloaded(1), [1, 2, []]);
assertSame(overloaded.length, 1);

const methods = {
  plain<T>(x: T): T { return x; },
  async *later<T>(this: object): AsyncGenerator<T> {},
  get value(): number { return 1; },
  set value(x: number) {},
  get<T>(): string { return 'get'; },
};
assertEqual([methods.plain<number>(1), methods.value, methods.get()], [1, 1, 'get']);
assertSame(function <T>(x: T) { return x; }(2), 2);

// TypeScript's words are still names, and begin a declaration only on one line.
let type: any = 1, namespace = 2, declare: any = 3, abstract = 4, satisfies = 5, as = 6, module = 7;
type
as
declare
namespace
abstract
class NotAbstract {}
module
satisfies
{}
type = type as any as number + declare;
declare in {};
type instanceof Object;
assertEqual([type, namespace, declare, abstract, satisfies, as], [4, 2, 3, 4, 5, 6]);

// A type ends at a line break, and joins no two statements.
let first = 1 as number
;[first] = [2]
let second: number
[second] = [3]
type Between = 1
(first += second)
assertSame(first, 5);
