// Assertions for the scripts in this folder; README.md describes them.
(function () {
  'use strict';

  class AssertionError extends Error {}
  AssertionError.prototype.name = 'AssertionError';

  function fail(problem, message) {
    throw new AssertionError(message === undefined ? problem : `${message}: ${problem}`);
  }

  function isObject(value) {
    return typeof value === 'object' && value !== null;
  }

  function show(value, depth = 0) {
    if (typeof value === 'string') return JSON.stringify(value);
    if (typeof value === 'bigint') return `${value}n`;
    if (!isObject(value)) return Object.is(value, -0) ? '-0' : String(value);
    if (value instanceof Error) return String(value);
    if (depth > 3) return '...';
    if (Array.isArray(value)) return `[${value.map((item) => show(item, depth + 1)).join(', ')}]`;
    return `{${Object.keys(value).map((key) => `${key}: ${show(value[key], depth + 1)}`).join(', ')}}`;
  }

  // What an object holds besides its properties.
  function contents(object) {
    if (object instanceof Map || object instanceof Set) return [...object];
    if (object instanceof Date) return object.getTime();
    if (object instanceof RegExp || object instanceof Error) return String(object);
    return Array.isArray(object) ? object.length : undefined;
  }

  function equal(a, b) {
    if (Object.is(a, b)) return true;
    if (!isObject(a) || !isObject(b) || Array.isArray(a) !== Array.isArray(b)) return false;
    const keys = Object.keys(a);
    return (
      keys.length === Object.keys(b).length &&
      keys.every((key) => Object.hasOwn(b, key) && equal(a[key], b[key])) &&
      equal(contents(a), contents(b))
    );
  }

  function checkThrown(error, type, text) {
    if (type !== undefined && !(error instanceof type))
      fail(`expected ${type.name}, got ${show(error)}`);
    if (text === undefined) return error;
    if (!(typeof text === 'string' ? error.message.includes(text) : text.test(error.message)))
      fail(`expected a message matching ${text}, got ${show(error.message)}`);
    return error;
  }

  globalThis.assert = function assert(condition, message) {
    if (!condition) fail(`expected a true value, got ${show(condition)}`, message);
  };

  globalThis.assertSame = function assertSame(actual, expected, message) {
    if (!Object.is(actual, expected))
      fail(`expected the same as ${show(expected)}, got ${show(actual)}`, message);
  };

  globalThis.assertEqual = function assertEqual(actual, expected, message) {
    if (!equal(actual, expected)) fail(`expected ${show(expected)}, got ${show(actual)}`, message);
  };

  globalThis.assertThrows = function assertThrows(action, type, text) {
    if (typeof action !== 'function') fail('assertThrows takes the function first');
    try {
      action();
    } catch (error) {
      return checkThrown(error, type, text);
    }
    fail(`nothing was thrown by ${action}`);
  };

  globalThis.assertRejects = async function assertRejects(promise, type, text) {
    try {
      await (typeof promise === 'function' ? promise() : promise);
    } catch (error) {
      return checkThrown(error, type, text);
    }
    fail('expected a rejection');
  };

  // The timer keeps the program alive, so a test that never settles cannot pass by exiting.
  globalThis.asyncTest = function asyncTest(body) {
    const timer = setTimeout(() => fail(`never finished: ${body}`), 60_000);
    return Promise.resolve(body()).finally(() => clearTimeout(timer));
  };

  // optimizing.js says whether this run must reach the optimizer.
  globalThis.assertOptimized = function assertOptimized(...subjects) {
    for (const subject of globalThis.mustOptimize ? subjects : [])
      if (tierOf(subject) !== 'optimized') fail(`${tierOf(subject)} code, not optimized: ${subject}`);
  };

  globalThis.warm = function warm(subjects, action = subjects) {
    let result;
    for (let round = 0; round < 24; round++) result = action(round);
    assertOptimized(...[subjects].flat());
    return result;
  };

  globalThis.seededRandom = function seededRandom(seed = 1) {
    let state = seed;
    return () => (state = (state * 48271) % 2147483647) / 2147483647;
  };
})();
