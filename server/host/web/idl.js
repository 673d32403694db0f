// What Web IDL asks of every interface: its shape, and how arguments are converted.

const INSPECT = $Symbol_for('nodejs.util.inspect.custom');
const NO_OPTIONS = $Object_freeze({ __proto__: null });

// The first argument of a constructor that only these files may call.
const INTERNAL = Symbol();

function requireInternal(key) {
  if (key !== INTERNAL) throw new TypeError('Illegal constructor');
}

function requireArguments(given, needed, callee) {
  if (given >= needed) return;
  throw new TypeError(`${callee} needs ${needed} argument${needed > 1 ? 's' : ''}, but got ${given}`);
}

function isObject(value) {
  return (typeof value === 'object' && value !== null) || typeof value === 'function';
}

function toUsvString(value) {
  return $call($String_prototype_toWellFormed, `${value}`);
}

function toDictionary(value, what) {
  if (value === undefined || value === null) return NO_OPTIONS;
  if (!isObject(value)) throw new TypeError(`${what} must be an object, not ${host.describe(value)}`);
  return value;
}

// `method` is given if the caller has already read it.
function toSequence(value, what, convert, method = isObject(value) && value[Symbol.iterator]) {
  if (typeof method !== 'function')
    throw new TypeError(`${what} must be an iterable object, not ${host.describe(value)}`);
  const list = [];
  for (const item of { [Symbol.iterator]: () => $call(method, value) }) list[list.length] = convert(item);
  return list;
}

function define(object, key, descriptor) {
  $Object_defineProperty(object, key, { __proto__: null, ...descriptor });
}

function makeEnumerable(object, isMember) {
  const names = $Object_getOwnPropertyNames(object);
  for (let i = 0; i < names.length; i++) {
    if (isMember(names[i])) define(object, names[i], { enumerable: true });
  }
}

function defineConstants(Interface, constants) {
  const names = $Object_keys(constants);
  for (let i = 0; i < names.length; i++) {
    define(Interface, names[i], { value: constants[names[i]], enumerable: true });
    define(Interface.prototype, names[i], { value: constants[names[i]], enumerable: true });
  }
}

// A plain object with the values of these getters.
function pick(object, names) {
  const picked = {};
  for (let i = 0; i < names.length; i++) $define(picked, names[i], object[names[i]]);
  return picked;
}

// `print` names the getters that console.log shows, or is a function (object, show, depth) that makes
// the text. Libraries call the method too, and expect text of it.
function definePrinting(prototype, print) {
  const { [INSPECT]: method } = {
    [INSPECT](depth, options) {
      const levels = (depth ?? Infinity) + 1; // so that a URL which is shown has its parameters
      const show = (value) => host.print(value, levels, options?.breakLength ?? 80, options?.colors);
      if (typeof print === 'function') return print(this, show, depth);
      return depth < 0 ? this : `${this.constructor.name} ${show(pick(this, print))}`;
    },
  };
  define(prototype, INSPECT, { value: method, writable: true, configurable: true });
}

function defineInterface(Interface, print = undefined) {
  const { prototype } = Interface;
  makeEnumerable(Interface, (name) => name !== 'length' && name !== 'name' && name !== 'prototype');
  makeEnumerable(prototype, (name) => name !== 'constructor');
  define(prototype, Symbol.toStringTag, { value: Interface.name, configurable: true });
  if (print) definePrinting(prototype, print);
}

return {
  INTERNAL,
  define,
  defineConstants,
  defineInterface,
  definePrinting,
  isObject,
  makeEnumerable,
  pick,
  requireArguments,
  requireInternal,
  toDictionary,
  toSequence,
  toUsvString,
};
