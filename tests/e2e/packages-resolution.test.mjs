// Which file a specifier means, and what is said when it means none.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { makeProject, touch } from './support/project.mjs';
import { failure, output } from './support/run.mjs';

/** Checks, by specifier, the path below the project that `importer` finds, or the error's code. */
function assertFinds(t, { files, links, importer = 'main.mjs' }, expected) {
  const resolve = importer.endsWith('.cjs') ? 'require.resolve(name)' : 'decodeURIComponent(import.meta.resolve(name))';
  const program = `const found = {};
    for (const name of ${JSON.stringify(Object.keys(expected))})
      try { found[name] = ${resolve}.split(process.cwd() + '/')[1] } catch (error) { found[name] = error.code }
    console.log(JSON.stringify(found))`;
  const cwd = makeProject(t, { ...files, [importer]: program }, links);
  assert.deepEqual(JSON.parse(output(t, [importer], { cwd })), expected);
}

const problem = (t, files, entry = 'main.mjs') => failure(t, [entry], { cwd: makeProject(t, files) });

test('a package is its main file, in the nearest node_modules', (t) => {
  const files = {
    'node_modules/plain/index.js': '',
    'node_modules/near/index.js': '',
    'app/node_modules/near/index.js': '',
    'node_modules/main/package.json': { main: 'lib/start' },
    ...touch('node_modules/main', 'lib/start.js', 'other.js', 'data.json', 'folder/index.js'),
    'node_modules/@scope/name/package.json': { main: './lib' },
    'node_modules/@scope/name/lib/index.js': '',
    'node_modules/stale/package.json': '\ufeff{\r\n"main": "gone.js", "exports": null}',
    'node_modules/stale/index.js': '',
    'node_modules/single.js': '',
    'node_modules/events/index.js': '',
  };
  const common = {
    plain: 'node_modules/plain/index.js',
    near: 'app/node_modules/near/index.js',
    main: 'node_modules/main/lib/start.js',
    'main/other.js': 'node_modules/main/other.js',
    '@scope/name': 'node_modules/@scope/name/lib/index.js',
    stale: 'node_modules/stale/index.js',
    events: 'node_modules/events/index.js',
    '@scope': 'ERR_INVALID_MODULE_SPECIFIER',
  };
  assertFinds(t, { files, importer: 'app/src/main.mjs' }, {
    ...common,
    'main/other': 'ERR_MODULE_NOT_FOUND',
    'main/folder': 'ERR_UNSUPPORTED_DIR_IMPORT',
    single: 'ERR_MODULE_NOT_FOUND',
    fs: 'ERR_MODULE_NOT_FOUND',
  });
  assertFinds(t, { files, importer: 'app/src/main.cjs' }, {
    ...common,
    'main/other': 'node_modules/main/other.js',
    'main/data': 'node_modules/main/data.json',
    'main/folder': 'node_modules/main/folder/index.js',
    'events/': 'node_modules/events/index.js',
    '../../node_modules/main': 'node_modules/main/lib/start.js',
    single: 'node_modules/single.js',
    absent: 'MODULE_NOT_FOUND',
    'node:events': 'MODULE_NOT_FOUND',
  });
});

test('exports choose by subpath, pattern and condition, and hide the rest', (t) => {
  const exports = {
    '.': { types: './a.d.ts', unknown: './b.js', import: { unknown: './b.js', default: './a.js' }, require: './b.js' },
    './own': { vitro: './a.js', default: './b.js' },
    './unmatched': { import: { unknown: './a.js' }, default: './b.js' },
    './fallback': [{ unknown: './b.js' }, 'not-relative', './a.js'],
    './spaced': './a%20b.js',
    './lib/*': './lib/*.js',
    './lib/*.js': './lib/*.js',
    './lib/deep/*': './deep/*/*.js',
    './lib/private/*': null,
    './hidden': { import: null, default: './a.js' },
    './outside': '../secret.js',
    './sneaky': './%2e%2e/secret.js',
    './gone': './gone.js',
  };
  const files = {
    'node_modules/p/package.json': { main: 'b.js', exports },
    ...touch('node_modules/p', 'a.js', 'b.js', 'a b.js', 'lib/x/y.js', 'deep/z/z.js', 'lib/private/k.js', '../secret.js'),
    'node_modules/sugar/package.json': { exports: { require: './b.js', default: './a.js' } },
    ...touch('node_modules/sugar', 'a.js', 'b.js'),
    'node_modules/mixed/package.json': { exports: { '.': './a.js', default: './a.js' } },
  };
  assertFinds(t, { files }, {
    p: 'node_modules/p/a.js',
    'p/own': 'node_modules/p/a.js',
    'p/unmatched': 'node_modules/p/b.js',
    'p/fallback': 'node_modules/p/a.js',
    'p/spaced': 'node_modules/p/a b.js',
    'p/lib/x/y': 'node_modules/p/lib/x/y.js',
    'p/lib/x/y.js': 'node_modules/p/lib/x/y.js',
    'p/lib/deep/z': 'node_modules/p/deep/z/z.js',
    'p/lib/private/k': 'ERR_PACKAGE_PATH_NOT_EXPORTED',
    'p/hidden': 'ERR_PACKAGE_PATH_NOT_EXPORTED',
    'p/a.js': 'ERR_PACKAGE_PATH_NOT_EXPORTED',
    'p/lib/../a': 'ERR_INVALID_MODULE_SPECIFIER',
    'p/lib/%2e%2e/a': 'ERR_INVALID_MODULE_SPECIFIER',
    'p/outside': 'ERR_INVALID_PACKAGE_TARGET',
    'p/sneaky': 'ERR_INVALID_PACKAGE_TARGET',
    'p/gone': 'ERR_MODULE_NOT_FOUND',
    sugar: 'node_modules/sugar/a.js',
    'sugar/a.js': 'ERR_PACKAGE_PATH_NOT_EXPORTED',
    mixed: 'ERR_INVALID_PACKAGE_CONFIG',
  });
  assertFinds(t, { files, importer: 'main.cjs' }, { p: 'node_modules/p/b.js', sugar: 'node_modules/sugar/b.js', 'p/hidden': 'node_modules/p/a.js' });
});

