// vitro-dbg --script: sessions in JavaScript, which run on vitro whatever they debug.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { debug, engines, examples, recordsOf, transcripts } from './cli/support.mjs';
import { makeFolder } from './support/target.mjs';

for (const [engine, { flags }] of Object.entries(engines))
  describe(`on ${engine}`, () => {
    function play(t, script, { program, args = [] } = {}) {
      const cwd = makeFolder(t, { 'session.mjs': script, 'main.js': program ?? '' });
      const file = program ? 'main.js' : join(transcripts, 'shop.js');
      return debug(t, ['run', file, ...flags, '--script', 'session.mjs', ...args], { cwd });
    }
    const answerOf = ({ stdout }) => JSON.parse(/^answer (.*)/m.exec(stdout)[1]);

    test('breaks, steps, reads and sends', async (t) => {
      const result = await play(t, `
        const seen = [];
        dbg.on("stop", (stop) => seen.push(stop.line));
        dbg.on("Debugger.resumed", () => seen.push("resumed"));
        const breakpoint = await dbg.break("price", { condition: "item.unit > 4" });
        await dbg.continue();
        await dbg.next();
        const answer = [
          (await dbg.frames()).map((frame) => frame.function),
          (await dbg.locals()).cost,
          await dbg.evaluate("({ item,\\n half: 0.5 })"),
          String([await dbg.evaluate("NaN"), (await dbg.evaluate("2n")) + 1n]),
          (await dbg.send("Runtime.evaluate", { expression: "6 * 7" })).result.value,
          [...seen],
        ];
        await dbg.delete(breakpoint);
        console.log("answer", JSON.stringify([...answer, await dbg.continue()]));`);
      assert.deepEqual(answerOf(result), [
        ['price', 'total', 'main', ''],
        5,
        { item: { name: 'jam', unit: 5, count: 1 }, half: 0.5 },
        'NaN,3',
        42,
        ['resumed', 3, 'resumed', 4],
        null,
      ]);
      assert.match(result.stdout, /^total 19$/m);
      assert.doesNotMatch(result.stdout, /Breakpoint/);
      assert.equal(result.status, 0);
    });

    test('a copy keeps what JSON lacks, at any depth', async (t) => {
      const value = `{ list: [NaN, -0, undefined, 2n], map: new Map([[{ k: 1 }, new Set([new Date(5)])]]), own: { $js: "Map" },
        error: Object.assign(new RangeError("no", { cause: new Date(3) }), { code: 7 }), bytes: new Uint8Array([1]) }`;
      const result = await play(t, `
        const describe = ({ list, map, own, error, bytes }) => [
          list.map((item) => typeof item + (Object.is(item, -0) ? "-0" : item)),
          [...map].map(([key, set]) => [key, [...set][0].getTime()]),
          own,
          [error instanceof RangeError, error.message, +error.cause, error.code],
          bytes instanceof Uint8Array && bytes[0],
        ];
        await dbg.command(${JSON.stringify(`set $kept = ${value}`)});
        const copy = await dbg.evaluate(${JSON.stringify(value)});
        const { value: { value: json } } = await dbg.command("print [new Map([[1, NaN]])]");
        console.log("answer", JSON.stringify([describe(copy), describe(await dbg.evaluate("$kept")), json, String(await dbg.evaluate("[/x/g, 1]"))]));`);
      const expected = [['numberNaN', 'number-0', 'undefinedundefined', 'bigint2'], [[{ k: 1 }, 5]], { $js: 'Map' }, [true, 'no', 3, 7], 1];
      assert.deepEqual(answerOf(result), [expected, expected, [{ $js: 'Map', value: [[1, { $js: 'number', value: 'NaN' }]] }], engine === 'node' ? 'RegExp,1' : '/x/g,1']);
    });

    test('listeners hear a running program while the script sleeps', async (t) => {
      const script = `
        let heard;
        dbg.on("output", ({ text }) => (heard = text));
        await dbg.resume();
        while (!heard) await new Promise((resolve) => setTimeout(resolve, 5));
        console.log("answer", JSON.stringify([heard, (await dbg.pause()).reason]));`;
      const program = 'let x;\nsetTimeout(() => { console.log("busy"); for (;;) x = 1; }, 50);';
      assert.deepEqual(answerOf(await play(t, script, { program })), ['busy\n', 'pause']);
    });

    for (const [script, status, message] of [
      ['await dbg.evaluate("missing").catch(() => {});', 0, /^$/],
      ['await dbg.command("expect 1 > 2");', 1, /Expected 1 > 2/],
      ['throw new Error("mine");', 1, /mine/],
      ['await dbg.break("nowhere");', 2, /No function 'nowhere'/],
    ])
      test(`${script} gives status ${status}`, async (t) => {
        const result = await play(t, script);
        assert.match(result.stderr, message);
        assert.equal(result.status, status);
      });

    test("with --json, the script's console stays off standard output", async (t) => {
      const { stdout, stderr } = await play(t, 'console.log("mine"); await dbg.continue();', { args: ['--json'] });
      assert.deepEqual(recordsOf(stdout).map(({ type }) => type), ['stop', 'output', 'output', 'exit']);
      assert.equal(stderr, 'mine\n');
    });

    test('example: audit', async (t) => {
      const { status, stdout } = await debug(t, ['run', 'bank.js', ...flags, '--script', 'audit.mjs'], { cwd: examples });
      assert.match(stdout, /^Line 27 changed the total from 150 to "7575.00"$/m);
      assert.equal(status, 0);
    });
  });
