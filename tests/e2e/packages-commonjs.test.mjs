// CommonJS, how it meets modules, and what kind of code an entry point is.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MODES, makeProject } from './support/project.mjs';
import { failure, output } from './support/run.mjs';

/** Runs the first of `files` in every mode. */
function assertPrints(t, files, ...lines) {
  const cwd = makeProject(t, files);
  for (const flags of MODES)
    assert.deepEqual(output(t, [...flags, Object.keys(files)[0]], { cwd }).replaceAll(cwd, '').split('\n'), [...lines, '']);
}

test('a file has its five variables, and nothing of it is global', (t) => {
  assertPrints(t, {
    'é b/main.cjs': `\ufeff#!/usr/bin/env vitro\r
      var own = 1;\r
      console.log(__filename, __dirname, this === exports, exports === module.exports, globalThis.own, module.loaded);
      console.log(require.main === module, require('./lib'), module.require('./data'), require.cache[require.resolve('./lib')].loaded);
      console.log(typeof require('vitro:host').exit, global === globalThis);
      return;
      console.log('not reached')`,
    'é b/lib.js': 'module.exports = [require.main === module, module.parent.id] // no line end',
    'é b/data.json': '\ufeff{ "n": 1 }',
  }, '/é b/main.cjs /é b true true undefined false', "true [ false, '.' ] { n: 1 } true", 'function true');
});

test('a file runs once, unless it failed or left the cache, and a cycle sees its exports so far', (t) => {
  assertPrints(t, {
    'main.cjs': `console.log(require('./a'), require('./count') + require('./count.js'));
      delete require.cache[require.resolve('./count')];
      require.cache[require.resolve('./b')] = { exports: 'stub' };
      console.log(require('./count'), require('./b'));
      for (const name of ['./fails', './fails', './bad.json', 4, 'a\\0'])
        try { require(name) } catch (error) { console.log(String(error).split(':', 2).join(':')) }`,
    'a.js': 'exports.early = 1; exports.seen = require("./b"); exports.late = 2',
    'b.js': 'module.exports = Object.keys(require("./a"))',
    'count.js': 'module.exports = globalThis.count = (globalThis.count ?? 0) + 1',
    'fails.js': 'throw ++count',
    'bad.json': '{',
  }, "{ early: 1, seen: [ 'early' ], late: 2 } 2", '2 stub', '3', '4', 'SyntaxError: /bad.json',
  'TypeError: A module specifier must be a string with no null character, not 4',
  "TypeError: A module specifier must be a string with no null character, not 'a\\x00'");
});

test('an import gets the names that the file has once it has run, in its turn', (t) => {
  assertPrints(t, {
    'main.mjs': `import './first.mjs';
      import whole, { computed, got, hidden } from './lib.cjs';
      import * as all from './lib.cjs';
      import f, { member } from './function.cjs';
      import * as list from './list.cjs';
      console.log(computed, got, hidden, whole.default, f(), member, all.default === whole);
      console.log(Object.keys(all).join(), Object.keys(list).join())`,
    'first.mjs': 'console.log("first")',
    'lib.cjs': `console.log('second');
      exports['com' + 'puted'] = 1;
      exports.default = 4;
      Object.defineProperties(exports, {
        got: { enumerable: true, get: () => 2 },
        hidden: { value: 3 },
        fails: { enumerable: true, get: () => require('fs') },
        deprecated: { get: () => console.log('warning') },
      })`,
    'function.cjs': 'module.exports = Object.assign(() => 5, { member: 6 })',
    'list.cjs': 'module.exports = [1]',
  }, 'first', 'second', '1 2 3 4 5 6 true', 'computed,default,fails,got,hidden,module.exports default,module.exports');
});

test('those names pass through re-exports, stars and cycles', (t) => {
  assertPrints(t, {
    'main.mjs': `import { a, b, renamed, own } from './barrel.mjs'; import * as all from './barrel.mjs';
      console.log(a, b, renamed, own, 'b' in all, (await import('./later.mjs')).a)`,
    'barrel.mjs': `import { a } from './a.cjs'; import './cycle.mjs';
      export * from './a.cjs'; export * from './b.cjs'; export { b as renamed } from './b.cjs';
      export const own = 3; export function early() { return a }`,
    'cycle.mjs': `import { early, b } from './barrel.mjs'; import * as all from './barrel.mjs';
      console.log(early(), 'b' in all); queueMicrotask(() => console.log(b))`,
    'later.mjs': 'export { a } from "./a.cjs"',
    'a.cjs': 'exports.a = 1; exports.own = 0',
    'b.cjs': 'exports.b = 2',
  }, '1 false', '2', '1 2 2 3 true 1');
});

