// Code is compiled differently under a debugger, so the language's own tests run there too.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { launch } from './support/target.mjs';

const folder = new URL('../js/', import.meta.url);
const harness = fileURLToPath(new URL('harness.js', folder));
const scripts = ['language', 'generator', 'function'].flatMap((area) =>
  readdirSync(new URL(area, folder)).map((name) => `${area}/${name}`));

for (const name of scripts.filter((name) => name.endsWith('.js'))) {
  const source = readFileSync(new URL(name, folder), 'utf8');
  if (/^\/\/ (Options|Environment|Skip): /m.test(source)) continue;
  test(name, async (t) => {
    const flags = ['--jit-eager', '--preload', harness];
    const target = await launch(t, source, { name, inspect: '--inspect-wait=0', flags });
    const client = await target.connect({ validate: false });
    await client.send('Runtime.enable');
    await client.send('Debugger.enable');
    await client.send('Debugger.setSkipAllPauses', { skip: true });
    await client.send('Debugger.setAsyncCallStackDepth', { maxDepth: 32 });
    await client.send('Runtime.runIfWaitingForDebugger');
    await client.event('Runtime.executionContextDestroyed');
    await client.close();
    assert.equal(await target.exit(), 0, target.stderr);
  });
}
