// Event, CustomEvent and EventTarget. Targets form no tree, so an event is only ever at its target.

const { LinkedMap, callAndReport } = host;
const { define, defineConstants, defineInterface, isObject, requireArguments, toDictionary } = host.idl;

const PHASES = { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 };

// What the classes below lend to each other, and to the other files.
let dispatch, initialize, isTrustedProperty;
let fire, getHandler, hasListeners, setHandler, watchListeners;

function callHandleEvent(event) {
  const { handleEvent } = this;
  if (typeof handleEvent !== 'function') throw new TypeError('A listener object needs a handleEvent method');
  $call(handleEvent, this, event);
}

class Event {
  #type;
  #target = null;
  #defaultPrevented = false;
  #cancelable;
  #timeStamp = host.now();
  #bubbles;
  #composed;
  #currentTarget = null; // set for as long as it is being dispatched
  #isTrusted = false;
  #isStopped = false;
  #isStoppedAtOnce = false;
  #isInPassiveListener = false;

  constructor(type, options = undefined) {
    requireArguments(arguments.length, 1, 'new Event');
    this.#type = `${type}`;
    const given = toDictionary(options, 'The options');
    this.#bubbles = !!given.bubbles;
    this.#cancelable = !!given.cancelable;
    this.#composed = !!given.composed;
    $Object_defineProperty(this, 'isTrusted', isTrustedProperty);
  }

  get type() {
    return this.#type;
  }

  get target() {
    return this.#target;
  }

  get srcElement() {
    return this.#target;
  }

  get currentTarget() {
    return this.#currentTarget;
  }

  composedPath() {
    return this.#currentTarget ? [this.#currentTarget] : [];
  }

  get eventPhase() {
    return this.#currentTarget ? PHASES.AT_TARGET : PHASES.NONE;
  }

  stopPropagation() {
    this.#isStopped = true;
  }

  get cancelBubble() {
    return this.#isStopped;
  }

  set cancelBubble(stops) {
    this.#isStopped ||= !!stops;
  }

  stopImmediatePropagation() {
    this.#isStopped = this.#isStoppedAtOnce = true;
  }

  get bubbles() {
    return this.#bubbles;
  }

  get cancelable() {
    return this.#cancelable;
  }

  get returnValue() {
    return !this.#defaultPrevented;
  }

  set returnValue(goesOn) {
    this.#cancel(!goesOn);
  }

  preventDefault() {
    this.#cancel(true);
  }

  get defaultPrevented() {
    return this.#defaultPrevented;
  }

  get composed() {
    return this.#composed;
  }

  get timeStamp() {
    return this.#timeStamp;
  }

  initEvent(type, bubbles = false, cancelable = false) {
    requireArguments(arguments.length, 1, 'initEvent');
    initialize(this, `${type}`, bubbles, cancelable);
  }

