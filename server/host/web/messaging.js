// MessageChannel, MessagePort and MessageEvent.

const { cloneAndTransfer, refuse, toTransferList } = host.clone;
const { Event, EventTarget, defineHandler, fire, hasListeners, initialize, watchListeners } = host.events;
const { INTERNAL, defineInterface, isObject, requireArguments, requireInternal } = host.idl;
const { toDictionary, toSequence, toUsvString } = host.idl;

let attach, isPort, isPortUsable, movePort;

function requirePort(value) {
  if (isPort(value)) return value;
  throw new TypeError(`${host.describe(value)} is not a MessagePort`);
}

function toPorts(value) {
  return $Object_freeze(value === undefined ? [] : toSequence(value, 'The ports', requirePort));
}

let newMessageEvent;

class MessageEvent extends Event {
  #data = null;
  #origin = '';
  #lastEventId = '';
  #source = null;
  #ports;

  constructor(type, options = undefined) {
    requireArguments(arguments.length, 1, 'new MessageEvent');
    super(type, options);
    const { data = null, lastEventId = '', origin = '', ports, source = null } = toDictionary(options);
    this.#fill(data, origin, lastEventId, source, ports);
  }

  get data() {
    return this.#data;
  }

  get origin() {
    return this.#origin;
  }

  get lastEventId() {
    return this.#lastEventId;
  }

  get source() {
    return this.#source;
  }

  get ports() {
    return this.#ports;
  }

  initMessageEvent(type, bubbles = false, cancelable = false, data = null, origin = '', id = '', source = null, ports) {
    requireArguments(arguments.length, 1, 'initMessageEvent');
    if (initialize(this, `${type}`, bubbles, cancelable)) this.#fill(data, origin, id, source, ports);
  }

  #fill(data, origin, lastEventId, source, ports) {
    this.#data = data;
    this.#origin = toUsvString(origin);
    this.#lastEventId = `${lastEventId}`;
    this.#source = source === null ? null : requirePort(source);
    this.#ports = toPorts(ports);
  }

  static {
    newMessageEvent = (data, ports) => {
      const event = new MessageEvent('message');
      event.#data = data;
      event.#ports = $Object_freeze(ports);
      return event;
    };
  }
}

defineInterface(MessageEvent);

// One end of a channel, with the messages that wait there. It outlives a port that is transferred.
// Each message gets a turn of the loop; a turn that finds nothing to do is harmless.
class End {
  port = null;
  peer = null; // null once either end is closed
  #isStarted = false;
  #isClosed = false;
  #first = null;
  #last = null;
  #count = 0;

  get isClosed() {
    return this.#isClosed;
  }

  receive(deliver) {
    const message = { deliver, next: null };
    if (this.#count++) this.#last.next = message;
    else this.#first = message;
    this.#last = message;
    if (this.#isStarted) this.#askForTurn();
  }

  start() {
    for (let i = 0; !this.#isStarted && i < this.#count; i++) this.#askForTurn();
    this.#isStarted = true;
  }

  stop() {
    this.#isStarted = false;
  }

  close() {
    if (this.#isClosed) return;
    const { peer } = this;
    this.#isClosed = true;
    this.peer = this.#first = this.#last = null;
    this.#count = 0;
    host.defer(() => fire(this.port, new Event('close')));
    if (!peer) return;
    peer.peer = null;
    peer.#askForTurn();
  }

  #askForTurn() {
    host.defer(() => this.#takeTurn());
  }

  // An end whose peer has closed follows it, once it has delivered what was sent before.
  #takeTurn() {
    const message = this.#isStarted ? this.#first : null;
    if (message) {
      this.#first = message.next;
      if (!--this.#count) this.#last = null;
      message.deliver();
    }
    if (!this.peer && !this.#count) this.close();
  }
}

class MessagePort extends EventTarget {
  #end = null; // null once transferred

  constructor(key = undefined) {
    requireInternal(key);
    super();
    watchListeners(this, MessagePort.#startIfHeard);
  }

  postMessage(message, transferOrOptions = undefined) {
    requirePort(this);
    requireArguments(arguments.length, 1, 'postMessage');
    const given = toDictionary(transferOrOptions, 'The second argument');
    const method = given[Symbol.iterator];
    const transfer = method === undefined ? toTransferList(given.transfer) : toTransferList(given, method);
    const peer = this.#end?.peer;
    for (let i = 0; i < transfer.length; i++) {
      if (transfer[i] === this) refuse('A MessagePort could not be sent through itself');
    }
    const { copy, ports } = cloneAndTransfer(message, transfer);
    peer?.receive(host.traceMessage(() => fire(peer.port, newMessageEvent(copy, ports))));
  }

  start() {
    this.#end?.start();
  }

  close() {
    this.#end?.close();
  }

  static #startIfHeard(port, type) {
    if (type === 'message' && hasListeners(port, type)) port.#end?.start();
  }

  static {
    isPort = (value) => isObject(value) && #end in value;
    isPortUsable = (port) => port.#end !== null && !port.#end.isClosed;
    attach = (end, port) => {
      port.#end = end;
      return (end.port = port);
    };
    movePort = (port, successor) => {
      const end = port.#end;
      if (!end) refuse('A MessagePort was moved while it was being transferred');
      port.#end = null;
      end.stop();
      attach(end, successor);
    };
  }
}

defineInterface(MessagePort);
defineHandler(MessagePort, 'message', requirePort);
defineHandler(MessagePort, 'messageerror', requirePort);
defineHandler(MessagePort, 'close', requirePort);

function newPort() {
  return new MessagePort(INTERNAL);
}

class MessageChannel {
  #port1;
  #port2;

  constructor() {
    const first = new End();
    const second = new End();
    first.peer = second;
    second.peer = first;
    this.#port1 = attach(first, newPort());
    this.#port2 = attach(second, newPort());
  }

  get port1() {
    return this.#port1;
  }

  get port2() {
    return this.#port2;
  }
}

defineInterface(MessageChannel, ['port1', 'port2']);

return { MessageChannel, MessageEvent, MessagePort, isPort, isPortUsable, movePort, newPort };
