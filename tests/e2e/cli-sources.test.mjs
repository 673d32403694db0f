// vitro-dbg among scripts that load late, load again, or come from odd source maps.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { buildSync, transformSync } from 'esbuild';
import { minify } from 'terser';
import ts from 'typescript';
import { debug, engines, ex, start } from './cli/support.mjs';
import { makeFolder } from './support/target.mjs';

const PLUGIN = `const label: string = "plugin" + Math.abs(1);
globalThis.seen = label;
function work(count: number) {
  const doubled = count * 2;
  return [doubled, doubled, label];
}
work(21);
work(22);
`;

const compile = (source, options) =>
  transformSync(source, { loader: 'ts', sourcefile: 'plugin.ts', sourcemap: 'inline', format: 'iife', ...options }).code;
const evaluated = (code, url) => `(0, eval)(${JSON.stringify(`${code}//# sourceURL=${url}`).replaceAll('#', '\\x23')});\n`;
const dataUrl = (map) => `//# sourceMappingURL=data:application/json,${encodeURIComponent(JSON.stringify(map))}`;

function changeMap(source, change, options) {
  const { code, map } = transformSync(source, { loader: 'ts', sourcefile: 'plugin.ts', sourcemap: true, format: 'iife', ...options });
  return code + dataUrl({ ...JSON.parse(map), ...change });
}