  #cancel(isWanted) {
    this.#defaultPrevented ||= isWanted && this.#cancelable && !this.#isInPassiveListener;
  }

  #call(listener, target) {
    const { callback } = listener;
    if (listener.isOnce) listener.remove();
    this.#isInPassiveListener = listener.isPassive;
    if (typeof callback === 'function') callAndReport(callback, target, this);
    else callAndReport(callHandleEvent, callback, this);
    this.#isInPassiveListener = false;
  }

  #callAll(listeners, target) {
    if (!this.#isStopped) listeners?.forEach((listener) => this.#isStoppedAtOnce || this.#call(listener, target));
  }

  static {
    const own = {
      get isTrusted() {
        return this.#isTrusted;
      },
    };
    const { get } = $Object_getOwnPropertyDescriptor(own, 'isTrusted');
    isTrustedProperty = { __proto__: null, get, enumerable: true };

    // False if it is too late.
    initialize = (event, type, bubbles, cancelable) => {
      if (event.#currentTarget) return false;
      event.#type = type;
      event.#bubbles = !!bubbles;
      event.#cancelable = !!cancelable;
      event.#target = null;
      event.#isTrusted = event.#defaultPrevented = event.#isStopped = event.#isStoppedAtOnce = false;
      return true;
    };

    // `find(type, captures)` gives the target's listeners as they are by then.
    dispatch = (event, target, find, isTrusted) => {
      if (!isObject(event) || !(#type in event))
        throw new TypeError(`Only an Event can be dispatched, not ${host.describe(event)}`);
      if (event.#currentTarget)
        throw new host.exceptions.DOMException('The event is already being dispatched', 'InvalidStateError');
      event.#isTrusted = isTrusted;
      event.#target = event.#currentTarget = target;
      try {
        event.#callAll(find(event.#type, true), target);
        event.#callAll(find(event.#type, false), target);
      } finally {
        event.#currentTarget = null;
        event.#isStopped = event.#isStoppedAtOnce = false;
      }
      return !event.#defaultPrevented;
    };
  }
}

defineInterface(Event, ['type', 'defaultPrevented', 'cancelable', 'timeStamp']);
defineConstants(Event, PHASES);

class CustomEvent extends Event {
  #detail;

  constructor(type, options = undefined) {
    requireArguments(arguments.length, 1, 'new CustomEvent');
    super(type, options);
    this.#detail = options?.detail ?? null;
  }

  get detail() {
    return this.#detail;
  }

  initCustomEvent(type, bubbles = false, cancelable = false, detail = null) {
    requireArguments(arguments.length, 1, 'initCustomEvent');
    const former = this.#detail;
    this.#detail = initialize(this, `${type}`, bubbles, cancelable) ? detail : former;
  }
}

defineInterface(CustomEvent);

function toCallback(value) {
  if (value === undefined || value === null || isObject(value)) return value;
  throw new TypeError(`A listener must be a function or an object, not ${host.describe(value)}`);
}

function readOptions(options) {
  if (!isObject(options)) return { captures: !!options, isOnce: false, isPassive: false, signal: undefined };
  const { capture, once, passive, signal } = options;
  if (signal !== undefined) host.abort.requireSignal(signal);
  return { captures: !!capture, isOnce: !!once, isPassive: !!passive, signal };
}

class EventTarget {
  // Each is null, or maps a type to its listeners, by their callbacks. No type has none.
  #capturing = null;
  #bubbling = null;
  #handlers = null; // the values of attributes such as onabort, by type
  #onListenersChanged = null;

  addEventListener(type, callback, options = undefined) {
    requireArguments(arguments.length, 2, 'addEventListener');
    this.#add(`${type}`, toCallback(callback), readOptions(options));
  }

  removeEventListener(type, callback, options = undefined) {
    requireArguments(arguments.length, 2, 'removeEventListener');
    const name = `${type}`;
    toCallback(callback);
    this.#find(name, isObject(options) ? options.capture : options)?.get(callback)?.remove();
  }

  dispatchEvent(event) {
    return this.#dispatch(event, false);
  }

  #dispatch(event, isTrusted) {
    return dispatch(event, this, (type, captures) => this.#find(type, captures), isTrusted);
  }

  #find(type, captures) {
    return (captures ? this.#capturing : this.#bubbling)?.get(type);
  }

  #add(type, callback, { captures, isOnce, isPassive, signal }) {
    if (!callback || (signal && host.abort.isAborted(signal))) return;
    const types = captures ? (this.#capturing ??= new LinkedMap()) : (this.#bubbling ??= new LinkedMap());
    const listeners = types.get(type) ?? new LinkedMap();
    if (listeners.get(callback)) return;
    const remove = () => {
      listeners.delete(callback);
      if (!listeners.size) types.delete(type);
      if (signal) host.abort.removeAlgorithm(signal, remove);
      this.#onListenersChanged?.(this, type);
    };
    types.set(type, listeners);
    listeners.set(callback, { callback, isOnce, isPassive, remove });
    if (signal) host.abort.addAlgorithm(signal, remove);
    this.#onListenersChanged?.(this, type);
  }

  // A handler keeps its place among the listeners until it is set to null.
  #setHandler(type, value) {
    const known = this.#handlers?.get(type);
    if (known && isObject(value)) {
      known.value = value;
    } else if (known) {
      this.#handlers.delete(type);
      this.#find(type, false).get(known.callback).remove();
    } else if (isObject(value)) {
      const callback = (event) => {
        if (typeof handler.value === 'function' && $call(handler.value, this, event) === false) event.preventDefault();
      };
      const handler = { value, callback };
      (this.#handlers ??= new LinkedMap()).set(type, handler);
      this.#add(type, callback, readOptions(false));
    }
  }

  static {
    fire = (target, event) => target.#dispatch(event, true);
    getHandler = (target, type) => target.#handlers?.get(type)?.value ?? null;
    setHandler = (target, type, value) => target.#setHandler(type, value);
    hasListeners = (target, type) => !!(target.#find(type, true) ?? target.#find(type, false));
    watchListeners = (target, onChange) => (target.#onListenersChanged = onChange);
  }
}

defineInterface(EventTarget);

// Adds an attribute such as onabort. `requireInstance` throws for a receiver of another class.
function defineHandler(Interface, type, requireInstance) {
  const name = `on${type}`;
  const accessors = {
    get [name]() {
      requireInstance(this);
      return getHandler(this, type);
    },
    set [name](value) {
      requireInstance(this);
      setHandler(this, type, value);
    },
  };
  define(Interface.prototype, name, $Object_getOwnPropertyDescriptor(accessors, name));
}

return { CustomEvent, Event, EventTarget, defineHandler, fire, hasListeners, initialize, watchListeners };
