// Launches an engine and talks to it. A message is stamped as it arrives, and parsed only on demand.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { noDelayEnvironment, quote } from '../common.mjs';

/** @typedef {import('../common.mjs').Engine} Engine */
/** @typedef {{ms: number, body: any}} Timed a result or an event's parameters */

/** @type {typeof import('ws').WebSocket} */
const WebSocket = createRequire(new URL('../../tests/', import.meta.url))('ws');
const env = noDelayEnvironment();
const HEAD = /^\{"(?:id":(\d+)|method":"([\w.]+)")/;

export class Message {
  /**
   * @param {Buffer} data
   * @param {number} time when its last bytes were read
   */
  constructor(data, time) {
    this.time = time;
    this.data = data;
  }

  /** @returns {string} a reply's id or an event's name */
  get key() {
    const head = HEAD.exec(this.data.toString('latin1', 0, 64));
    if (head) return head[1] ?? head[2];
    const { id, method } = JSON.parse(this.data.toString());
    return String(id ?? method);
  }

  /** @returns {any} a reply's result or an event's parameters */
  get body() {
    const { result, params, error } = JSON.parse(this.data.toString());
    if (error) throw new Error(error.message);
    return result ?? params;
  }
}

export class Session {
  /** @type {Message[]} what has arrived since the last call of `take` */
  #events = [];
  /** @type {Map<string, (message: Message) => void>} */
  #waiting = new Map();
  #lastId = 0;
  /** @type {import('ws').WebSocket | undefined} */
  #socket;

  /** @param {import('node:child_process').ChildProcess} child */
  constructor(child) {
    this.child = child;
  }

  /** Connects to the address that the process prints. */
  async connect() {
    const url = await new Promise((resolve) => {
      let banner = '';
      this.child.stderr?.on('data', (text) => {
        const found = /ws:\S+(?=\s)/.exec((banner += text));
        if (found) resolve(found[0]);
      });
    });
    const websocket = (this.#socket = new WebSocket(url, { perMessageDeflate: false, skipUTF8Validation: true, maxPayload: 0 }));
    let lastRead = 0;
    websocket.on('upgrade', ({ socket }) => {
      websocket.on('open', () => socket.prependListener('data', () => (lastRead = performance.now())));
    });
    websocket.on('message', (data) => this.#receive(new Message(/** @type {Buffer} */ (data), lastRead)));
    await once(websocket, 'open');
  }

  /** @param {Message} message */
  #receive(message) {
    const { key } = message;
    const resolve = this.#waiting.get(key);
    if (!resolve) return void this.#events.push(message);
    this.#waiting.delete(key);
    resolve(message);
  }

  /**
   * @param {string} key a request's id or an event's name
   * @returns {Promise<Message>}
   */
  next(key) {
    return new Promise((resolve) => this.#waiting.set(key, resolve));
  }

  /**
   * @param {string} method
   * @param {object} [params]
   * @returns {Promise<Message>} the reply
   */
  send(method, params = {}) {
    const id = ++this.#lastId;
    this.#socket?.send(JSON.stringify({ id, method, params }));
    return this.next(String(id));
  }

  /**
   * @param {string} method
   * @param {object} [params]
   * @param {string} [event] what ends the wait, if not the reply
   * @returns {Promise<Timed>}
   */
  async time(method, params, event) {
    const ending = event ? this.next(event) : undefined;
    const start = performance.now();
    const reply = this.send(method, params);
    const message = await (ending ?? reply);
    await reply;
    return { ms: message.time - start, body: message.body };
  }

  /**
   * @param {string} [method] one that lets the program run
   * @returns {Promise<Timed>} the next pause
   */
  run(method = 'Debugger.resume') {
    return this.time(method, {}, 'Debugger.paused');
  }

  /**
   * @param {string} expression
   * @returns {Promise<any>} its value in the global scope
   */
  async evaluate(expression) {
    return (await this.send('Runtime.evaluate', { expression, returnByValue: true })).body.result.value;
  }

  /**
   * @param {string} name
   * @returns {Message[]} the events of that name since the last call; the others are dropped
   */
  take(name) {
    return this.#events.splice(0).filter((message) => message.key === name);
  }

  disconnect() {
    this.#socket?.terminate();
  }
}

/**
 * Runs a server for the length of `use`. Its shell is started beforehand and waits for a line, so
 * that forking this process is no part of a launch.
 * @template T
 * @param {string} command
 * @param {(session: Session, start: number) => Promise<T>} use
 * @returns {Promise<T>}
 */
export async function withServer(command, use) {
  const child = spawn(`echo >&2; read go; exec ${command}`, { shell: true, env, stdio: ['pipe', 'ignore', 'pipe'] });
  const closed = once(child, 'close');
  const session = new Session(child);
  const work = async () => {
    await once(child.stderr, 'data');
    const start = performance.now();
    child.stdin.write('\n');
    await session.connect();
    return use(session, start);
  };
  const crash = async () => {
    const [status, signal] = await closed;
    throw new Error(`${command} ended early (${signal ?? `status ${status}`})`);
  };
  try {
    return await Promise.race([work(), crash()]);
  } finally {
    session.disconnect();
    child.kill('SIGKILL');
    await closed;
  }
}

/**
 * Debugs a script from its first pause, which is timed from the launch.
 * @template T
 * @param {Engine} engine
 * @param {string} script a path
 * @param {(session: Session, firstPause: Timed) => Promise<T>} use
 * @returns {Promise<T>}
 */
export function withDebugger(engine, script, use) {
  return withServer(`${engine.command} --inspect-brk=127.0.0.1:0 ${quote(script)}`, async (session, start) => {
    const paused = session.next('Debugger.paused');
    for (const method of ['Runtime.enable', 'Debugger.enable', 'Runtime.runIfWaitingForDebugger']) session.send(method);
    const { time, body } = await paused;
    return use(session, { ms: time - start, body });
  });
}
