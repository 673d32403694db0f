// One program under Node and under each of vitro's tiers, moved together and compared at each stop.
import assert from 'node:assert/strict';
import { Debuggee, tiers } from './debuggee.mjs';
import { UNAVAILABLE, isNodeBehind, isVitroBehind, reconcile } from './v8-differences.mjs';

/** Large scopes are read at one stop in this many. */
const FULL_LOOK_PERIOD = 16;

function show(remote) {
  if (!remote) return UNAVAILABLE;
  const { type, subtype, value, unserializableValue, description } = remote;
  if (type === 'function') return description.split('\n')[0].slice(0, 60);
  if (type === 'object' && subtype !== 'null') return `${subtype ?? type} ${description.split('\n')[0]}`;
  return unserializableValue ?? JSON.stringify(value) ?? type;
}

const place = ({ lineNumber, columnNumber }) => `${lineNumber + 1}:${columnNumber}`;

const isArrow = (d, { functionLocation }) => /^(async )?(\w+|\([^()]*\)) =>/.test(d.textAt(functionLocation));

async function readScope(d, { type, object: { objectId } }) {
  const { result } = await d.send('Runtime.getProperties', { objectId, ownProperties: true });
  return { type, variables: Object.fromEntries(result.map(({ name, value }) => [name, show(value)])) };
}

/** What a user would see of a pause. Node's own frames and the top level are left out. */
async function observe(d, isFull) {
  const { reason, callFrames, hitBreakpoints = [] } = d.paused;
  const frames = callFrames.filter(({ functionLocation: { scriptId, lineNumber } }) => scriptId === d.frame().location.scriptId && lineNumber > 0);
  const readScopes = ({ scopeChain }) => {
    const end = isFull ? scopeChain.findIndex(({ type }) => /script|global/.test(type)) : scopeChain.findIndex(({ type }) => type === 'local') + 1;
    return Promise.all(scopeChain.slice(0, end).map((scope) => readScope(d, scope)));
  };
  return {
    reason,
    hits: hitBreakpoints.length,
    text: d.text.slice(0, 80),
    stack: frames.map((frame) => ({ name: frame.functionName, at: place(frame.location), this: show(frame.this), isArrow: isArrow(d, frame) })),
    returnValue: d.frame().returnValue && show(d.frame().returnValue),
    scopes: await Promise.all(frames.slice(0, 2).map(readScopes)),
  };
}

export class Ensemble {
  #stops = 0;
  #history = [];

  /** `source` is run as a function's body, since Node would make it one anyway. */
  static async start(t, source) {
    const engines = [{ command: [process.execPath] }, ...Object.values(tiers).map((flags) => ({ flags }))];
    const all = new Ensemble(await Promise.all(engines.map((options) => Debuggee.start(t, `\n(function () {\n${source}\n})();`, options))));
    await all.same((d) => d.send('setBlackboxPatterns', { patterns: ['^node:'] }));
    return all;
  }

  constructor(members) {
    this.members = members;
    /** vitro's interpreter. */
    this.lead = members[1];
  }

  /** Node's answer and the one that all tiers give. */
  async #ask(question) {
    const [theirs, ours, ...rest] = await Promise.all(this.members.map(question));
    for (const other of rest) assert.deepEqual(other, ours);
    return [theirs, ours];
  }

  /** The answer that everyone gives. */
  async same(question) {
    const [theirs, ours] = await this.#ask(question);
    assert.deepEqual(ours, theirs);
    return ours;
  }

  async #move(name, move) {
    const isFull = this.#stops++ % FULL_LOOK_PERIOD === 0;
    this.#history = [...this.#history.slice(-2), `${name} at ${place(this.lead.frame().location)} ${this.lead.text.slice(0, 80)}`];
    const [node, ...vitros] = this.members;
    const from = node.paused;
    await Promise.all(this.members.map(move));
    const onward = (d) => d.go(name === 'stepInto' ? name : 'stepOver');
    if (name.startsWith('step')) {
      if (isVitroBehind(node, this.lead)) await Promise.all(vitros.map(onward));
      while (await isNodeBehind(from, node, this.lead)) await onward(node);
    }
    await this.#compare(isFull);
  }

  async #compare(isFull) {
    const [theirs, ours] = await this.#ask((d) => observe(d, isFull));
    await reconcile(ours, theirs, this.lead, this.members[0]);
    try {
      assert.deepEqual(ours, theirs);
    } catch (error) {
      assert.fail(`after ${this.#history.join('\n')}\n${error.message}`);
    }
  }

  go(method, params = () => ({})) {
    return this.#move(method, (d) => d.go(method, params(d)));
  }

  runTo(text, condition) {
    return this.#move('run', (d) => d.runTo(text, condition));
  }
}
