// Node's inspector and the browser now and then crash or hang by themselves. A test that says so
// here is the only kind that support/runner.mjs gives a second chance.
import { appendFileSync } from 'node:fs';

const CRASHES = ['SIGSEGV', 'SIGABRT', 'SIGBUS', 'SIGILL', 'SIGTRAP'];

/** `what` must be Node or the browser, never vitro. */
export function noteDeath(t, what) {
  if (process.env.VITRO_DEATHS) appendFileSync(process.env.VITRO_DEATHS, `${JSON.stringify([t.name, what])}\n`);
}

export function watchNode(t, child) {
  child.on('exit', (_, signal) => CRASHES.includes(signal) && noteDeath(t, `Node died of ${signal}`));
}
