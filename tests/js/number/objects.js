assertEqual([isNaN('x'), Number.isNaN('x'), isFinite('1'), Number.isFinite('1')], [true, false, true, false]);
assertEqual([5, 5.5, 2 ** 53, Infinity, '5'].map(Number.isInteger), [true, false, true, false, false]);
assertEqual([2 ** 53 - 1, 2 ** 53, -0].map(Number.isSafeInteger), [true, false, true]);
assertEqual([Number.EPSILON, Number.MIN_VALUE, Number.MIN_SAFE_INTEGER], [2 ** -52, 5e-324, 1 - 2 ** 53]);
assertEqual(Object.getOwnPropertyDescriptor(Number, 'NaN'), { value: NaN, writable: false, enumerable: false, configurable: false });

class Celsius extends Number {}
assert(new Celsius(3) instanceof Celsius);
assertEqual([new Celsius('3') + 1, typeof new Number(1), Number.prototype.valueOf()], [4, 'object', 0]);

assertEqual([0, -0, NaN, '', 0n, null, undefined].map(Boolean), Array(7).fill(false));
assertEqual([0.1, ' ', 1n, [], Symbol(), new Boolean(false)].map(Boolean), Array(6).fill(true));
assertEqual([new Boolean(1).toString(), false.valueOf(), Boolean.prototype.valueOf()], ['true', false, false]);
assertThrows(() => Boolean.prototype.valueOf.call(new Number(1)), TypeError);
