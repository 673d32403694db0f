// Exports are live properties; declarations merge; what holds only types does not exist.
const shadowed = 'outer', toString = 'outer';
namespace Counter {
  var hidden = 1;
  export let count = hidden, unset: number;
  export var { a, b: [b] } = { a: 2, b: [3] };
  export const early = hoisted();
  export function hoisted() { return ++count; }
  export class Class { static self = Class; }
  export enum Enum { A = count }
  export interface Type {}
  export declare let supplied: string;
  export const read = () => [count, unset, supplied, shadowed, toString, eval('typeof hidden')];
}
assertEqual(Object.keys(Counter), ['count', 'a', 'b', 'early', 'hoisted', 'Class', 'Enum', 'read']);
assertEqual([Counter.count, Counter.b, Counter.Enum.A, Counter.Class.self.name], [2, 3, 2, 'Class']);
Counter.count = 10;
Counter.unset = 4;
Counter.supplied = 's';
assertEqual([Counter.hoisted(), Counter.count, typeof hidden], [11, 11, 'undefined']);
assertEqual(Counter.read(), [11, 4, 's', undefined, 'outer', 'number']);

// An earlier body sees what a later one exports, and the reverse, but never what one keeps.
namespace Counter {
  export const shadowed = 'later', sees = [count++, hoisted(), typeof hidden];
  const a = 'own';
  export const own = a;
}
assertEqual([Counter.read()[3], Counter.sees, Counter.own, Counter.a], ['later', [11, 13, 'undefined'], 'own', 2]);

namespace A.B.C { export const deep = () => [fromA, fromB, C === A.B.C]; }
namespace A { export const fromA = 1; export namespace B { export const fromB = 2; } }
namespace A { namespace B { export const apart = typeof fromB; } export const apart = B.apart; }
assertEqual([A.B.C.deep(), A.apart, Object.keys(A.B)], [[1, 2, true], 'undefined', ['C', 'fromB']]);

function callable() { return callable.extra; }
namespace callable { export const extra = 1; }
class Merged { static own = 2; }
namespace Merged { export const extra = Merged.own + 1; }
enum Color { Red }
namespace Color { export function parse(name: string) { return [Color[name], typeof Red]; } }
assertEqual([callable(), Merged.extra, Color.parse('Red')], [1, 3, [0, 'undefined']]);

namespace OnlyTypes { export type T = 1; export namespace Inner { interface I {} } import Unused = A.B; }
namespace Value { export type T = 1; }
const Value = 'value';
assertEqual([typeof OnlyTypes, Value], ['undefined', 'value']);

import Deep = A.B.C;
import deep = Deep.deep;
import Type = OnlyTypes.Inner;
namespace Aliases {
  import Local = Counter.Enum;
  import Dropped = Missing.Type;
  export import Exported = Local.A;
  export import AlsoType = OnlyTypes.Inner;
  let typed: Dropped;
}
namespace Mixed { export const value = 1; export namespace Types { export interface I {} } }
namespace Passes { export import I = Mixed.Types.I; export const after = 1; }
assertEqual([Passes.I, Passes.after], [undefined, 1]);
assertEqual([deep()[0], Aliases], [1, { Exported: 2 }]);
