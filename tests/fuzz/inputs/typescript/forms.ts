import d, { type T, a as b, c } from 'a'; import type * as N from 'b'; import r = require('r');
import alias = c.d; export { b, type T }; export * as all from 'c'; export default b;
export let x!: Array<Array<T>>= [], y = x as unknown as string[] satisfies object;
type M<in out T extends U = V> = { -readonly [K in keyof T as `a${K}`]+?: T[K] extends infer I extends 1 ? I : never };
interface I extends J<K> { new <T>(this: T, { a }?: A, ...r: [a?: 1, ...B[]]): asserts this is T; get x(): 1 }
declare module 'm' { export const a = 1, b: unique symbol; class C { private x; static m(): void } }
export const enum E { A, B = A << 1, 'c d' = `s`, F = f(), G }
namespace A.B { export function f() { return later; } export import g = E.A; }
namespace A.B { export let later = <T,>(a?: T, b = 1): T => a!; export class K {} }
abstract class C<T> extends D<T> implements I {
  [key: string]: any; declare a: 1; abstract m(): void; static readonly b?: 2 = 2;
  constructor(); constructor(private p = 1, public q?: T) { super(); }
}
function f(a: string): void; function f<const T>(a: any) { return a ? (b) : c => <T>d?.<1>(r!)!.e<T>; }
y = x ? async <T extends 1>(b): c => d : alias < d > (1);
