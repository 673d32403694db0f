// Runs one test file, and once more if every test that failed has seen Node or the browser die.
// usage: node runner.mjs FILE
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { run } from 'node:test';
import { spec } from 'node:test/reporters';

const folder = mkdtempSync(join(tmpdir(), 'vitro-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
process.env.VITRO_DEATHS = join(folder, 'deaths');

/** For each test that fails, what died under it, or undefined. */
async function findFailures() {
  writeFileSync(process.env.VITRO_DEATHS, '');
  const failed = [];
  const events = run({ files: [process.argv[2]] }).on('test:fail', ({ name, todo, details }) => {
    if (todo === undefined && details.error.failureType !== 'subtestsFailed') failed.push(name);
  });
  await pipeline(events, new spec(), process.stdout, { end: false });
  const deaths = new Map(readFileSync(process.env.VITRO_DEATHS, 'utf8').split('\n').filter(Boolean).map((line) => JSON.parse(line)));
  return failed.map((name) => deaths.get(name));
}

let failures = await findFailures();
if (failures.length && failures.every(Boolean)) {
  console.log(`Running again: ${failures.join('; ')}`);
  failures = await findFailures();
}
process.exitCode = failures.length ? 1 : 0;
