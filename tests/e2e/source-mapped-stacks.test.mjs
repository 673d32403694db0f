// Stacks and reports of code that TypeScript's compiler and UglifyJS have generated.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import typescript from 'typescript';
import uglify from 'uglify-js';
import { MODES } from './support/project.mjs';
import { failure, output, run } from './support/run.mjs';

const original = `\ufeffinterface User { name: string }\r
function greet(user: User) {\r
  /* é😀 */ return user.name;\r
}\r
const start = () => greet(null!) + greet({ name: '' });\r
globalThis.start = start;\r
`;

/** The original as `dist/app.js`, which ends with `tail`. */
function compiled(tail, options) {
  const compilerOptions = { target: 'es2022', sourceMap: !options?.inlineSourceMap, sourceRoot: '../src é', ...options };
  const { outputText, sourceMapText = '' } = typescript.transpileModule(original.slice(1) + tail, { compilerOptions, fileName: 'app.ts' });
  return { 'dist/app.js': outputText, 'dist/app.js.map': sourceMapText };
}

const report = `/src é/app.ts:3:25
  /* é😀 */ return user.name;
                        ^

TypeError: Cannot read properties of null (reading 'name')
    at greet (file:///src%20%C3%A9/app.ts:3:25)
    at start (file:///src%20%C3%A9/app.ts:5:21)
    at file:///src%20%C3%A9/app.ts:7:1
`;

test('an uncaught error shows the original line, from the disk or from the map', (t) => {
  const onDisk = { ...compiled('start()'), 'src é/app.ts': original };
  for (const flags of MODES) assert.equal(failure(t, [...flags, 'dist/app.js'], { files: onDisk }), report);
  assert.equal(failure(t, ['dist/app.js'], { files: compiled('start()', { inlineSourceMap: true, inlineSources: true }) }), report);
  assert.match(failure(t, ['dist/app.js'], { files: compiled('start()') }), /^\/dist\/app.js:2:.*at greet \(file:\S*app.ts:3:25\)/s);
  assert.doesNotMatch(failure(t, ['--no-source-maps', 'dist/app.js'], { files: onDisk }), /app\.ts/);
});

test('error.stack and console.trace are mapped, and call sites are not', (t) => {
  const tail = `try { start() } catch (error) { console.log(error.stack) } console.trace();
    Error.prepareStackTrace = (error, [site]) => site.getFileName(); console.log(new Error().stack)`;
  const { stdout, stderr } = run(t, ['dist/app.js'], { files: compiled(tail) });
  assert.match(stdout, /at greet \(\S*app.ts:3:25\).*\/dist\/app.js\n$/s);
  assert.match(stderr, /app.ts:7:68\n$/);
});

test('a minified function has its original name', (t) => {
  const source = 'function declared(user) { return user.name }\nconst assigned = (user) => declared(user) + 1;\nassigned(null)';
  const { code, map } = uglify.minify({ 'app.js': source }, { compress: false, toplevel: true, sourceMap: { url: 'min.js.map' } });
  assert.doesNotMatch(code, /declared|assigned/);
  const text = failure(t, ['min.js'], { files: { 'min.js': code, 'min.js.map': map } });
  assert.match(text, /at declared \(file:\/\/\/app.js:1:39\)\n {4}at assigned \(file:\/\/\/app.js:2:28\)/);
});

test('a map is read when a stack is first printed, and a bad one is passed over', (t) => {
  const files = compiled('');
  const main = `import { writeFile } from 'vitro:host'; import './dist/app.js';
    try { start() } catch (error) { writeFile('dist/app.js.map', ${JSON.stringify(files['dist/app.js.map'])}); console.log(error.stack) }`;
  assert.match(output(t, ['main.mjs'], { files: { ...files, 'dist/app.js.map': '', 'main.mjs': main } }), /app.ts:3:25/);
  for (const map of ['', '{"version":3,"sources":[],"mappings":"AAAA"}', '{"version":3,"sources":["a"],"mappings":"!"}'])
    assert.match(failure(t, ['dist/app.js'], { files: { ...compiled('start()'), 'dist/app.js.map': map } }), /at greet \(file:\/\/\/dist\/app.js:2:/);
});

test('a place past the end of its source, and control characters in it, do no harm', (t) => {
  const program = (mappings) => ({
    'a.js': '\nnull.x\n//# sourceMappingURL=a.map',
    'a.map': JSON.stringify({ version: 3, sources: ['b\x1b[2J.ts'], sourcesContent: ['\x1b[2J'], mappings }),
  });
  for (const mappings of [';AAAwgB', ';AAwgBA']) assert.doesNotMatch(failure(t, ['a.js'], { files: program(mappings) }), /\x1b/);
});
