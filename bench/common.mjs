// What the benchmark runners share: the command line, running an engine, and printing tables.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

/** @typedef {{name: string, command: string}} Engine a shell command that takes a script's path */

/**
 * @param {string} word
 * @returns {string} the word, quoted for the shell
 */
export function quote(word) {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/**
 * @param {string} message
 * @returns {never}
 */
export function failUsage(message) {
  console.error(message);
  process.exit(2);
}

/**
 * @param {string} text `NAME=COMMAND` or `COMMAND`
 * @returns {Engine}
 */
function parseEngine(text) {
  const [, name, command = text] = /^([\w.-]+)=(.*)$/s.exec(text) ?? [];
  return { name: name ?? basename(command.split(' ')[0]), command };
}

/**
 * @param {string} operands how the usage line shows the arguments
 * @param {string[]} [switches] the runner's own options, which take no value
 * @returns {{engines: Engine[], runs: number, operands: string[], usage: string, values: Record<string, unknown>}}
 */
export function readCommandLine(operands, switches = []) {
  const usage = `usage: ${basename(process.argv[1])} [-e [NAME=]COMMAND]... [--runs N] ${operands}`;
  /** @type {NonNullable<import('node:util').ParseArgsConfig['options']>} */
  const options = { engine: { type: 'string', short: 'e', multiple: true }, runs: { type: 'string' } };
  for (const name of switches) options[name] = { type: 'boolean' };
  let parsed;
  try {
    parsed = parseArgs({ options, allowPositionals: true });
  } catch (error) {
    failUsage(`${/** @type {Error} */ (error).message}\n${usage}`);
  }
  const vitro = fileURLToPath(new URL('../build/bin/vitro', import.meta.url));
  const engines = /** @type {string[]} */ (parsed.values.engine ?? [`vitro=${quote(vitro)}`]).map(parseEngine);
  const runs = Number(parsed.values.runs ?? 1);
  if (!Number.isInteger(runs) || runs < 1) failUsage('--runs takes a positive integer');
  return { engines, runs, operands: parsed.positionals, usage, values: parsed.values };
}

/**
 * @param {string[]} known
 * @param {string[]} asked names in any case; none means all
 * @returns {string[]}
 */
export function select(known, asked) {
  if (asked.length === 0) return known;
  return asked.map(
    (name) =>
      known.find((candidate) => candidate.toLowerCase() === name.toLowerCase()) ??
      failUsage(`There is no benchmark "${name}". Choose from: ${known.join(' ')}`),
  );
}

/**
 * @param {string} name
 * @param {string} text
 * @returns {string} the path of a file that lasts until the process exits
 */
export function temporaryFile(name, text) {
  temporaryFolder ??= mkdtempSync(join(tmpdir(), 'vitro-bench-'));
  const path = join(temporaryFolder, name);
  writeFileSync(path, text);
  return path;
}

/** @type {string | undefined} */
let temporaryFolder;
process.on('exit', () => temporaryFolder && rmSync(temporaryFolder, { recursive: true }));

/**
 * Node's inspector leaves Nagle's algorithm on, which would cost many round trips a delayed ACK.
 * @returns {NodeJS.ProcessEnv} an environment that turns it off for a server
 */
export function noDelayEnvironment() {
  const library = temporaryFile('no-delay.so', '');
  execFileSync('cc', ['-shared', '-fPIC', '-o', library, fileURLToPath(new URL('no_delay.c', import.meta.url))]);
  return { ...process.env, LD_PRELOAD: library };
}

/**
 * @param {string} text
 * @returns {string}
 */
export function lastLine(text) {
  return text.trimEnd().split('\n').at(-1) ?? '';
}

/**
 * @param {number | undefined} pid
 * @param {string} field of /proc/PID/status, such as VmRSS
 * @returns {number}
 */
export function megabytesOf(pid, field) {
  return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}

/**
 * Runs a script whose last line of output is JSON. A failure is reported and sets the exit status.
 * @param {Engine} engine
 * @param {string} script
 * @returns {any} the parsed line, or undefined
 */
export function runScript(engine, script) {
  const run = spawnSync(`${engine.command} ${quote(script)}`, { shell: true, encoding: 'utf8', maxBuffer: 1 << 28 });
  if (run.status === 0) return JSON.parse(lastLine(run.stdout));
  const reason = run.signal ?? `status ${run.status}`;
  console.error(`${engine.name} failed on ${basename(script)} (${reason}): ${run.stderr.slice(0, 500)}`);
  process.exitCode = 1;
  return undefined;
}

/**
 * @param {string} command
 * @param {number} count how many times to run it
 * @returns {number} the median wall time, in milliseconds
 */
export function wallTime(command, count) {
  const report = temporaryFile('times.json', '');
  const options = ['--shell=none', `--warmup=${Math.ceil(count / 20)}`, `--runs=${count}`, `--export-json=${report}`];
  execFileSync('hyperfine', [...options, command], { stdio: 'pipe' });
  return JSON.parse(readFileSync(report, 'utf8')).results[0].median * 1000;
}

/**
 * @param {number[]} values
 * @returns {number}
 */
export function geometricMean(values) {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/**
 * @param {number[]} values
 * @returns {number}
 */
export function median(values) {
  return [...values].sort((a, b) => a - b)[values.length >> 1];
}

/**
 * @param {number} value
 * @param {number} digits
 * @returns {string}
 */
export function formatNumber(value, digits) {
  return Number.isFinite(value) ? value.toFixed(digits) : 'failed';
}

/**
 * @param {string} label
 * @param {string[]} cells
 */
export function printRow(label, cells) {
  console.log(label.padEnd(28) + cells.map((cell) => ` ${cell.padStart(13)}`).join(''));
}

/**
 * @param {Engine[]} engines
 * @returns {string[]} a heading for each comparison with the first engine
 */
export function speedupHeadings(engines) {
  return engines.slice(1).map((engine) => `vs ${engine.name}`);
}

/**
 * @param {number[]} speeds one for each engine; higher is faster
 * @returns {string[]} how many times faster the first engine is than each other
 */
export function speedups(speeds) {
  return speeds.slice(1).map((speed) => formatNumber(speeds[0] / speed, 2));
}
