// Assertions, type arguments and arrows, above all where they could be read in two ways.
const id = <T,>(x: T): T => x;
const box: any = { n: 1, get() { return this; }, list: [0] };
let a: any = 1, b: any = 2, c: any = 3, d: any = 4;

// What is asserted is still a reference.
(a as any) = 5; a! += 1; (<any>a)++; ++a!; (a satisfies number as any) *= 2;
[(b as any), c!] = [7, 8];
({ n: box.n!, m: (d as any) = 9 } = { n: 2 } as any);
for ((box.list[0] as any) of [3]);
assertEqual([a, b, c, d, box.n, box.list[0]], [16, 7, 8, 9, 2, 3]);
assert(box.get!() === box && (box.get as any)() === box && (<any>box.get)<1>() === box);
assert(delete (box as any).list! && !('list' in box));
assertSame(typeof (missing as any), 'undefined');
assertSame((eval as any)('a'), 16);

// `!` does not end a chain, but parentheses do.
const none: any = null;
assertSame(none?.x!.y!(), undefined);
assertSame(none?.<number>(1), undefined);
assertThrows(() => (none?.x as any).y, TypeError);

// Precedence, and literals.
assertSame(1 + 2 as number * 3, 9);
assertSame(-<number>2 + <any>'3', '-23');
assertSame(1 as number < 2, true);
assertEqual(['a' as const, <string>'b', 1n as bigint, (/c/g as RegExp).flags, `d`!], ['a', 'b', 1n, 'g', 'd']);
assertSame(a as any ? 'yes' : 'no', 'yes');
const named = (() => {}) as any, Named = class {} as any;
assertEqual([named.name, Named.name, String(Named).replace(/\s/g, '')], ['named', 'Named', 'class{}']);

// Type arguments, or comparisons.
[a, b, c, d] = [1, 2, 3, 4];
assertSame(id<Array<Array<1>>>([]).length, 0);
assertSame(id<<T>(x: T) => T>(id), id);
assertSame(id<string>`x`[0], 'x');
assertSame(id<number>, id);
assertSame(id<number> ?? 0, id);
assertSame(new Map<string, { a: 1 }>().size + (new Set<1>).size, 0);
assertEqual([a < b, c > d], [true, false]);
assertEqual([a < b > c, a < b > -c, a < b >= c, a < d >> b, a << b > c], [false, true, false, false, true]);
assertEqual(((...all: any[]) => all)(id < b, c > (d)), [4]);
const instantiated = id<number>
assertSame(instantiated, id);

// Arrows.
assertEqual(((x?: number, y: number = 2, { z }: any = {}, ...rest: any[]): any[] => [x, y, z, rest])(),
            [undefined, 2, undefined, []]);
assertSame(((x = 1, y?) => x)(), 1);
assertSame((<T extends number = 1, const U = 2>(x: T) => x)(3), 3);
assertSame(((x: any): x is string => !x)(0), true);
assertSame(((): (() => number) => () => 5)()(), 5);
assertSame(<any>(a), 1);
const async = (x: any) => x;
assertEqual([async<number>(1), a ? async(2) : 3], [1, 2]);
for (const each of [async <T,>(x: T) => x, async <T extends 1>(x?: T): Promise<any> => x, async (x: 1) => x])
  assert(each(1) instanceof Promise);

// A colon after parentheses belongs to the conditional, unless another colon follows the arrow.
function choices(yes: any) {
  return [
    yes ? (b) : c => d,
    yes ? (b) : c => d : a,
    yes ? (b + c) : c => d,
    yes ? (b: any) : c => d : a,
    yes ? x => (b) : c => d,
    yes ? yes ? (b) : c => d : a => b : c,
    yes ? (b)! : c => d,
    yes ? b = (b) : c => d,
  ].map((each) => (typeof each === 'function' ? `=> ${each()}` : each));
}
assertEqual(choices(true), [2, '=> 4', 5, '=> 4', '=> 2', '=> 4', 2, 2]);
assertEqual(choices(false), ['=> 4', 1, '=> 4', 1, '=> 4', 3, '=> 4', '=> 4']);
assert((0 ? (b) : c => async (): T => d)()() instanceof Promise);
switch (a) {
  case (1): a = (x: 1) => x;
}
assertSame(a(6), 6);
