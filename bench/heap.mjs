#!/usr/bin/env node
// Times the retained sizes of a million objects in vitro-dbg and in Chromium's DevTools, both on vitro,
// and fails if they differ. Needs `scripts/install-packages clients`.
// Usage: bench/heap.mjs [FOLDER with vitro and vitro-dbg, default build/bin]
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { formatNumber, printRow } from './common.mjs';

const bin = (process.env.VITRO_BIN = resolve(process.argv[2] ?? 'build/bin'));
const { DevTools, launchBrowser } = await import('../tests/e2e/clients/devtools.mjs');
const { launch } = await import('../tests/e2e/support/target.mjs');

// Each order has two objects of its own, and shares a third with its neighbour.
const program = `class Order { constructor(customer) { this.customer = customer; this.lines = [{}]; } }
  globalThis.orders = [];
  for (let i = 0, customer; i < 285_715; i++) orders.push(new Order(i % 2 ? customer : (customer = {})));
  console.log('ready');
  setInterval(() => {}, 1000);`;

/** @type {(() => unknown)[]} */
const cleanups = [];
const context = { after: (/** @type {() => unknown} */ cleanup) => cleanups.push(cleanup) };
const browser = await launchBrowser();
try {
  const target = await launch(context, program);
  await target.output(/ready/);

  let start = performance.now();
  const output = execFileSync(`${bin}/vitro-dbg`, ['attach', target.url, '--batch', '--json', '-ex', 'heap'], { encoding: 'utf8' });
  const ownTime = performance.now() - start;
  const { top } = JSON.parse(output.split('\n').find((line) => line.includes('"top"')) ?? '');
  const { retained } = top.find((/** @type {{class: string}} */ row) => row.class === 'Order');

  const ui = await DevTools.open(context, browser, target.url.replace('ws://', ''));
  await ui.see('.tabbed-pane-header-tab', 'Memory');
  await ui.find('.tabbed-pane-header-tab', 'Memory').click();
  await ui.find('devtools-button', 'Take snapshot').click();
  start = performance.now();
  const row = ui.find('.data-grid-data-grid-node', /^\s*Order/);
  await row.waitFor({ timeout: 300_000 });
  const theirTime = performance.now() - start;
  const shown = await row.locator('.profile-multiple-values [title]').last().innerText();

  printRow('', ['ms', 'bytes']);
  printRow('vitro-dbg', [formatNumber(ownTime, 0), `${retained}`]);
  printRow('DevTools', [formatNumber(theirTime, 0), shown]);
  // DevTools rounds, to a unit of its own choice.
  const [, digits, fraction = '', unit] = /^([\d,]+(\.\d+)?)\s([kM])B$/.exec(shown) ?? [];
  const rounded = (retained / (unit === 'k' ? 1e3 : 1e6)).toFixed(Math.max(fraction.length - 1, 0));
  assert.equal(digits.replaceAll(',', ''), rounded);
} finally {
  for (const cleanup of cleanups.reverse()) await cleanup();
  await browser.close();
}