test('require runs a module at once, unless it would have to wait', (t) => {
  assertPrints(t, {
    'main.cjs': `const live = require('./live.js');
      live.bump();
      console.log(live.n, live.default, live.__esModule, require('./named.mjs').__esModule, require('./whole.mjs'));
      for (const name of ['./waits.mjs', './throws.mjs', './throws.mjs'])
        try { require(name) } catch (error) { console.log(error.code ?? error) }
      import('./live.js').then(({ n }) => console.log(n)).then(() => import('./waits.mjs')).then(() => console.log(require('./waits.mjs').done))`,
    'live.js': 'export let n = 1; export const bump = () => n++; export default "d"',
    'named.mjs': 'export const a = 1',
    'whole.mjs': 'const all = [1]; export { all as "module.exports" }',
    'waits.mjs': 'export { done } from "./inner.mjs"',
    'inner.mjs': 'export const done = await true',
    'throws.mjs': 'throw "thrown"',
  }, '2 d true undefined [ 1 ]', 'ERR_REQUIRE_ASYNC_MODULE', 'thrown', 'thrown', '2', 'true');
  const files = { 'a.mjs': 'import "./b.cjs"', 'b.cjs': 'require("./a.mjs")' };
  assert.match(failure(t, ['a.mjs'], { files }), /a.mjs' is still being evaluated/);
});

test('TypeScript imports CommonJS and JSON, and passes on types', (t) => {
  assertPrints(t, {
    'main.ts': `import lib = require('./lib'); import esm = require('./value'); import { version } from './data.json';
      import { Shape, value, old } from './barrel';
      const shape: Shape = { value }; console.log(lib, esm.value, version, shape, old)`,
    'barrel.ts': `export { Shape } from './types'; import { Id } from './types'; export { Id };
      export { value, Kind } from './value'; export { old } from './old.cjs'`,
    'types.ts': 'console.log("dropped, as by tsc"); export interface Shape {} export type Id = string',
    'value.ts': 'export const value: number = 1; export type Kind = 1',
    'lib.ts': 'export = [__filename as string]',
    'old.cts': 'export const old: string = typeof require',
    'data.json': { version: 2 },
  }, "[ '/lib.ts' ] 1 2 { value: 1 } function");
});

test('TypeScript that tsc would compile to CommonJS gets its variables, and its default imports', (t) => {
  const compiled = { 'compiled.js': 'exports.__esModule = true; exports.default = "inner"; console.log("once")' };
  assertPrints(t, {
    'main.ts': `import a from './compiled.js'; import b from './node.mjs'; import mixed, { folder } from './mixed'; import waited from './waits';
      console.log(a, b.default, mixed, folder, waited, import.meta.resolve('./compiled.js'))`,
    'node.mts': 'export { default } from "./compiled.js"',
    'mixed.ts': 'import a from "./compiled.js"; export default [a, require("./compiled").default]; export const folder = __dirname + "/"',
    'waits.ts': 'export default await "require()"',
    ...compiled,
  }, 'once', "inner inner [ 'inner', 'inner' ] / require() file:///compiled.js");
  assertPrints(t, { 'main.ts': 'import a from "./lib/compiled.js"; console.log(a.default)', 'package.json': { type: 'module' },
    'lib/package.json': {}, 'lib/compiled.js': compiled['compiled.js'] }, 'once', 'inner');
  assertPrints(t, { 'main.ts': 'export const a = 1; if (require.main === module) console.log("main")' }, 'main');
});

test('an entry point is what its name, its package or its syntax makes it', (t) => {
  const kind = 'var v; console.log(this === undefined ? "module" : "v" in globalThis ? "script" : "commonjs");';
  const cases = [
    ['a.js', undefined, '', 'script'],
    ['a.js', undefined, 'export {}', 'module'],
    ['a.js', undefined, 'await 0', 'module'],
    ['a.js', undefined, 'import("vitro:host")', 'script'],
    ['a.js', 'module', '', 'module'],
    ['a', 'module', '', 'module'],
    ['a.js', 'commonjs', '', 'commonjs'],
    ['a.cjs', 'module', '', 'commonjs'],
    ['a.ts', undefined, '', 'commonjs'],
    ['a.ts', 'commonjs', 'export {}', 'module'],
    ['a.mts', undefined, '', 'module'],
  ];
  for (const [name, type, more, expected] of cases)
    assert.equal(output(t, [name], { cwd: makeProject(t, { [name]: kind + more, 'package.json': { type } }) }), `${expected}\n`, `${name} ${type} ${more}`);
  assert.equal(output(t, ['-e', `${kind} import.meta`]), 'module\n');
  assertPrints(t, { 'a.mjs': 'import { main } from "./b.mjs"; console.log(import.meta.main, main)', 'b.mjs': 'export const { main } = import.meta' }, 'true false');
});

test('a classic script gets what it counts on, and not what it tests for', (t) => {
  const lib = { 'lib.js': 'module.exports = "lib"' };
  assertPrints(t, { 'a.js': 'var v = require("./lib"); console.log(globalThis.v, require.main === module, __dirname === process.cwd())', ...lib }, 'lib true true');
  assertPrints(t, { 'a.js': 'if (typeof require === "function") require("fs"); if (typeof module !== "undefined") module.exports = 1; else console.log("portable")' }, 'portable');
  assertPrints(t, { 'a.js': 'const require = (n) => n; console.log(require(1))' }, '1');
  assert.equal(output(t, ['-e', 'console.log(require("./lib"))'], { files: lib }), 'lib\n');
  assert.match(output(t, ['-i'], { files: lib, input: 'require("./lib")\n' }), /'lib'/);
});

test('an error in CommonJS has its own line and column, and no frame of the loader', (t) => {
  const files = { 'main.cjs': 'require("./a")', 'a.js': 'null.x' };
  assert.equal(failure(t, ['main.cjs'], { files }).replaceAll(/Object.<anonymous> \((.*)\)/g, '$1'), `/a.js:1:6
null.x
     ^

TypeError: Cannot read properties of null (reading 'x')
    at file:///a.js:1:6
    at file:///main.cjs:1:1
`);
  assert.match(failure(t, ['main.cjs'], { files: { ...files, 'a.js': '\n})(' } }), /^\/a.js:2:1\n/);
  assert.match(failure(t, ['main.cjs'], { files: { ...files, 'a.js': '\nthrow 1' } }), /^\/a.js:2:1\n/);
  const endless = { 'main.cjs': 'delete require.cache[__filename]; require(__filename)' };
  assert.match(failure(t, ['main.cjs'], { files: endless }), /RangeError: Maximum call stack/);
});
