// Values, reverse maps, merging and scope.
enum Plain { A, B, C = 10, D, 'e f', ['g'] = -1, H = 0.5, I }
assertEqual(Object.entries(Plain), Object.entries({
  0: 'A', 1: 'B', 10: 'C', 11: 'D', 12: 'e f', A: 0, B: 1, C: 10, D: 11, 'e f': 12,
  g: -1, '-1': 'g', H: 0.5, 0.5: 'H', I: 1.5, 1.5: 'I',
}));

const prefix = 'p', shift = 3, A = 'outer';
enum Text { A = 'a', B = `b`, C = A + B, D = `${prefix}${C}`, E = Text.A }
assertEqual(Text, { A: 'a', B: 'b', C: 'ab', D: 'pab', E: 'a' });

enum Flags { A = 1 << shift, B = A << 1, Both = A | B, Next, Other = Plain.D, After, Power = 2 ** 5 % 7, Not = ~0 }
assertEqual([Flags.Both, Flags.Next, Flags.After, Flags[25], Flags.Power, Flags[-1]], [24, 25, 12, 'Next', 4, 'Not']);

enum Computed { Length = 'abc'.length, Lazy = (() => Length + 1)(), Huge = 1 / 0 }
assertEqual([Computed[3], Computed.Lazy, Computed[Infinity]], ['Length', 4, 'Huge']);

enum Merged { First = 1 }
enum Merged { Second = First + 1, Alias = First }
assertEqual(Merged, { First: 1, Second: 2, Alias: 1, 1: 'Alias', 2: 'Second' });

// A const enum may be used before it is declared, even if it is ambient.
assertEqual([Early.B, Ambient.A], [3, 'a']);
const enum Early { A = 1, B = A + Early.A * 2 }
declare const enum Ambient { A = 'a' }

function local(n: number) {
  const early = Constant.A;
  const enum Constant { A = 7 }
  enum Plain { X = n }
  const made = [];
  for (let i = 0; i < 2; i++) {
    enum Plain { Y = i }
    enum Plain { Z = Y + 1 }
    made.push(() => Plain);
  }
  return [early, Plain, ...made.map((get) => get())];
}
assertEqual(local(5), [7, { X: 5, 5: 'X' }, { Y: 0, Z: 1, 0: 'Y', 1: 'Z' }, { Y: 1, Z: 2, 1: 'Y', 2: 'Z' }]);
assertSame(local(6)[1][5], undefined);
