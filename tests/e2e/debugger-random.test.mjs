// Seeded random debugger commands against random programs, in every tier and under GC stress.
// VITRO_SEEDS, a list such as 1,2,3, chooses other runs.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import { Debuggee, tiers } from './support/debuggee.mjs';
import { Chooser, PRELUDE, randomProgram } from './support/random-programs.mjs';

const COMMANDS = 500;
const NAMES = ['a', 'b', 'c', 'd', 'o', 'list', 'later', 'record', 'value'];

// It goes round until the test says to stop. A round that computed anything else adds to the output.
const sourceOf = (seed) => `${PRELUDE}
var isDone = false;
const programs = [${[0, 1, 2].map((i) => randomProgram(seed * 3 + i))}], seen = new Set();
async function round() {
  for (const program of programs) seen.add(run(program, 1, 3) + run(program, await 0.5, '1'));
  debugger;
}
(function again() {
  round().then(() => (isDone ? console.log([...seen].join('\\n')) : setTimeout(again)));
})();`;

function expectedOutput(source) {
  const context = { setTimeout: (again) => ((context.isDone = true), again()) };
  return new Promise((log) => runInNewContext(source, Object.assign(context, { console: { log } })));
}

/** Each command is a function that gives a method and its parameters. */
function commandsFor(d, random, ids) {
  const pick = (...choices) => random.pick(choices);
  const flag = () => pick(true, false);
  const name = () => pick(...NAMES);
  const recent = (key) => pick(...(ids[key] ?? ['1']).slice(-40));
  const object = () => ({ objectId: recent('objectId') });
  const frame = () => ({ callFrameId: pick(d.frame(), ...d.paused.callFrames).callFrameId });
  const { scriptId } = d.frame().location;
  const place = () => ({ scriptId, lineNumber: random.below(d.lines.length), columnNumber: random.below(80) });
  const condition = () => pick(undefined, 'false', `${name()} === 1`, 'fuel % 2', '(');
  const value = () => pick({ value: 1.5 }, { value: 'x' }, { unserializableValue: '1n' }, {}, object);
  const expression = () => pick(name, 'this', 'arguments', `[${name()}, () => ${name()}]`, `${name()}++`, 'note(1)');
  const evaluation = () => ({ ...frame(), expression: expression(), generatePreview: flag() });
  const step = () => [pick('stepInto', 'stepInto', 'stepOver', 'stepOut', 'resume')];
  const reading = [
    ...Array(8).fill(step),
    () => ['pause'],
    () => ['continueToLocation', { location: place() }],
    () => ['setBreakpoint', { location: place(), condition: condition() }],
    () => ['setBreakpointOnFunctionCall', object()],
    () => ['removeBreakpoint', { breakpointId: recent('breakpointId') }],
    () => ['getPossibleBreakpoints', { start: place(), restrictToFunction: true }],
    () => ['setPauseOnExceptions', { state: pick('none', 'caught', 'uncaught', 'all') }],
    () => ['setAsyncCallStackDepth', { maxDepth: pick(0, 8) }],
    ...Array(3).fill(() => ['evaluateOnCallFrame', { ...evaluation(), throwOnSideEffect: true }]),
    ...Array(3).fill(() => ['Runtime.getProperties', { ...object(), ownProperties: flag(), generatePreview: flag() }]),
    () => ['Runtime.releaseObject', object()],
    () => ['HeapProfiler.collectGarbage'],
    () => ['Machine.setWatchpoint', { ...object(), property: pick('p', '0', 'length', name), access: pick('write', 'any') }],
    () => ['Machine.removeWatchpoint', { watchpointId: recent('watchpointId') }],
    () => [pick('Machine.getFrames', 'Machine.getRegisters')],
    () => [pick('Machine.disassemble', 'Machine.getFeedbackVector'), frame()],
  ];
  const changing = [
    () => ['evaluateOnCallFrame', { ...evaluation(), timeout: 1000 }],
    () => ['setVariableValue', { ...frame(), scopeNumber: random.below(2), variableName: name(), newValue: value() }],
    () => ['setReturnValue', { newValue: value() }],
    () => ['restartFrame', { ...frame(), mode: 'StepInto' }],
    () => ['Machine.returnFromFrame', { ...frame(), value: value() }],
  ];
  return { reading, changing };
}

/** Sends the commands, whether or not the program has paused again, and counts the pauses. */
async function torment(d, seed, mayChange) {
  const random = new Chooser(seed);
  const ids = {};
  const { reading, changing } = commandsFor(d, random, ids);
  const commands = mayChange ? [...reading, ...changing] : reading;
  let pauses = 0;
  for (let i = 0; i < COMMANDS; i++) {
    const result = await d.send(...random.pick(commands)).catch((error) => {
      if (error.code !== -32000) throw error;
    });
    // This reply comes after the event of any pause that the command led to at once.
    await d.send('Runtime.getIsolateId');
    const events = d.client.take('Debugger.paused');
    pauses += events.length;
    d.paused = events.at(-1) ?? d.paused;
    for (const [, key, id] of JSON.stringify([events, result]).matchAll(/"(objectId|\w+pointId)":("[^"\\]*")/g))
      (ids[key] ??= []).push(JSON.parse(id));
  }
  return pauses;
}

for (const first of (process.env.VITRO_SEEDS ?? '1').split(',').map(Number))
  for (const [index, [tier, tierFlags]] of Object.entries(tiers).entries()) {
    const seed = first * 3 + index;
    const source = sourceOf(seed);
    const start = (t) => Debuggee.start(t, source, { flags: [...tierFlags, '--gc-stress=100'] });

    test(`commands that only read leave the output alone (${tier}, seed ${first})`, async (t) => {
      const d = await start(t);
      await d.runTo('debugger;');
      assert.ok((await torment(d, seed, false)) > 10);
      await d.send('setSkipAllPauses', { skip: true });
      await d.client.evaluate('isDone = true');
      await d.client.close();
      assert.equal(await d.target.exit(), 0, d.target.stderr);
      assert.equal(d.target.stdout, `${await expectedOutput(source)}\n`);
    });

    test(`commands that change the program crash nothing (${tier}, seed ${first})`, async (t) => {
      const d = await start(t);
      await d.runTo('debugger;');
      assert.ok((await torment(d, seed, true)) > 0);
      await d.send('disable'); // or a step that is under way could stop in the evaluation
      assert.equal(await (await d.target.connect()).value('6 * 7'), 42);
    });
  }
