#!/usr/bin/env node
// Steps through the TypeScript compiler in Chromium's DevTools, on each engine and on Node.
/* global document, KeyboardEvent, requestAnimationFrame -- in the page */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { DevTools, launchBrowser } from '../tests/e2e/clients/devtools.mjs';
import * as bench from './common.mjs';

const STEPS = 40;
const { engines, runs } = bench.readCommandLine('');
engines.push({ name: 'Node', command: bench.quote(process.execPath) });
const compiler = readFileSync(new URL('../tests/node_modules/typescript/lib/typescript.js', import.meta.url), 'utf8');
const script = bench.temporaryFile(
  'compile.js',
  `${compiler.replace(/^\/\/# sourceMappingURL=.*/m, ';')}
(function main({ transpileModule }) {
  transpileModule('let a: number = 1;', {});
  debugger;
  transpileModule('class A<T> { b?: T }', {});
})(ts);`,
);
const env = bench.noDelayEnvironment();

/**
 * Runs in the page. A step lasts from its key until the new line is drawn and the last request that
 * the pause caused, such as that for its variables, is answered.
 * @param {{count: number, stack: ShadowRoot}} options `stack` holds the call stack's view
 * @returns {Promise<{ms: number, place: string}[]>}
 */
async function timeStepsInPage({ count, stack }) {
  const QUIET_MS = 300;
  const unanswered = new Set();
  let lastAnswer = 0;
  const onMessage = (/** @type {MessageEvent} */ { data }) => {
    if (unanswered.delete(/^\{"id":(\d+)/.exec(data)?.[1])) lastAnswer = performance.now();
  };
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (/** @type {string} */ text) {
    const { id, method } = JSON.parse(text);
    if (method !== 'Runtime.getHeapUsage') unanswered.add(String(id)); // that one is polled
    this.addEventListener('message', onMessage);
    send.call(this, text);
  };
  // @ts-expect-error the page has this module
  const { TargetManager, DebuggerModel } = await import('./core/sdk/sdk.js');
  const [model] = TargetManager.TargetManager.instance().models(DebuggerModel.DebuggerModel);
  const drawUntil = async (/** @type {() => unknown} */ isDone) => {
    do await new Promise(requestAnimationFrame);
    while (!isDone());
    return performance.now();
  };
  const steps = [];
  while (steps.length < count) {
    const start = performance.now();
    const paused = model.once('DebuggerPaused');
    document.body.dispatchEvent(new KeyboardEvent('keydown', { key: 'F11', keyCode: 122, bubbles: true }));
    await paused;
    const [top] = model.debuggerPausedDetails().callFrames;
    const line = `:${top.location().lineNumber + 1}`;
    const drawn = await drawUntil(() => stack.querySelector('.call-frame-item.selected')?.textContent.includes(line));
    await drawUntil(() => !unanswered.size && performance.now() > lastAnswer + QUIET_MS);
    steps.push({ ms: Math.max(drawn, lastAnswer) - start, place: top.functionName });
  }
  return steps;
}

/**
 * @param {bench.Engine} engine
 * @returns {Promise<number[]>} the milliseconds to the first pause on show, of the median step, and of the mean one
 */
async function measure(engine) {
  const browser = await launchBrowser();
  const command = `exec ${engine.command} --inspect-brk=127.0.0.1:0 ${bench.quote(script)}`;
  const child = spawn(command, { shell: true, env, stdio: ['ignore', 'ignore', 'pipe'] });
  try {
    const address = await new Promise((resolve) => {
      let banner = '';
      child.stderr.on('data', (text) => {
        const found = /ws:\/\/(\S+)\s/.exec((banner += text));
        if (found) resolve(found[1]);
      });
    });
    const start = performance.now();
    const ui = await DevTools.open({ name: 'steps', after() {} }, browser, address);
    await ui.see('.cm-executionLine');
    const opening = performance.now() - start;
    await ui.find('[aria-label^="Resume script execution"]').click();
    await ui.see('.call-frame-item.selected', 'main');
    await ui.page.waitForTimeout(3000); // the front end parses the script
    const stack = await ui.find('.call-frame-item').evaluateHandle((/** @type {Element} */ item) => item.getRootNode());
    /** @type {Awaited<ReturnType<typeof timeStepsInPage>>} */
    const steps = await ui.page.evaluate(timeStepsInPage, { count: STEPS, stack });
    await ui.variable().waitFor();
    assert.ok(new Set(steps.map(({ place }) => place)).size > 3);
    const times = steps.map(({ ms }) => ms);
    return [opening, bench.median(times), times.reduce((sum, ms) => sum + ms) / STEPS];
  } finally {
    child.kill('SIGKILL');
    await browser.close();
  }
}

const best = engines.map(() => [Infinity, Infinity, Infinity]);
for (let run = 0; run < runs; run++) {
  for (const [index, engine] of engines.entries()) best[index] = (await measure(engine)).map((ms, column) => Math.min(ms, best[index][column]));
}
bench.printRow('Milliseconds', ['first pause', 'median step', 'mean step']);
for (const [index, { name }] of engines.entries()) bench.printRow(name, best[index].map((ms) => bench.formatNumber(ms, 0)));
