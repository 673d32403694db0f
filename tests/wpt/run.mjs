// Runs the Web Platform Tests of the host's globals. README.md explains.
import { execFile } from 'node:child_process';
import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';

const here = import.meta.dirname;
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    vitro: { type: 'string', default: join(here, '../../build/bin/vitro') },
    update: { type: 'boolean' },
    verbose: { type: 'boolean' },
  },
});
const [checkout, ...prefixes] = positionals;
if (!checkout || !existsSync(join(checkout, 'resources/testharness.js'))) {
  console.error('usage: node tests/wpt/run.mjs [--vitro PROGRAM] [--update] [--verbose] CHECKOUT [PREFIX]...');
  process.exit(2);
}

// Each folder, and which of its files to run.
const SUITES = {
  url: /\.any\.js$|^(toascii|IdnaTestV2(-removed)?)\.window\.js$/,
  'dom/abort': /\.any\.js$/,
  'dom/events': /\.any\.js$/,
  'hr-time': /\.any\.js$/,
  'user-timing': /\.any\.js$/,
  WebCryptoAPI: /^(getRandomValues|randomUUID\.https)\.any\.js$/,
  'webidl/ecmascript-binding/es-exceptions': /\.any\.js$/,
};
const NEEDS_A_BROWSER = /idlharness|shadowrealm|\(using <(a|area)>|^(request|response)\.formData\(\)/;

function listFiles() {
  return Object.entries(SUITES)
    .flatMap(([folder, wanted]) =>
      readdirSync(join(checkout, folder))
        .filter((name) => wanted.test(name) && !NEEDS_A_BROWSER.test(name))
        .map((name) => `${folder}/${name}`),
    )
    .filter((file) => !prefixes.length || prefixes.some((prefix) => file.startsWith(prefix)));
}

// One classic script: the harness, whatever the test's META lines name, and the test.
function assemble(file) {
  const read = (path) => readFileSync(resolve(checkout, path), 'utf8');
  const test = read(file);
  const helpers = [...test.matchAll(/^\/\/ META: script=(.*)$/gm)].map(([, path]) =>
    read(path.startsWith('/') ? path.slice(1) : join(dirname(file), path)),
  );
  const settings = { folder: resolve(checkout, dirname(file)), name: basename(file) };
  const environment = `${read(join(here, 'environment.js'))}(${JSON.stringify(settings)})`;
  return [environment, read('resources/testharness.js'), 'reportWhenComplete()', ...helpers, test].join(';\n');
}

// A file that ends without a report counts as one failure.
function runFile(file) {
  return new Promise((settle) => {
    const child = execFile(options.vitro, ['-'], { maxBuffer: 1 << 28 }, (error, stdout, stderr) => {
      const report = stdout.split('\n').find((line) => line.startsWith('[{'));
      settle(report ? JSON.parse(report) : [{ name: '(the whole file)', failure: stderr || 'no report' }]);
    });
    child.stdin.end(assemble(file));
  });
}

// In ASCII, so that an editor neither hides nor normalizes any of it.
function identify(file, name) {
  const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `${file}: ${name.replace(/[^ -~]/g, escape)}`.trimEnd();
}

const listPath = join(here, 'known-failures.txt');
const lines = readFileSync(listPath, 'utf8').split('\n');
const known = new Set(lines.filter((line) => line && !line.startsWith('#')));
const fixed = new Set();
const unexpected = [];
for (const file of listFiles()) {
  const results = (await runFile(file)).filter(({ name }) => !NEEDS_A_BROWSER.test(name));
  const failures = new Map(results.filter(({ failure }) => failure).map((r) => [identify(file, r.name), r.failure]));
  console.log(`${file}: ${results.filter(({ failure }) => !failure).length} of ${results.length}`);
  for (const [id, failure] of failures) {
    if (!known.has(id)) unexpected.push(id);
    if (!known.has(id) || options.verbose) console.log(`  ${known.has(id) ? 'known' : 'FAILED'} ${id}\n    ${failure}`);
  }
  for (const id of known) if (id.startsWith(`${file}: `) && !failures.has(id)) fixed.add(id);
}

for (const id of fixed) console.log(`No longer fails: ${id}`);
console.log(`${unexpected.length} unexpected failures, and ${fixed.size} known ones that no longer fail`);
if (options.update) writeFileSync(listPath, [...lines.filter((line) => !fixed.has(line)), ...unexpected].join('\n').trimEnd() + '\n');
else process.exitCode = unexpected.length || fixed.size ? 1 : 0;
