// Makes Intl's constructors and prototypes, and keeps each instance's internal slots: a record
// whose `className` says what it is an instance of.

class Unwrapped {
  constructor(object) {
    return object;
  }
}

class Slots extends Unwrapped {
  #slots;

  constructor(object, slots) {
    super(object);
    this.#slots = slots;
  }

  static find(value, className) {
    const slots = $isObject(value) && #slots in value ? value.#slots : undefined;
    return slots?.className === className ? slots : undefined;
  }
}

const findSlots = Slots.find;
const withSlots = (object, slots) => new Slots(object, slots);

function slotsOf(receiver, className, method) {
  const slots = findSlots(receiver, className);
  if (slots) return slots;
  throw new TypeError(`Method Intl.${className}.prototype.${method} called on incompatible receiver`);
}

// What `new` has made inherits from some realm's Object.prototype if new.target has no prototype.
// A builtin falls back on that realm's own class instead.
function correctPrototype(object, newTarget, className) {
  const prototype = $Object_getPrototypeOf(object);
  if ($Object_getPrototypeOf(prototype) !== null || $isObject(newTarget.prototype)) return;
  const library = host.libraryOf(newTarget) ?? host;
  $Object_setPrototypeOf(object, library[className][className].prototype);
}

// The body of a constructor, whose `this` is `object`.
function construct(object, newTarget, className, createSlots, first, second) {
  if (newTarget === undefined) throw new TypeError(`Constructor Intl.${className} requires 'new'`);
  if (newTarget !== host[className][className]) correctPrototype(object, newTarget, className);
  return withSlots(object, createSlots(first, second));
}

// The first edition of the standard let NumberFormat and DateTimeFormat initialize their receiver.
const FALLBACK = Symbol('IntlLegacyConstructedSymbol');

const inherits = (value, constructor) =>
  $call($Object_prototype_isPrototypeOf, constructor.prototype, value);

function callLegacy(constructor, receiver, locales, options) {
  const instance = new constructor(locales, options);
  if (!inherits(receiver, constructor)) return instance;
  return $Object_defineProperty(receiver, FALLBACK, {
    __proto__: null, value: instance, writable: false, enumerable: false, configurable: false,
  });
}

function legacySlotsOf(receiver, className, method) {
  const isWrapper = !findSlots(receiver, className) && inherits(receiver, host[className][className]);
  return slotsOf(isWrapper ? receiver[FALLBACK] : receiver, className, method);
}

// The value of a `format` or `compare` getter, which is made once unless nothing may change.
function boundFunction(slots, bind) {
  if (slots.bound) return slots.bound;
  const bound = bind(slots);
  if (!host.isPreviewing()) slots.bound = bound;
  return bound;
}

const HIDDEN = { __proto__: null, enumerable: false };

// Gives an object literal's members the attributes of a builtin's.
function finishPrototype(prototype, tag) {
  const keys = $Reflect_ownKeys(prototype);
  for (let i = 0; i < keys.length; i++) $Object_defineProperty(prototype, keys[i], HIDDEN);
  if (tag !== undefined) {
    $Object_defineProperty(prototype, Symbol.toStringTag, {
      __proto__: null, value: tag, configurable: true,
    });
  }
  return prototype;
}

// `prototype` is an object literal that has the constructor.
function defineClass(prototype) {
  const { constructor } = prototype;
  finishPrototype(prototype, `Intl.${constructor.name}`);
  return $Object_defineProperty(constructor, 'prototype', {
    __proto__: null, value: prototype, writable: false,
  });
}

function defineService(prototype) {
  const statics = {
    supportedLocalesOf(locales, options = undefined) {
      return host.negotiation.supportedLocalesOf(locales, options);
    },
  };
  return $Object_defineProperty(defineClass(prototype), 'supportedLocalesOf', {
    __proto__: null, value: statics.supportedLocalesOf, writable: true, configurable: true,
  });
}

return {
  withSlots, findSlots, slotsOf, construct, callLegacy, legacySlotsOf, boundFunction,
  finishPrototype, defineClass, defineService,
};
