// Node's own command-line debugger, typed at as a user would.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
import { cart, launchCart } from './clients/programs.mjs';
import { tap } from './clients/tap.mjs';
import { bounded } from './support/client.mjs';
import { watchNode } from './support/deaths.mjs';

/** Gives a function that types a line and waits until the output after it matches. */
function startDebugger(t, port) {
  const child = spawn(process.execPath, ['inspect', `127.0.0.1:${port}`], { stdio: ['pipe', 'pipe', 'inherit'] });
  watchNode(t, child);
  t.after(() => child.kill('SIGKILL'));
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (output += text));
  return async (line, pattern) => {
    output = '';
    if (line) child.stdin.write(`${line}\n`);
    const prompted = new RegExp(`(?:${pattern.source})[^]*> $`);
    while (!prompted.test(output)) await bounded(once(child.stdout, 'data'), `${pattern} after '${line}' in:\n${output}`);
  };
}

const at = (text, how = 'break') => new RegExp(`${how} in .*cart.js:${cart.line(text)}\\n`);

test('a whole session', async (t) => {
  const target = await launchCart(t);
  const { port, assertClean } = await tap(target);
  const type = startDebugger(t, port);
  const breakAt = (text, condition) =>
    type(`sb('cart.js', ${cart.line(text)}, ${JSON.stringify(condition)})`, new RegExp(`> ?${cart.line(text)} `));
  await type('', at('const TAX', 'Break on start'));

  await breakAt('const amount');
  await type('cont', at('const amount'));
  await type(`cb('cart.js', ${cart.line('const amount')})`, /(?:)/);
  await type('step', at('const net', 'step'));
  await type('next', at('return net', 'step'));
  await type('bt', /#0 cost .*cart.js:11:2\n#1 add .*cart.js:20:21\n#2 \(anonymous\)/);
  await type('exec .scope', /\[ 'item', 'net' \], \[ 'TAX', 'items'/);
  await type('out', at('this.#lines.set', 'step'));

  await type('watch("total * 2")', /(?:)/);
  await breakAt('return net', 'console.log("net", net), false');
  await breakAt('total += amount', 'item.name === "pot"');
  await type('cont', /0: total \* 2 = 90\n/);
  await target.output(/^net 24\nnet 30\n$/);
  await type('exec item', /\{ name: 'pot', price: 30, count: 1 \}/);
  await type('exec this.#lines', /Map\(3\).*tea.*15/);
  await type('exec total = 100', /100\n/);

  await type('breakOnException', /(?:)/);
  await type('cont', at('throw new RangeError', 'exception'));
  await type('repl', /Press Ctrl\+C/);
  await type('total - limit', /87.5\n/);
  assert.doesNotMatch(target.stdout, /refused/);
  assertClean();
});
