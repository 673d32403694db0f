// A seeded debugging session. What it asks depends only on its seed and on the answers so far, so
// two engines that behave alike give the same transcript.
import { Chooser } from './random-programs.mjs';

const PAUSES_MAX = 24;
const FRAMES_READ = 3;
const LAST_STATEMENT = 'debugger;';

/** Leaves out what may differ between two runs: ids, paths, and the stacks in errors. */
function stable(value) {
  return JSON.stringify(value, (key, item) => {
    if (/^(objectId|scriptId|callFrameId|exceptionId|url|timestamp|stackTrace|hitBreakpoints|breakpointId)$/.test(key)) return undefined;
    return typeof item === 'string' ? item.replace(/\n {4}at [^]*/, '').replace(/file:\S+/g, '') : item;
  });
}

export class Session extends Chooser {
  transcript = [];
  pauses = 0;
  /** Those at which the program's `main` had optimized code in use. */
  optimizedPauses = 0;
  #removals = [];

  /**
   * `d` is a Debuggee whose source ends in a debugger statement. Breakpoints go from `firstLine` on;
   * `isWritable` picks the variables that can change without making the program endless;
   * `rounds` is an expression that grows as the program runs, which spreads the pauses out.
   */
  constructor(seed, d, { firstLine, isWritable, objects, rounds }) {
    super(seed);
    Object.assign(this, { d, firstLine, isWritable, objects, rounds, traps: this.pick([6, 12, 20]) });
  }

  /** The result, or undefined after an error. Either is recorded. */
  async ask(method, params) {
    const answer = await this.d.send(method, params).catch((error) => {
      if (!error.code) throw error;
      return { error: error.message };
    });
    this.transcript.push(`${method} ${stable(params)}: ${stable(answer)}`);
    return answer.error ? undefined : answer;
  }

  /** Mostly one that is in scope, since it is written just before the line. */
  nameNear(line) {
    const text = this.d.lines.slice(Math.max(line - this.pick([0, 1, 3, 12]), 0), line + 1).join(' ');
    const names = text.match(/\b([a-hj-mvwxy]|[vi]\d+|shared|topLevel|captured|checksum)\b/g) ?? ['box.p'];
    return this.pick(names);
  }

  condition(line) {
    const name = () => this.nameNear(line), test = () => `(${name()} + ${this.rounds} & 15) === ${this.below(16)}`;
    return this.pick([
      test,
      test,
      () => `${name()} < -1e6`,
      () => `${test()} && ${name()} !== ${name()}`,
      () => `[${name()}].some((each) => each === ${name()} + 1)`,
      () => `${test()} && console.log(${name()}, typeof this), false`,
      () => `(globalThis.hits = (globalThis.hits | 0) + 1) % ${this.pick([7, 50, 200])} === 0`,
      () => `${test()} && ${name()}.missing.deeper`,
    ]);
  }

  async setBreakpoint() {
    const location = this.pick(this.locations);
    const answer = await this.ask('setBreakpoint', { location, condition: this.below(20) ? this.condition(location.lineNumber) : '' });
    if (answer) this.#removals.push(['removeBreakpoint', { breakpointId: answer.breakpointId }]);
  }

  async watch({ callFrameId }) {
    const [expression, property] = this.pick(this.objects);
    const { objectId } = (await this.ask('evaluateOnCallFrame', { callFrameId, expression }))?.result ?? {};
    const condition = `(globalThis.touches = (globalThis.touches | 0) + 1) % ${this.pick([1, 20, 100])} === 0`;
    const answer = objectId && await this.ask('Machine.setWatchpoint', { objectId, property, access: this.pick(['write', 'any']), condition });
    if (answer) this.#removals.push(['Machine.removeWatchpoint', { watchpointId: answer.watchpointId }]);
  }

  async remove() {
    const [removal] = this.#removals.splice(this.below(this.#removals.length || 1), 1);
    if (removal) await this.ask(...removal);
  }