for (const [engine, { flags }] of Object.entries(engines))
  describe(`on ${engine}`, () => {
    const run = (t, files, commands) =>
      debug(t, ['run', Object.keys(files)[0], ...flags, '--batch', ...ex(...commands)], { cwd: makeFolder(t, files) });
    async function check(t, files, ...commands) {
      const { status, stdout, stderr } = await run(t, files, commands);
      assert.deepEqual([status, stderr], [0, ''], stdout + stderr);
      return stdout;
    }

    for (const [how, files] of Object.entries({
      eval: { 'main.js': `0;\n${evaluated(compile(PLUGIN), 'chunk.js')}` },
      import: { 'main.mjs': 'await import("./chunk.mjs");', 'chunk.mjs': compile(PLUGIN) },
      require: { 'main.cjs': 'require("./chunk.cjs");', 'chunk.cjs': compile(PLUGIN) },
    }))
      test(`a breakpoint is in time for a bundle that loads by ${how}`, (t) =>
        check(t, files, 'break plugin.ts:2', 'break plugin.ts:work', 'continue', 'expect stop at plugin.ts:2', 'continue', 'expect count === 21'));

    test('a step goes on past a script that was held for its map', (t) =>
      check(t, { 'main.js': `0;\n${evaluated(compile(PLUGIN), 'chunk.js')}debugger;\n` },
        'break other.ts:1', 'until 2', 'next', 'expect stop at main.js:3'));

    test('a script that loads again under its URL has the breakpoint in its new place', async (t) => {
      const files = { 'main.js': `0;\n${evaluated(compile(PLUGIN), 'chunk.js')}${evaluated(compile(`globalThis.isNew = true;\n${PLUGIN}`, { minify: true }), 'chunk.js')}` };
      const stdout = await check(t, files, 'break plugin.ts:2', 'continue', 'expect !globalThis.isNew', 'continue', 'expect isNew', 'list 1,1', 'info breakpoints');
      assert.match(stdout, /^> {3}2 {2}const label.*\n {4}1 {2}globalThis.isNew = true;\nBreakpoint 1 at plugin.ts:2, hit 2 times$/m);
    });

    test('after a rebuild, run finds lines and functions afresh', async (t) => {
      const cwd = makeFolder(t, { 'out.js': compile(PLUGIN) });
      const session = start(t, ['run', 'out.js', ...flags], { cwd });
      session.write('break plugin.ts:2\nbreak work\ncontinue\n');
      await session.expect(/> {3}2 {2}globalThis.seen/);
      writeFileSync(join(cwd, 'out.js'), compile(`Math.random();\n${PLUGIN}`, { banner: '\n\n\n', minify: true }));
      const { status, stdout } = await session.finish('run\ncontinue\nexpect count === 21\n');
      assert.match(stdout, /> {3}2 {2}const label.*\nBreakpoint 2, work at plugin.ts:5\n/);
      assert.equal(status, 0);
    });

    test("a script that bears its original's name is not taken for it", async (t) => {
      const files = { 'main.js': `0;\n${evaluated(compile(PLUGIN, { banner: 'Math.abs(1);\nMath.abs(2);\nMath.abs(3);' }), 'plugin.ts')}` };
      await check(t, files, 'break plugin.ts:2', 'continue', 'expect label === "plugin1"', 'continue', 'expect exit 0');
    });

    test("a map's address is a URL", async (t) => {
      const { code, map } = transformSync(PLUGIN, { loader: 'ts', sourcefile: 'my plugin.ts', sourcemap: true });
      await check(t, { 'a.js': `${code}//# sourceMappingURL=maps/caf%C3%A9.map?v=2#x`, 'maps/café.map': map },
        'break my plugin.ts:4', 'continue', 'expect stop at maps/my plugin.ts:4');
    });

    test("without the original text, the map's names serve", (t) =>
      check(t, { 'a.js': changeMap(PLUGIN, { sourcesContent: undefined }, { minify: true }) },
        'break plugin.ts:5', 'continue', 'expect count === 21 && doubled === 42 && label === "plugin1"'));

    test('without names, the original text serves', (t) =>
      check(t, { 'a.js': changeMap(PLUGIN, { names: [] }, { minify: true }) },
        'break plugin.ts:5', 'continue', 'expect count === 21 && doubled === 42 && label === "plugin1"'));

    test('a map of lines alone serves for names that were kept', (t) => {
      const original = 'function f(a, b) {\n  const sum = a + b;\n  return sum;\n}\nf(1, 2);';
      const map = { version: 3, sources: ['f.js'], sourcesContent: [original], mappings: ';AAAA;AACA;AACA;AACA;AACA' };
      return check(t, { 'a.js': `// built\n${original}\n${dataUrl(map)}` }, 'break f.js:3', 'continue', 'expect a === 1 && b === 2 && sum === 3');
    });

    test("a variable that the build dropped is an error, and so is a minifier's name", async (t) => {
      const source = 'function f(count) {\n  debugger;\n  const once = count + 1;\n  return once;\n}\nf(1);\nf(2);';
      const files = { 'a.js': compile(source, { minify: true }) };
      const [, short] = /function \w+\((\w+)\)/.exec(files['a.js']);
      assert.match(await check(t, files, 'continue', 'info locals'), /^count = 1\nonce = <optimized away>$/m);
      for (const [name, message] of [['once', 'was optimized away by the build'], [short, 'is not defined']]) {
        const { status, stderr } = await run(t, files, ['continue', `print ${name}`]);
        assert.deepEqual([status, stderr], [2, `-ex:2: ReferenceError: ${name} ${message}\n`]);
      }
    });

        test('code for ES5 has its `this`, its loop variables and its closures', (t) => {
      const source = `class Tally {
        sum = 0;
        addAll(items: number[]) {
          for (const item of items) { const item2 = item * 2; [item].forEach(() => {
            this.sum += item + item2;
          }); }
        }
      }
      new Tally().addAll([1, 2]);`;
      const { outputText } = ts.transpileModule(source, { fileName: 'a.ts', compilerOptions: { target: 'es5', inlineSourceMap: true, inlineSources: true } });
      return check(t, { 'a.js': outputText }, 'break a.ts:5 if this.sum > 0', 'continue', 'expect this.sum === 3 && item === 2 && item2 === 4');
    });

    test('set names generated gives the bundle its own names back', async (t) => {
      const cwd = makeFolder(t, { 'a.ts': 'import "./b.ts";\nconst label = "a" + 1;\nconsole.log(label);', 'b.ts': 'const label = "b" + 1;\nconsole.log(label);' });
      buildSync({ absWorkingDir: cwd, entryPoints: ['a.ts'], bundle: true, sourcemap: true, outfile: 'out.js' });
      const commands = ['break a.ts:3', 'continue', 'expect label === "a1"', 'set names generated', 'expect label === "b1" && label2 === "a1"'];
      assert.equal((await debug(t, ['run', 'out.js', ...flags, '--batch', ...ex(...commands)], { cwd })).status, 0);
    });

    const LIBRARY = {
      'main.cjs': 'const twice = require("twice");\nconst answer = twice(function once(n) {\n  return n + 1;\n});\nconsole.log(answer);',
      'node_modules/twice/index.js': 'module.exports = function twice(f) {\n  const first = f(0);\n  return f(first);\n};',
    };

    test('steps pass over node_modules until skip says otherwise', (t) =>
      check(t, LIBRARY, 'next', 'step', 'expect stop at once', 'next 2', 'expect n === 1', 'finish', 'expect stop at main.cjs',
        'skip disable 1', 'tbreak main.cjs:2', 'run', 'step', 'expect stop at twice'));

    test('steps stay in a library that has been stopped in', (t) =>
      check(t, LIBRARY, 'break index.js:2', 'continue', 'next', 'expect stop at index.js:3'));

    test('skip takes a glob, and ignoreList counts', async (t) => {
      const main = `0;\n${evaluated(changeMap(PLUGIN, { ignoreList: [0] }) + '\n', 'chunk.js')}${evaluated('Math.abs(1);\n', 'vendor/x.min.js')}0;`;
      const stdout = await check(t, { 'main.js': main }, 'skip *.min.js', 'while $stopped', 'step', 'end');
      assert.match(stdout, /main.js:4/);
      assert.doesNotMatch(stdout, /plugin.ts|x.min.js:/);
    });
  });

