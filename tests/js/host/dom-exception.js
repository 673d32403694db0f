const error = new DOMException('too slow', 'TimeoutError');
assert(Error.isError(error) && error instanceof Error);
assertEqual([String(error), error.code, Object.keys(error)], ['TimeoutError: too slow', DOMException.TIMEOUT_ERR, []]);
assert(/^TimeoutError: too slow\n {4}at file:.*dom-exception\.js:1:/.test(error.stack), error.stack);
assertEqual([new DOMException().name, new DOMException('', 'null').code], ['Error', 0]);
assertSame(new DOMException('', { name: 'AbortError', cause: 1 }).cause, 1);

class Special extends DOMException {}
assert(new Special() instanceof Special);

const [copy, same] = structuredClone([error, error]);
assert(copy instanceof DOMException && copy !== error && copy === same);
assertEqual([copy.name, copy.message, copy.stack], [error.name, error.message, error.stack]);
assertSame(structuredClone(new QuotaExceededError('', { quota: 1 })).quota, 1);

assertSame(assertThrows(() => atob('*'), DOMException).code, DOMException.INVALID_CHARACTER_ERR);
assertSame(assertThrows(() => structuredClone(Symbol()), DOMException).code, DOMException.DATA_CLONE_ERR);
