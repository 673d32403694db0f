const order = [];
class Base {
    first = order.push("field");
    [(order.push("key"), "computed")] = () => {};
    #count = 0;
    static #instances = 0;
    static { order.push(`static ${this.name}`); }
    constructor() { order.push("constructor"); Base.#instances++; this.made = new.target; }
    get #twice() { return this.#count * 2; }
    set #twice(value) { this.#count = value / 2; }
    #step() { return this.#twice += 2; }
    step() { return this.#step(); }
    overwrite() { this.#step = 1; }
    static has(object) { return [#count in object, #step in object]; }
    static instances() { return this.#instances; }
    static describe() { return "base"; }
}
class Derived extends Base {
    own = super.step();
    constructor() { const build = () => eval("super()"); build(); }
    static describe() { return `${super.describe()} derived`; }
    write() { super.written = 1; }
}
const derived = new Derived();
assertEqual(order, ["key", "static Base", "field", "constructor"]);
assertEqual([derived.own, derived.step(), derived.made, derived.computed.name], [2, 4, Derived, "computed"]);
assertEqual([Base.has(derived), Base.has({}), Base.instances(), Derived.describe()], [[true, true], [false, false], 1, "base derived"]);
derived.write();
assert(Object.hasOwn(derived, "written"));
assertEqual(Object.keys(Base.prototype), []);
assert(String(Derived).startsWith("class Derived extends Base {") && String(Derived).endsWith("}"));

assertThrows(() => Derived.instances(), TypeError, "#instances");
assertThrows(() => derived.step.call({}), TypeError, "Receiver must be an instance of class Base");
assertThrows(() => derived.overwrite(), TypeError, "Private method '#step' is not writable");
assertThrows(() => Base(), TypeError, "Class constructor Base cannot be invoked without 'new'");
assertThrows(() => class extends Math {}, TypeError, "is not a constructor or null");
assertThrows(() => new class extends Base { constructor() {} }, ReferenceError, "Must call super constructor");
assertThrows(() => new class extends Base { constructor() { this.a; super(); } }, ReferenceError);
assertThrows(() => new class extends Base { constructor() { super(); super(); } }, ReferenceError, "only be called once");
assertThrows(() => new class extends Base { constructor() { try { return 1; } catch {} } }, TypeError);
assertThrows(() => class { [Object.freeze({}).a = 1]() {} }, TypeError);
assertThrows(() => { (class Named { static { Named = 1; } }); }, TypeError);
assertSame(new class extends null { constructor() { return Math; } }, Math);
assertEqual([...new class extends Array {}(1, 2)], [1, 2]);

// Each evaluation of a class has private names of its own.
const make = () => class { #a; static has(object) { return #a in object; } };
assertSame(make().has(new (make())()), false);
let inner;
class Outer { field = 1; [(inner = class { constructor() {} }, "key")]() {} }
assertEqual(Object.keys(new inner()), []);
