// vitro-dbg as a tool: command files, exit statuses, --json, source maps and the examples.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import ts from 'typescript';
import { debug, engines, ex, examples, recordsOf, start, transcripts } from './cli/support.mjs';
import { bounded } from './support/client.mjs';
import { makeFolder } from './support/target.mjs';

const TYPESCRIPT = `interface Sized {
  size: number;
}

enum Unit { Metre, Foot }

function area(shape: Sized, unit: Unit): number {
  const scale: number = unit === Unit.Foot ? 2 : 1;
  const side: number = shape.size * scale;
  return side * side;
}

console.log(area({ size: 3 }, Unit.Foot));
`;

function compile(options) {
  const compilerOptions = { target: 'es2020', ...options };
  return ts.transpileModule(TYPESCRIPT, { fileName: 'area.ts', compilerOptions });
}

const childOf = (pid) => Number(readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8'));

async function untilGone(pid) {
  const isAlive = () => {
    try {
      return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
    } catch {
      return false;
    }
  };
  for (let tries = 0; isAlive(); tries++) {
    assert.ok(tries < 500, 'the program outlived the debugger');
    await sleep(10);
  }
}

for (const [engine, { flags }] of Object.entries(engines))
  describe(`on ${engine}`, () => {
    const run = (t, file, args, options) => debug(t, ['run', file, ...flags, ...args], options);
    const batch = (t, files, ...args) =>
      run(t, Object.keys(files)[0], ['--batch', ...args], { cwd: makeFolder(t, files) });

    test('-x and -ex run in order, and a block may span -ex options', async (t) => {
      const files = { 'a.js': 'let x = 1;', 'two.dbg': 'echo two' };
      const args = [...ex('echo one'), '-x', 'two.dbg', ...ex('if true', 'echo three', 'end')];
      const { status, stdout } = await batch(t, files, ...args);
      assert.match(stdout, /one\ntwo\nthree\n$/);
      assert.equal(status, 0);
    });

    test('a BOM, CRLF, tabs, spaces and accents behave as clean text', async (t) => {
      const program = 'function f(a) {\n  return a;\n}\nf(41);\nf(42);\n';
      const commands = (file) => `# note\n\nbreak\t${file}:2 if a > 41\n\tcontinue\nsource more.dbg\n`;
      const untidy = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
      const clean = await batch(t, { 'd/p.js': program, 'd/s.dbg': commands('p.js'), 'd/more.dbg': 'p a' }, '-x', 'd/s.dbg');
      const files = {
        'mes données/café (1).js': untidy(program),
        'mes données/é s.dbg': untidy(commands('café (1).js')),
        'mes données/more.dbg': untidy('p a\n'),
      };
      const odd = await batch(t, files, '-x', 'mes données/é s.dbg');
      assert.match(clean.stdout, /\n42\n$/);
      assert.deepEqual(odd, { ...clean, stdout: clean.stdout.replaceAll('d/p.js', 'mes données/café (1).js') });
    });

    test('lines are counted alike whatever ends them', async (t) => {
      for (const end of ['\n', '\r\n', '\r']) {
        const { status, stderr } = await batch(t, { 'a.js': '0;', 's.dbg': ['# note', '', 'expect false', ''].join(end) }, '-x', 's.dbg');
        assert.match(stderr, /^s.dbg:3: Expected false/);
        assert.equal(status, 1);
      }
    });

    test('a failure names its file and line, and ends a batch', async (t) => {
      const files = { 'a.js': 'const x = 1;\ndebugger;', 's.dbg': 'continue\n\nexpect x === 2\necho no' };
      const { status, stdout, stderr } = await batch(t, files, '-x', 's.dbg');
      assert.equal(stderr, 's.dbg:3: Expected x === 2, but found x = 1\n');
      assert.doesNotMatch(stdout, /^no/m);
      assert.equal(status, 1);
    });

    for (const [what, program, commands, status, message] of [
      ['an uncaught error', 'throw new Error("bad");', ['continue'], 1, /Error: bad/],
      ['an error, then a command', 'throw new Error("bad");', ['continue', 'bt'], 1, /has exited/],
      ['an expected error', 'throw new Error("bad");', ['continue', 'expect exit 1'], 0, /bad/],
      ['a bad command', 'let x;', ['contnue'], 2, /^-ex:1: .* Did you mean 'continue'\?\n$/],
      ['a bad condition', 'let x;', ['break a.js:1 if x +'], 2, /SyntaxError/],
      ['an unclosed block', 'let x;', ['echo', 'while true'], 2, /^-ex:2: This 'while' has no 'end'\n$/],
      ['an endless program', 'let x;\nfor (;;) x = 1;', ['continue'], 3, /Timed out waiting for the program/],
      ['an endless evaluation', 'let x;', ['print (() => { for (;;); })()'], 3, /Timed out/],
    ])
      test(`${what} gives status ${status}`, async (t) => {
        const timeout = status === 3 ? ['--timeout', '2'] : [];
        const result = await batch(t, { 'a.js': program }, ...timeout, ...ex(...commands));
        assert.match(result.stderr, message);
        assert.equal(result.status, status);
      });

    test('a breakpoint or a logpoint on the first statement is hit, once', async (t) => {
      const commands = ex('break a.js:1', 'logpoint a.js:1 "first"', 'continue', 'continue');
      const { stdout } = await batch(t, { 'a.js': 'console.log("ran");' }, ...commands);
      assert.match(stdout, /Logpoint 2.*\nfirst\nBreakpoint 1, .*\n.*\nran\nThe program exited/);
    });

    test('a source map in sections, with a root', async (t) => {
      const map = { sourceRoot: 'src', sources: ['../b.ts'], sourcesContent: ['\n\nthird'], mappings: 'AAEA' };
      const index = { version: 3, sections: [{ offset: { line: 1, column: 0 }, map }] };
      const url = `data:application/json,${encodeURIComponent(JSON.stringify(index))}`;
      const { stdout } = await batch(t, { 'a.js': `let x;\ndebugger;\n//# sourceMappingURL=${url}` }, ...ex('continue'));
      assert.match(stdout, / at b.ts:3\n> {3}3 {2}third\n$/);
    });

    test('a file that sources itself is refused', async (t) => {
      const { status, stderr } = await batch(t, { 'a.js': 'let x;', 's.dbg': 'source s.dbg' }, '-x', 's.dbg');
      assert.equal(stderr, 's.dbg:1: Commands nest over 100 deep\n');
      assert.equal(status, 2);
    });

    test('breakpoint commands do not nest as hits go by', async (t) => {
      const files = { 'a.js': 'function f(i) {\n  return i;\n}\nfor (let i = 0; i < 300; i++) f(i);\ndebugger;' };
      const list = ['commands', 'silent', 'set $n += 1', 'continue', 'end'];
      const { stdout } = await batch(t, files, ...ex('set $n = 0', 'break f', ...list, 'continue', 'print $n'));
      assert.match(stdout, /\n300\n$/);
    });

    test('a program that is killed in a step gives one line and status 3', async (t) => {
      const cwd = makeFolder(t, { 'a.js': 'function spin() { console.log("in"); for (;;); }\ndebugger;\nspin();' });
      const session = start(t, ['run', 'a.js', ...flags, '--batch', ...ex('break a.js:3', 'while $stopped', 'next', 'end')], { cwd });
      await session.expect(/^in$/m);
      process.kill(childOf(session.child.pid), 'SIGKILL');
      const { status, stderr } = await session.finish();
      assert.match(stderr, /^-ex:3: Lost the connection: the program was killed by signal 9 .*\n$/);
      assert.equal(status, 3);
    });

    for (const signal of [null, 'SIGKILL'])
      test(`a launched program ends with the debugger (${signal ?? 'end of input'})`, async (t) => {
        const cwd = makeFolder(t, { 'a.js': 'setInterval(() => {}, 1000);' });
        const session = start(t, ['run', 'a.js', ...flags, ...ex('continue &', 'echo ready')], { cwd });
        await session.expect(/ready/);
        const program = childOf(session.child.pid);
        if (signal) session.child.kill(signal);
        await session.finish();
        await bounded(untilGone(program), 'the program to end');
      });

    test('--json ends each command with one result or error, through pipes', async (t) => {
      const session = start(t, ['run', 'shop.js', ...flags, '--json']);
      const ask = async (command) => {
        session.write(`${command}\n`);
        return recordsOf((await session.expect(/^[^]*?^\{"type":"(result|error)".*\n/m))[0]);
      };
      const file = join(transcripts, 'shop.js');
      const [first, set] = await ask('break shop.js:35');
      assert.equal(first.reason, 'start');
      assert.deepEqual([set.number, set.locations[0].file, set.locations[0].line], [1, file, 35]);
      const [output, stop, done] = await ask('continue');
      assert.deepEqual(output, { type: 'output', stream: 'stdout', text: 'total 19\n' });
      assert.deepEqual([stop.reason, stop.breakpoints, stop.function, stop.line], ['breakpoint', [1], 'main', 35]);
      assert.deepEqual(done, { type: 'result', command: 'continue' });
      assert.deepEqual((await ask('print cart.items[0]'))[0].value.value, { name: 'tea', unit: 3, count: 2 });
      assert.equal((await ask('print 0.1 + 0.2'))[0].value.value, 0.1 + 0.2);
      assert.equal((await ask('print "\\0\\ud800😀"'))[0].value.value, '\0\ud800😀');
      assert.deepEqual((await ask('bt'))[0].frames.map((frame) => frame.line), [35, 39]);
      const { variables } = (await ask('info locals'))[0];
      assert.equal(variables.find(({ name }) => name === 'total').value.value, 19);
      const [error] = await ask('frobnicate');
      assert.deepEqual([error.type, error.status, error.line], ['error', 2, 8]);
      assert.deepEqual((await ask('continue')).map(({ type }) => type), ['output', 'exit', 'result']);
      const { status, stderr } = await session.finish();
      assert.deepEqual([status, stderr], [2, '']);
    });

    for (const [kind, options] of Object.entries({
      inline: { inlineSourceMap: true, inlineSources: true },
      'a file': { sourceMap: true },
    }))
      test(`a source map (${kind}) shows the TypeScript`, async (t) => {
        const { outputText, sourceMapText } = compile(options);
        const beside = sourceMapText && { 'area.js.map': sourceMapText, 'area.ts': TYPESCRIPT };
        const commands = ex('break area.ts:8', 'continue', 'next', 'backtrace', 'list 5,5', 'expect stop at area.ts:9');
        const { status, stdout } = await batch(t, { 'area.js': outputText, ...beside }, ...commands);
        assert.equal(
          stdout.slice(stdout.indexOf('Breakpoint 1 at')),
          `Breakpoint 1 at area.ts:8
Breakpoint 1, area at area.ts:8
>   8    const scale: number = unit === Unit.Foot ? 2 : 1;
area at area.ts:9
>   9    const side: number = shape.size * scale;
#0  area at area.ts:9
#1  (anonymous) at area.ts:13
    5  enum Unit { Metre, Foot }
`,
        );
        assert.equal(status, 0);
      });

    test('a breakpoint in TypeScript waits for its module to load', async (t) => {
      const { outputText } = compile({ inlineSourceMap: true, inlineSources: true });
      const files = { 'main.mjs': 'await import("./area.mjs");', 'area.mjs': outputText };
      const { status, stdout } = await batch(t, files, ...ex('break area.ts:10', 'continue', 'print side'));
      assert.match(stdout, /pending on area.ts:10\nBreakpoint 1, area at area.ts:10\n.*\n6\n$/);
      assert.equal(status, 0);
    });

    test('a broken source map is named and ignored', async (t) => {
      const map = { version: 3, sources: ['a.ts'], mappings: 'AAAA,!' };
      const files = { 'a.js': 'let x;\n//# sourceMappingURL=a.map', 'a.map': JSON.stringify(map) };
      const { status, stdout } = await batch(t, files, ...ex('expect stop at a.js:1'));
      assert.match(stdout, /Ignoring the source map of a.js: its mappings are malformed/);
      assert.equal(status, 0);
    });

    test('a long line is cut to the part around the stop', async (t) => {
      const filler = 'x = 1; '.repeat(1000);
      const { stdout } = await batch(t, { 'a.js': `var x; ${filler}debugger; ${filler}` }, ...ex('continue'));
      assert.match(stdout, /^> {3}1 {2}\.\.\..{40}debugger;.{111}\.\.\.$/m);
    });

    test('break finds functions that do not exist yet', async (t) => {
      const program = `const note = "function a() {}"; // b() {
        function outer() {
          const a = (x) =>
            x;
          const tools = { b(x) {
            return x; }, c: function () {
            return /[/]c() {/; } };
          function Old() {}
          Old.prototype.b = function () {
            return 0; };
          return [a, tools];
        }
        outer();`;
      const { stdout } = await batch(t, { 'a.js': program }, ...ex('break a', 'break b', 'break tools.c', 'break Old.b'));
      assert.deepEqual(stdout.match(/(?<=Breakpoint \d at ).*/g), ['a.js:4', 'a.js:6, a.js:10', 'a.js:7', 'a.js:10']);
    });

    test('saved breakpoints come back the same', async (t) => {
      const cwd = makeFolder(t, { 'my a.js': '0;\nfunction f(a) {\n  return a;\n}\nf(1);' });
      const listing = async (...commands) =>
        (await run(t, 'my a.js', ['--batch', ...ex(...commands, 'echo ~', 'info breakpoints')], { cwd })).stdout.split('~')[1];
      const made = ['break 3 if a > 1', 'commands', 'if a', 'print a', 'end', 'end', 'tbreak f', 'ignore 2 3', 'logpoint 5 "x", 1', 'disable 3', 'catch uncaught TypeError'];
      const before = await listing(...made, 'save breakpoints saved.dbg');
      assert.match(before, /Catchpoint 4 on uncaught TypeErrors/);
      assert.equal(await listing('source saved.dbg'), before);
    });

    const example = (t, file, session) => run(t, file, ['--batch', '-x', session], { cwd: examples });

    test('example: trace-arguments', async (t) => {
      const { status, stdout } = await example(t, 'bank.js', 'trace-arguments.dbg');
      assert.deepEqual(stdout.match(/^\{.*/gm).map((line) => JSON.parse(line)), [
        { from: 'Ada', to: 'Bob', amount: 30 },
        { from: 'Bob', to: 'Ada', amount: 5 },
        { from: 'Ada', to: 'Bob', amount: 10 },
      ]);
      assert.equal(status, 0);
    });

    test('example: check-state', async (t) => {
      const { status, stderr } = await example(t, 'bank.js', 'check-state.dbg');
      assert.match(stderr, /^check-state.dbg:6: Expected .* but found from.balance \+ to.balance = "7575.00"\n$/);
      assert.equal(status, 1);
    });
  });

for (const [args, message] of [
  [[], /say `run FILE`/],
  [['run'], /needs the FILE/],
  [['run', 'absent.js'], /Cannot read absent.js/],
  [['run', 'shop.js', '--bogus'], /unknown option --bogus/],
  [['run', 'shop.js', '-x'], /-x needs a value/],
  [['run', 'shop.js', '--timeout', 'soon'], /positive number/],
  [['run', 'shop.js', '--engine', './absent'], /Cannot run .\/absent/],
  [['attach', 'ftp://127.0.0.1:1'], /is not HOST:PORT/],
  [['attach', '127.0.0.1:70000'], /is not HOST:PORT/],
])
  test(`bad usage: ${args.join(' ')}`, async (t) => {
    const { status, stdout, stderr } = await debug(t, args);
    assert.match(stderr, /^vitro-dbg: .*\n$/);
    assert.match(stderr, message);
    assert.deepEqual([status, stdout], [2, '']);
    assert.equal(recordsOf((await debug(t, ['--json', ...args])).stdout)[0].status, 2);
  });

test('the manual and the man page name every command and option', async (t) => {
  const help = await debug(t, ['run', 'shop.js', ...engines.node.flags, '--batch', ...ex('help')]);
  const commands = help.stdout.match(/(?<=^ {2})(info )?[a-z]+/gm);
  const options = (await debug(t, ['--help'])).stdout.match(/(?<=^ {2})-[-a-z]+/gm);
  assert.ok(commands.includes('info locals') && options.includes('--batch'));
  for (const page of ['vitro-dbg.md', 'man/vitro-dbg.1']) {
    const text = readFileSync(new URL(`../../docs/${page}`, import.meta.url), 'utf8').replaceAll('\\-', '-');
    for (const name of [...commands, ...options]) assert.match(text, new RegExp(`${name}\\b`), page);
  }
});