  /** A breakpoint that stayed would use up the pauses before any code is hot again. */
  async replaceCause() {
    const { hitBreakpoints = [], data } = this.d.paused;
    const index = this.#removals.findIndex(([, { breakpointId, watchpointId }]) =>
      hitBreakpoints.includes(breakpointId) || (watchpointId && watchpointId === data?.watchpointId));
    if (index < 0 || !this.below(5)) return;
    await this.ask(...this.#removals.splice(index, 1)[0]);
  }

  async replenish() {
    for (let missing = this.traps - this.#removals.length; missing > 0; missing--) await this.setBreakpoint();
  }

  async write(index, scopes) {
    const { callFrameId } = this.d.frame(index), value = this.pick([0, 3, 1000, 0.5, 2 ** 31]);
    const places = scopes.flatMap(([, variables], scopeNumber) =>
      Object.keys(variables).filter(this.isWritable).map((variableName) => ({ scopeNumber, variableName })));
    if (!places.length) return;
    const place = this.pick(places);
    await (this.below(2) ? this.ask('setVariableValue', { callFrameId, ...place, newValue: { value } })
      : this.ask('evaluateOnCallFrame', { callFrameId, expression: `${place.variableName} = ${value}` }));
  }

  /** Records the pause, and gives the scopes of its first frames. */
  async look() {
    const { d } = this, { reason, data, callFrames } = d.paused;
    const messages = d.client.take('Runtime.consoleAPICalled').map(({ args }) => args);
    const scopes = await Promise.all(callFrames.slice(0, FRAMES_READ).map((_, index) => d.scopes(index)));
    const frames = callFrames.map(({ functionName, location, this: receiver, returnValue }) => [functionName, location, receiver.type, returnValue]);
    this.transcript.push(stable(messages), stable([reason, data, frames]), ...scopes.map(stable));
    this.optimizedPauses += (await d.value('tierOf(main)')) === 'optimized';
    return scopes;
  }

  async meddle(scopes) {
    const index = this.below(scopes.length), frame = this.d.frame(index);
    const evaluate = () => this.ask('evaluateOnCallFrame', { callFrameId: frame.callFrameId, expression: this.nameNear(frame.location.lineNumber) });
    await this.pick([
      () => this.remove(),
      () => this.write(index, scopes[index]),
      () => this.write(index, scopes[index]),
      () => this.watch(frame),
      evaluate,
      () => this.ask('setPauseOnExceptions', { state: this.pick(['all', 'none', 'none']) }),
    ]);
  }

  async move() {
    const { callFrameId } = this.d.frame(this.below(Math.min(this.d.paused.callFrames.length, FRAMES_READ)));
    const hasRestarted = !this.below(8) && await this.ask('restartFrame', { callFrameId, mode: 'StepInto' });
    if (!hasRestarted) await this.ask(this.pick(['resume', 'resume', 'resume', 'resume', 'stepInto', 'stepOver', 'stepOut']));
    await this.d.stop();
  }

  async play() {
    const { d } = this, start = { ...d.frame().location, lineNumber: this.firstLine, columnNumber: 0 };
    const { locations } = await d.send('getPossibleBreakpoints', { start });
    this.locations = locations.filter(({ type }) => type !== 'debuggerStatement')
      .map(({ scriptId, lineNumber, columnNumber }) => ({ scriptId, lineNumber, columnNumber }));
    await this.replenish();
    await d.go();
    const hasEnded = () => d.text === LAST_STATEMENT;
    for (; this.pauses < PAUSES_MAX && !hasEnded(); this.pauses++) {
      const scopes = await this.look();
      await this.replaceCause();
      for (let actions = this.below(3); actions; actions--) await this.meddle(scopes);
      await this.replenish();
      await this.move();
    }
    await d.send('setSkipAllPauses', { skip: true });
    this.transcript.push(...(await d.finish()).split('\n'));
    return this;
  }
}
