assertEqual([0x1f, 0o17, 0b11, 017, 089, 1_000, .5, 5., 1e3, 1234567890123], [31, 15, 3, 15, 89, 1000, 0.5, 5, 1000, 1234567890123]);
assertSame(0xffn + 1_0n, 265n);
assertEqual([1 + 2 * 3, 1 / 0, -0, 0 * -1, -1 >>> 0, 1 << 31, 2 ** 3 ** 2, !0], [7, Infinity, -0, -0, 4294967295, -2147483648, 512, true]);
assertSame("\x41\u0042\u{43}\104\0\q\
!", "ABCD\u0000q!");
assertSame("\u{1F600}".length, 2);
assertSame(eval("`a\r\nb\rc`"), "a\nb\nc");
assertSame(`${1}${{ toString: () => "s", valueOf: () => "v" }}-${`${2}`}`, "1s-2");
assertSame(``, "");

const tag = (strings, ...values) => ({ strings, values });
const site = () => tag`a\n${1}\u`;
assertEqual([...site().strings, ...site().strings.raw], ["a\n", undefined, "a\\n", "\\u"]);
assertEqual(site().values, [1]);
assertSame(site().strings, site().strings);
assert(Object.isFrozen(site().strings) && Object.isFrozen(site().strings.raw));

const constants = () => [1, 2, 3, 4, 5, "six"];
constants()[0] = 9;
assertEqual(constants(), [1, 2, 3, 4, 5, "six"]);
assertEqual(Object.keys([, 1, , ...[2], ,]), ["1", "3"]);
assertSame([, 1, , ...[2], ,].length, 5);
const numbers = Array.from({ length: 100 }, (_, i) => i);
assertEqual(eval(`[${numbers.map(n => `numbers[${n}]`)}]`), numbers);
assertEqual(eval(`[${numbers}, ...[100]]`), [...numbers, 100]);
assert(/a/ !== /a/);

const key = Symbol("key"), __proto__ = 1;
const object = {
    1.50: "a", 0x10: "b", ...{ c: 1 }, ...null, ..."x",
    get pair() { return 1; }, set pair(value) {},
    [key]() {}, ["a" + "b"]: () => {}, 2: class {},
};
assertEqual(Object.keys(object), ["0", "2", "16", "1.5", "c", "pair", "ab"]);
assertEqual([object[key].name, object.ab.name, object[2].name], ["[key]", "ab", "2"]);
assertSame(Object.getOwnPropertyDescriptor(object, "pair").set.name, "set pair");
assertSame(Object.getPrototypeOf({ __proto__: null }), null);
assertEqual(Object.keys({ __proto__, ["__proto__"]: 2 }), ["__proto__"]);
assertSame({ __proto__: { f: () => 1 }, f() { return (() => super.f())() + 1; } }.f(), 2);

const original = { a: 1, [key]: 2, b: 3 }, copy = { ...original, a: 4, ...{ b: 5, c: 6 } };
assertEqual([original, copy, copy[key]], [{ a: 1, [key]: 2, b: 3 }, { a: 4, [key]: 2, b: 5, c: 6 }, 2]);
assert(Object.isExtensible({ ...Object.preventExtensions({ a: 1 }) }) && !Object.isFrozen({ ...Object.freeze({ a: 1 }) }));
assertEqual({ get a() { return 0; }, ...Object.create({ inherited: 1 }, { a: { value: 1, enumerable: true }, hidden: {} }) }, { a: 1 });