test('a package reaches its own imports, and itself by name', (t) => {
  const imports = { '#a': './src/a.js', '#src/*': './src/*.js', '#dep': { import: 'dep', default: './src/a.js' }, '#dep/*': 'dep/*.js', '#up': '../a.js' };
  const files = { 'package.json': { name: '@me/app', exports: { './a': './src/a.js' }, imports }, ...touch('.', 'src/a.js', 'node_modules/dep/index.js') };
  assertFinds(t, { files, importer: 'src/main.mjs' }, {
    '#a': 'src/a.js',
    '#src/a': 'src/a.js',
    '#dep': 'node_modules/dep/index.js',
    '#dep/index': 'node_modules/dep/index.js',
    '#up': 'ERR_INVALID_PACKAGE_TARGET',
    '#none': 'ERR_PACKAGE_IMPORT_NOT_DEFINED',
    '@me/app/a': 'src/a.js',
    '@me/app': 'ERR_PACKAGE_PATH_NOT_EXPORTED',
  });
  assertFinds(t, { files, importer: 'node_modules/main.mjs' }, { '#a': 'ERR_PACKAGE_IMPORT_NOT_DEFINED' });
});

test('import.meta.resolve names paths that are no module', (t) => {
  assertFinds(t, { importer: 'é b/main.mjs' }, { './new.txt?a#b': 'é b/new.txt?a#b', './': 'é b/', '.': 'é b/', '../x/../y%20z': 'y z' });
});

test("links are followed as pnpm makes them, so a package sees its own dependencies, once", (t) => {
  const store = 'node_modules/.pnpm';
  const cwd = makeProject(t, {
    [`${store}/a@1/node_modules/a/index.js`]: 'exports.dep = require("dep")',
    [`${store}/b@1/node_modules/b/index.js`]: 'export { default as dep } from "dep"',
    [`${store}/dep@1/node_modules/dep/index.js`]: 'module.exports = { version: 1 }',
    'main.mjs': `import * as a from 'a'; import * as b from 'b';
      console.log(a.dep, a.dep === b.dep, await import('dep').catch((e) => e.code), await import('./loop').catch((e) => /links|loop/.test(e.message)))`,
  }, {
    'node_modules/a': '.pnpm/a@1/node_modules/a',
    'node_modules/b': '.pnpm/b@1/node_modules/b',
    [`${store}/a@1/node_modules/dep`]: '../../dep@1/node_modules/dep',
    [`${store}/b@1/node_modules/dep`]: '../../dep@1/node_modules/dep',
    loop: 'loop',
  });
  assert.equal(output(t, ['main.mjs'], { cwd }), '{ version: 1 } true ERR_MODULE_NOT_FOUND true\n');
});

