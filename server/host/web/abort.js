// AbortController and AbortSignal.

const { LinkedMap } = host;
const { Event, EventTarget, defineHandler, fire, hasListeners, watchListeners } = host.events;
const { INTERNAL, defineInterface, isObject, requireArguments, requireInternal, toSequence } = host.idl;

let abort, addAlgorithm, isAborted, removeAlgorithm, requireSignal;

function reasonOrDefault(reason) {
  return reason === undefined ? new host.exceptions.DOMException('This operation was aborted', 'AbortError') : reason;
}

// The signals that AbortSignal.any made from one source. The source may well live for ever, so it
// holds each weakly, unless something waits for that one to abort.
class Dependents {
  #signals = new LinkedMap(); // from a WeakRef to its signal, or to null while that is held weakly
  #sizeToSweepAt = 16;

  set(reference, held) {
    if (this.#signals.size >= this.#sizeToSweepAt) this.#sweep();
    this.#signals.set(reference, held);
  }

  delete(reference) {
    this.#signals.delete(reference);
  }

  list() {
    const list = [];
    this.#signals.forEach((_, reference) => {
      const signal = $call($WeakRef_prototype_deref, reference);
      if (signal) list[list.length] = signal;
    });
    return list;
  }

  #sweep() {
    this.#signals.forEach((_, reference) => $call($WeakRef_prototype_deref, reference) || this.delete(reference));
    this.#sizeToSweepAt = 2 * this.#signals.size + 16;
  }
}

class AbortSignal extends EventTarget {
  #aborted = false;
  #reason = undefined;
  #algorithms = null; // functions to call before the event, as keys
  #dependents = null;
  // Only in a signal from any(), and until it aborts. No source has sources of its own.
  #sources = null;
  #reference = null;

  constructor(key = undefined) {
    requireInternal(key);
    super();
  }

  static abort(reason = undefined) {
    const signal = new AbortSignal(INTERNAL);
    signal.#aborted = true;
    signal.#reason = reasonOrDefault(reason);
    return signal;
  }

  static timeout(milliseconds) {
    requireArguments(arguments.length, 1, 'AbortSignal.timeout');
    const delay = $Math_trunc(+milliseconds);
    if (!(delay >= 0 && delay <= Number.MAX_SAFE_INTEGER))
      throw new TypeError(`The delay must be a number of milliseconds from 0, not ${host.describe(milliseconds)}`);
    const signal = new AbortSignal(INTERNAL);
    const expire = () =>
      signal.#abort(new host.exceptions.DOMException('The operation was aborted due to timeout', 'TimeoutError'));
    host.setBackgroundTimeout(host.traceTimeout(expire), delay);
    return signal;
  }

  static any(signals) {
    const list = toSequence(signals, 'The signals', requireSignal);
    const signal = new AbortSignal(INTERNAL);
    for (let i = 0; i < list.length; i++) {
      if (!list[i].#aborted) continue;
      signal.#aborted = true;
      signal.#reason = list[i].#reason;
      return signal;
    }
    signal.#follow(list);
    return signal;
  }

  get aborted() {
    return this.#aborted;
  }

  get reason() {
    return this.#reason;
  }

  throwIfAborted() {
    if (this.#aborted) throw this.#reason;
  }

  #follow(signals) {
    const sources = (this.#sources = new LinkedMap());
    for (let i = 0; i < signals.length; i++) {
      if (signals[i].#sources) signals[i].#sources.forEach((source) => sources.set(source, source));
      else sources.set(signals[i], signals[i]);
    }
    this.#reference = new WeakRef(this);
    watchListeners(this, AbortSignal.#tellSources);
    AbortSignal.#tellSources(this);
  }

  static #tellSources(signal) {
    if (!signal.#sources) return;
    const held = signal.#algorithms?.size || hasListeners(signal, 'abort') ? signal : null;
    signal.#sources.forEach((source) => (source.#dependents ??= new Dependents()).set(signal.#reference, held));
  }

  // Every signal is marked before any listener runs.
  #abort(reason) {
    if (this.#aborted) return;
    const dependents = this.#dependents?.list() ?? [];
    this.#mark(reasonOrDefault(reason));
    for (let i = 0; i < dependents.length; i++) dependents[i].#mark(this.#reason);
    this.#notify();
    for (let i = 0; i < dependents.length; i++) dependents[i].#notify();
  }

  #mark(reason) {
    this.#aborted = true;
    this.#reason = reason;
    this.#sources?.forEach((source) => source.#dependents?.delete(this.#reference));
    this.#sources = this.#dependents = null;
  }

  #notify() {
    this.#algorithms?.forEach((algorithm) => algorithm());
    this.#algorithms = null;
    fire(this, new Event('abort'));
  }

  static {
    abort = (signal, reason) => signal.#abort(reason);
    isAborted = (signal) => signal.#aborted;
    requireSignal = (value) => {
      if (isObject(value) && #aborted in value) return value;
      throw new TypeError(`${host.describe(value)} is not an AbortSignal`);
    };
    addAlgorithm = (signal, algorithm) => {
      (signal.#algorithms ??= new LinkedMap()).set(algorithm, algorithm);
      AbortSignal.#tellSources(signal);
    };
    removeAlgorithm = (signal, algorithm) => {
      signal.#algorithms?.delete(algorithm);
      AbortSignal.#tellSources(signal);
    };
  }
}

defineInterface(AbortSignal, ['aborted']);
defineHandler(AbortSignal, 'abort', requireSignal);

class AbortController {
  #signal = new AbortSignal(INTERNAL);

  get signal() {
    return this.#signal;
  }

  abort(reason = undefined) {
    abort(this.#signal, reason);
  }
}

defineInterface(AbortController, ['signal']);

return { AbortController, AbortSignal, addAlgorithm, isAborted, removeAlgorithm, requireSignal };
