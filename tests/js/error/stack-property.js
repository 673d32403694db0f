// `stack` as libraries use it. Node gives the same answers, but for one that is marked.
const own = (object) => Object.getOwnPropertyDescriptor(object, 'stack');
const head = (object) => object.stack.split('\n')[0];
const top = (object) => /at (\S+)/.exec(object.stack)[1];

assertEqual(Reflect.ownKeys(new AggregateError([], 'x', { cause: 1 })), ['stack', 'message', 'cause', 'errors']);
assertEqual(Object.keys(own(new Error())), ['get', 'set', 'enumerable', 'configurable']);
assertSame(own(new Error()).get, own(assertThrows(() => null.x)).get);
assert(!('stack' in Error.prototype));

// Any value may be assigned, even to a frozen error, and the property stays hidden.
for (const value of [undefined, null, 0, {}, 'text']) {
  const captured = {};
  Error.captureStackTrace(captured);
  for (const object of [new Error('x'), Object.freeze(new Error('x')), captured]) {
    assert(Reflect.set(object, 'stack', value));
    assertSame(object.stack, value);
    assertEqual([Object.keys(object), JSON.stringify(object)], [[], '{}']);
  }
}

{
  const error = new Error('x');
  assert(JSON.stringify(error, Object.getOwnPropertyNames(error)).startsWith('{"stack":"Error: x'));
  assertSame(head(Object.defineProperty(error, 'stack', { enumerable: true })), 'Error: x');
  assertEqual(Object.keys(error), ['stack']);
  assert(delete error.stack);
  assert(!('stack' in error));
  Error.captureStackTrace(error);
  assertSame(head(error), 'Error: x');
  Object.defineProperty(error, 'stack', { value: 1 });
  assertEqual(own(error), { value: 1, writable: false, enumerable: false, configurable: true });
}

// Wrapping the accessors.
{
  const error = new Error('x'), { get, set } = own(error);
  Object.defineProperty(error, 'stack', { get() { return `Wrapped ${get.call(this)}`; }, set });
  assertSame(head(error), 'Wrapped Error: x');
  error.stack = 'other';
  assertSame(error.stack, 'Wrapped other');
  assertEqual([get.call({}), get.call(1), set.call(1, 2)], [undefined, undefined, undefined]);
}

// An heir reads its prototype's stack. Unlike in Node, assigning leaves the prototype's alone.
{
  const error = new Error('parent'), heir = Object.create(error);
  assertSame(heir.stack, error.stack);
  heir.stack = 'mine';
  assertEqual([heir.stack, head(error), Object.keys(heir)], ['mine', 'Error: parent', []]);
}

for (const closed of [Object.freeze({}), Object.preventExtensions(new Error())])
  assertThrows(() => Error.captureStackTrace(closed), TypeError, 'not extensible');
assertThrows(() => Error.captureStackTrace(Object.defineProperty({}, 'stack', {})), TypeError, 'redefine');
assertThrows(() => Error.captureStackTrace(new Proxy({}, {})), TypeError);

{
  const object = { stack: 1 };
  const bound = function inner() { Error.captureStackTrace(object, bound); }.bind();
  bound();
  assertEqual([top(object), Object.keys(object)], ['inner', []]);
  Error.captureStackTrace(object, function absent() {});
  assertSame(object.stack, 'Error');
}

// A transpiled subclass reaches Error through plain calls.
const wrapNative = (Class) => Reflect.construct(Error, ['x'], Class);
function Transpiled() { return wrapNative(Transpiled); }
assertSame(top((function maker() { return new Transpiled(); })()), 'maker');

Object.defineProperty(Error, 'prepareStackTrace', { get: () => () => 'prepared', configurable: true });
assertSame(new Error().stack, 'prepared');
delete Error.prepareStackTrace;

Error.stackTraceLimit = undefined;
assertEqual([new Error().stack, Object.hasOwn(new Error(), 'stack')], [undefined, true]);