test('the portable build is taken only where the Node build needs Node', (t) => {
  const builds = { node: './node.js', worker: './worker.js', browser: './dom.js', default: './dom.js' };
  const dual = (name, source, exports = builds) => ({
    [`node_modules/${name}/package.json`]: { exports },
    [`node_modules/${name}/node.js`]: source,
    ...touch(`node_modules/${name}`, 'worker.js', 'dom.js'),
  });
  const files = {
    ...dual('clean', '// import fs from "fs"\nimport "./cycle.js"; typeof Buffer === "function" && Buffer.from(other.require("fs"))'),
    'node_modules/clean/cycle.js': 'import "./node.js"; import "direct"',
    ...dual('direct', 'import { join } from "node:path"'),
    ...dual('deep', 'export * from "helper"'),
    'node_modules/helper/index.js': 'require(`./inner`)',
    'node_modules/helper/inner.js': "require('fs/promises')",
    ...dual('global', 'Buffer.from("a")'),
    ...dual('browser-only', '', { browser: './dom.js' }),
    ...dual('node-only', 'require("os")', { node: './node.js' }),
    'node_modules/field/package.json': { main: 'node.js', browser: 'dom.js' },
    'node_modules/field/node.js': 'require("tty")',
    'node_modules/field/dom.js': '',
    'node_modules/spare-field/package.json': { browser: 'dom.js' },
    ...touch('node_modules/spare-field', 'index.js', 'dom.js'),
  };
  assertFinds(t, { files }, {
    clean: 'node_modules/clean/node.js',
    direct: 'node_modules/direct/worker.js',
    deep: 'node_modules/deep/worker.js',
    global: 'node_modules/global/worker.js',
    'browser-only': 'node_modules/browser-only/dom.js',
    'node-only': 'node_modules/node-only/node.js',
    field: 'node_modules/field/dom.js',
    'spare-field': 'node_modules/spare-field/index.js',
  });
});

test('the browser field replaces files and modules, all together', (t) => {
  const cwd = makeProject(t, {
    'node_modules/p/package.json': {
      browser: { fs: false, './io.js': './io-web.js', 'lib/pure': './lib/web.js', crypto: 'shim' },
      imports: { '#os': { node: 'os', default: './lib/web.js' } },
    },
    'node_modules/p/index.js': 'module.exports = [require("fs"), require("node:fs"), require("./io"), require("./lib/pure"), require("crypto"), require("#os")]',
    'node_modules/p/esm/package.json': { type: 'module' },
    'node_modules/p/esm/index.js': 'export { default } from "fs"',
    'node_modules/p/io.js': 'require("net")',
    'node_modules/p/io-web.js': 'module.exports = "io"',
    'node_modules/p/lib/pure.js': 'module.exports = "pure"',
    'node_modules/p/lib/web.js': 'module.exports = `web ${require("./pure")}`',
    'node_modules/shim/index.js': 'module.exports = "shim"',
    'main.mjs': 'import p from "p"; import fs from "p/esm/index.js"; console.log(JSON.stringify([p, fs]))',
  });
  assert.equal(output(t, ['main.mjs'], { cwd }), '[[{},{},"io","web pure","shim","web pure"],{}]\n');
});

test('TypeScript finds its sources by the names that tsc accepts', (t) => {
  const files = {
    'package.json': { imports: { '#*': './src/*.js' } },
    ...touch('src', 'a.ts', 'a.js', 'b.mts', 'c.cts', 'only.js', 'folder/index.ts', 'index.ts', 'x.test.ts'),
    ...touch('node_modules/p', 'sub.js', 'sub.ts'),
  };
  assertFinds(t, { files, importer: 'src/main.ts' }, {
    './a.js': 'src/a.ts',
    './a': 'src/a.ts',
    './a.ts': 'src/a.ts',
    './b.mjs': 'src/b.mts',
    './c.cjs': 'src/c.cts',
    './only': 'src/only.js',
    './x.test': 'src/x.test.ts',
    './folder': 'src/folder/index.ts',
    '#a': 'src/a.ts',
    'p/sub': 'node_modules/p/sub.js',
  });
});

test("tsconfig's paths apply, through comments, trailing commas and extends", (t) => {
  const files = {
    'tsconfig.json': '\ufeff{ // why "not"\r\n "extends": ["@tsconfig/absent", "shared", "./config/base",], /* , */ "include": ["src/**/*",], }',
    'node_modules/shared/tsconfig.json': { compilerOptions: { paths: { '@/*': ['./overridden/*'] } } },
    'config/base.json': {
      compilerOptions: {
        paths: { '@/*': ['../generated/*', '../src/*'], '@/lib/*': ['${configDir}/lib/*.ts'], exact: ['../src/a.ts'], p: ['../types/p.d.ts'] },
      },
    },
    'app/tsconfig.json': { extends: '../tsconfig.json', compilerOptions: { baseUrl: 'base' } },
    ...touch('.', 'src/a.ts', 'src/b/index.ts', 'generated/b.ts', 'lib/c.ts', 'types/p.d.ts', 'node_modules/p/index.js', 'app/base/d.ts', 'app/src/a.ts', 'app/lib/c.ts'),
  };
  assertFinds(t, { files, importer: 'src/main.ts' }, {
    '@/a.js': 'src/a.ts',
    '@/b': 'generated/b.ts',
    '@/lib/c': 'lib/c.ts',
    exact: 'src/a.ts',
    p: 'node_modules/p/index.js',
    'src/a': 'ERR_MODULE_NOT_FOUND',
  });
  assertFinds(t, { files, importer: 'app/main.ts' }, { d: 'app/base/d.ts', '@/a': 'app/src/a.ts', '@/lib/c': 'app/lib/c.ts' });
  assertFinds(t, { files }, { exact: 'ERR_MODULE_NOT_FOUND' });
});

