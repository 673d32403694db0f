// A protocol client for tests. It checks every message against the schema and bounds every wait.
import { once } from 'node:events';
import WebSocket from 'ws';
import { checkEvent, checkResult } from './schema.mjs';

const WAIT_LIMIT_MS = 60_000;

/** Rejects, naming `what`, if `promise` takes too long. */
export async function bounded(promise, what, onSilence) {
  let timer;
  const limit = new Promise((_, reject) => {
    timer = setTimeout(() => {
      onSilence?.();
      reject(new Error(`timed out waiting for ${what}`));
    }, WAIT_LIMIT_MS);
  });
  try {
    return await Promise.race([promise, limit]);
  } finally {
    clearTimeout(timer);
  }
}

export class Client {
  /** Events that `event` and `take` have not yet handed out, oldest first. */
  events = [];
  #lastId = 0;
  #calls = new Map();
  #waiters = new Set();
  #failure = null;

  /** `options` go to the ws package, but for `validate: false`, which suits Node as a target, and `onSilence`. */
  static async connect(url, { validate = true, onSilence, ...options } = {}) {
    const socket = new WebSocket(url, { maxPayload: 0, perMessageDeflate: false, ...options });
    const client = new Client(socket, validate);
    client.onSilence = onSilence;
    await bounded(once(socket, 'open'), 'the handshake');
    return client;
  }

  constructor(socket, validate) {
    this.socket = socket;
    this.validate = validate;
    /** Resolves to `{ code, reason }`. */
    this.closed = new Promise((resolve) => {
      socket.on('close', (code, reason) => {
        this.#fail(new Error(`the connection closed with ${code} ${reason}`));
        resolve({ code, reason: String(reason) });
      });
    });
    socket.on('error', (error) => this.#fail(error));
    socket.on('message', (data) => {
      try {
        this.#receive(JSON.parse(data));
      } catch (error) {
        this.#fail(error);
      }
    });
  }

  #fail(error) {
    this.#failure ??= error;
    for (const { reject } of [...this.#calls.values(), ...this.#waiters]) reject(this.#failure);
  }

  #receive(message) {
    if (message.method) {
      if (this.validate) checkEvent(message.method, message.params);
      const waiter = [...this.#waiters].find(({ matches }) => matches(message));
      if (this.#waiters.delete(waiter)) waiter.resolve(message.params);
      else this.events.push(message);
      return;
    }
    const call = this.#calls.get(message.id);
    if (!call) throw new Error(`a reply that nothing asked for: ${JSON.stringify(message)}`);
    if (this.validate && call.method && !message.error) checkResult(call.method, message.result);
    this.#calls.delete(message.id);
    call.resolve(message);
  }

  /** The whole reply with this id, which is undefined for a message that had none. */
  reply(id, method) {
    if (this.#failure) return Promise.reject(this.#failure);
    const reply = new Promise((resolve, reject) => this.#calls.set(id, { method, resolve, reject }));
    return bounded(reply, `the reply to ${method ?? id}`, this.onSilence);
  }

  /** The result. An error reply rejects with an Error that has its `code` and `message`. */
  async send(method, params) {
    const id = ++this.#lastId;
    this.socket.send(JSON.stringify({ id, method, params }));
    const { result, error } = await this.reply(id, method);
    if (error) throw Object.assign(new Error(error.message), { code: error.code, method });
    return result;
  }

  /** The params of the oldest such event not yet handed out, waiting for one if need be. */
  async event(method, accepts = () => true) {
    const matches = (message) => message.method === method && accepts(message.params);
    const index = this.events.findIndex(matches);
    if (index >= 0) return this.events.splice(index, 1)[0].params;
    if (this.#failure) throw this.#failure;
    const event = new Promise((resolve, reject) => this.#waiters.add({ matches, resolve, reject }));
    return bounded(event, method, this.onSilence);
  }

  /** The params of all such events that have arrived. */
  take(method) {
    const taken = this.events.filter((message) => message.method === method);
    this.events = this.events.filter((message) => message.method !== method);
    return taken.map((message) => message.params);
  }

  /** The RemoteObject that a global expression gives; rejects if it throws. */
  async evaluate(expression, options) {
    const { result, exceptionDetails } = await this.send('Runtime.evaluate', { expression, ...options });
    if (exceptionDetails) throw new Error(result.description ?? String(result.value));
    return result;
  }

  /** The value itself. */
  async value(expression, options) {
    return (await this.evaluate(expression, { returnByValue: true, ...options })).value;
  }

  close() {
    this.socket.close();
    return bounded(this.closed, 'the connection to close');
  }
}
