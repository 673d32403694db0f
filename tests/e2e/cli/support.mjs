// Runs vitro-dbg. Whatever a test starts is gone when that test ends.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bounded } from '../support/client.mjs';
import { noteDeath } from '../support/deaths.mjs';
import { vitro } from '../support/target.mjs';

export const vitroDbg = join(process.env.VITRO_BIN, 'vitro-dbg');
export const transcripts = fileURLToPath(new URL('transcripts', import.meta.url));
export const examples = fileURLToPath(new URL('../../../examples/sessions', import.meta.url));

/** The options that make `run` start each engine, and the command that starts it directly. */
export const engines = {
  node: { flags: ['--engine', process.execPath], command: [process.execPath] },
  vitro: { flags: [], command: [vitro] },
};

export const ex = (...commands) => commands.flatMap((command) => ['-ex', command]);

export class Process {
  stdout = '';
  stderr = '';
  #changes = new EventEmitter();
  #seen = 0;

  constructor(t, program, args, { cwd = transcripts, env } = {}) {
    this.child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
    this.child.stdin.on('error', () => {}); // it may leave before it reads
    for (const stream of ['stdout', 'stderr'])
      this.child[stream].setEncoding('utf8').on('data', (text) => {
        this[stream] += text;
        this.#changes.emit('change');
      });
    this.closed = once(this.child, 'close');
    t.after(() => {
      this.child.kill('SIGKILL');
      const [crash] = /killed by signal (4|5|6|7|11) /.exec(this.stdout + this.stderr) ?? [];
      if (crash && args.join(' ').includes(process.execPath)) noteDeath(t, `Node was ${crash}`);
    });
  }

  write(text) {
    this.child.stdin.write(text);
  }

  /** The next match of `pattern` in the output after the last one. */
  async expect(pattern) {
    let match;
    while (!(match = pattern.exec(this.stdout.slice(this.#seen))))
      await bounded(once(this.#changes, 'change'), `${pattern} after ${JSON.stringify(this.stdout)}`);
    this.#seen += match.index + match[0].length;
    return match;
  }

  async finish(input) {
    this.child.stdin.end(input);
    const [status] = await bounded(this.closed, 'vitro-dbg to leave');
    assert.doesNotMatch(this.stdout + this.stderr, /Sanitizer|runtime error:/);
    return { status, stdout: this.stdout, stderr: this.stderr };
  }
}

export const start = (t, args, options) => new Process(t, vitroDbg, args, options);
export const debug = (t, args, options) => start(t, args, options).finish(options?.input);

export const recordsOf = (stdout) => stdout.trimEnd().split('\n').map((line) => JSON.parse(line));