test("tsconfig's options for fields and imports are honoured", (t) => {
  const files = { 'main.ts': 'import { unused } from "./effect"; class A { a?: number } console.log(new A())', 'effect.ts': 'console.log("ran"); export let unused' };
  const printed = (compilerOptions) => output(t, ['main.ts'], { cwd: makeProject(t, { ...files, 'tsconfig.json': { compilerOptions } }) });
  assert.equal(printed({ target: 'ESNext' }), 'A { a: undefined }\n');
  assert.equal(printed({ target: 'es2020', verbatimModuleSyntax: true }), 'ran\nA {}\n');
  assert.equal(printed({ target: 'ES6', useDefineForClassFields: true }), 'A { a: undefined }\n');
});

test('a file that the program has just made is found', (t) => {
  const main = `import { writeFile } from 'vitro:host';
    const before = await import('./made.mjs').catch((error) => error.code);
    writeFile('made.mjs', 'export default 1');
    console.log(before, (await import('./made.mjs')).default)`;
  assert.equal(output(t, ['main.mjs'], { files: { 'main.mjs': main } }), 'ERR_MODULE_NOT_FOUND 1\n');
});

test('a module of Node is refused with the package and the chain that wanted it', (t) => {
  const text = problem(t, {
    'main.mjs': 'import "./lib.mjs"',
    'lib.mjs': 'import "outer"',
    'node_modules/outer/index.js': 'require("inner")',
    'node_modules/inner/package.json': { name: 'inner', main: 'cjs' },
    'node_modules/inner/cjs/package.json': { type: 'commonjs' },
    'node_modules/inner/cjs/index.js': '\nrequire("fs")',
  });
  assert.ok(text.startsWith(`/node_modules/inner/cjs/index.js:2:1
require("fs")
^

Error: Cannot find module 'fs' required from /node_modules/inner/cjs/index.js: the package 'inner' needs this module of Node.js, and vitro has none
    imported by /node_modules/outer/index.js
    imported by /lib.mjs
    imported by /main.mjs
    at `), text);
});

test('each failure names the file at fault and the importer', (t) => {
  const importing = (specifier, files) => problem(t, { 'main.mjs': `import { a } from '${specifier}'`, ...files });
  const assertSays = (text, expected) => assert.ok(text.includes(expected), text);
  assertSays(importing('p'), "module 'p' imported from /main.mjs: the package 'p' is in no node_modules folder");
  assertSays(importing('p', { 'node_modules/p/package.json': '{\n  "é": 1\n  "b": 2 }' }), 'from /main.mjs: /node_modules/p/package.json:3:3 is not valid JSON');
  assertSays(importing('p', { 'node_modules/p/package.json': '[]' }), '/node_modules/p/package.json is not a JSON object');
  assertSays(importing('p', { 'node_modules/p/package.json': {} }), 'the folder /node_modules/p has no main or index file');
  assertSays(importing('p/x', { 'node_modules/p/package.json': { exports: {} } }), `from /main.mjs: the "exports" of /node_modules/p/package.json do not offer './x'`);
  assertSays(importing('./x', { 'x.js': '' }), 'to load /x.js from JavaScript, name it in full');
  assertSays(importing('./x.js', { 'x.js': '', 'package.json': '' }), 'Cannot load /x.js: /package.json:1:1 is not valid JSON\n    imported by /main.mjs');
  assertSays(importing('./x.node', { 'x.node': '' }), 'no native add-ons');
  assertSays(importing('https://localhost/x.js'), 'no other URL');
  assertSays(importing('a/'.repeat(100_000)), 'longer than any path');
  for (const source of ['export const b = 1', 'exports.b = 1'])
    assertSays(importing('p', { 'node_modules/p/index.js': source }), "an export named 'a' (file:///node_modules/p/index.js, imported from file:///main.mjs)");
  assertSays(problem(t, { 'a.ts': '', 'tsconfig.json': '{ /* a */\n "b" }' }, 'a.ts'), 'Cannot load /a.ts: /tsconfig.json:2:6 is not valid JSON');
  assertSays(problem(t, { 'a.ts': '', 'tsconfig.json': { extends: './tsconfig' } }, 'a.ts'), '/tsconfig.json extends itself');
  assertSays(problem(t, { 'a.ts': '', 'tsconfig.json': { extends: './base' } }, 'a.ts'), "/tsconfig.json extends './base', which is not there");
});