test('TypeScript that runs directly', async (t) => {
  const source = `enum Unit { Metre, Foot }
class Plot {
  constructor(private readonly side: number) {}
  area<T extends Unit>(unit: T): number {
    const scale: number = unit === Unit.Foot ? 2 : 1;
    return (this.side * scale) ** 2;
  }
}
console.log(new Plot(3).area(Unit.Foot));`;
  const commands = ['break Plot.area if (unit as Unit) === Unit.Foot', 'continue', 'next', 'print this.side! * scale', 'list 4,4'];
  const { status, stdout } = await debug(t, ['run', 'a.ts', '--batch', ...ex(...commands)], { cwd: makeFolder(t, { 'a.ts': source }) });
  assert.match(stdout, /^area at a.ts:6\n.*\n6\n {4}4 {4}area<T extends Unit>\(unit: T\): number \{\n$/m);
  assert.equal(status, 0);
});

test("info locals is short at a bundle's top level", async (t) => {
  const program = `(() => {\n${Array.from({ length: 300 }, (_, i) => `var v${i} = ${i};`).join('')}\ndebugger;\n})();`;
  const { stdout } = await debug(t, ['run', 'a.js', '--batch', ...ex('continue', 'info locals', 'info locals ^v29.$')], { cwd: makeFolder(t, { 'a.js': program }) });
  assert.match(stdout, /^v49 = 49\n\(250 more; .*\nv290 = 290\n(.*\n){9}$/m);
});

test('a variable that a minifier has hidden can be read, set and watched', async (t) => {
  const source = `function outer(total) {
  function inner(step) {
    debugger;
    return step;
  }
  inner(1);
  total += 1;
  return [inner, total];
}
globalThis.result = [outer(5), outer];`;
  const { code, map } = await minify({ 'outer.js': source }, { compress: false, sourceMap: { includeSources: true } });
  assert.match(code, /function outer\((\w)\)\{function \w\(\1\)/);
  const commands = ['continue', 'expect total === 5 && step === 1', 'set total = 7', 'watch total', 'continue', 'expect stop at outer.js:7', 'expect total === 7'];
  const cwd = makeFolder(t, { 'a.js': `${code}\n${dataUrl(JSON.parse(map))}` });
  const { status, stderr } = await debug(t, ['run', 'a.js', '--batch', ...ex(...commands)], { cwd });
  assert.deepEqual([status, stderr], [0, '']);
});
