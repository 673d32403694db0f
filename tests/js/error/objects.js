assertSame(new RangeError('a', { cause: 0 }).cause, 0);
assert(!('cause' in new Error('a', {})) && !Object.hasOwn(Error(), 'message'));
assertSame(Error.prototype.toString.call({ name: '', message: 'only' }), 'only');
assertEqual(new AggregateError(new Set([1, 2]), 'many').errors, [1, 2]);
const suppressed = new SuppressedError(1, 2, 'both');
assertEqual([suppressed.error, suppressed.suppressed, String(suppressed)], [1, 2, 'SuppressedError: both']);
assert(Error.isError(suppressed) && !Error.isError(Object.create(Error.prototype)));

const user = { name: 'a' };
assertThrows(() => user.save(), TypeError, 'user.save is not a function');
assertThrows(() => user.save(...[1]), TypeError, 'user.save is not a function');
assertThrows(() => new user.name(), TypeError, 'user.name is not a constructor');
assertThrows(() => [1].flatMap(user), TypeError, '#<Object> is not a function');
assertThrows(function again() { again(); }, RangeError, 'Maximum call stack size exceeded');
