// chrome-remote-interface debugs acorn while it parses its own source.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { parse } from 'acorn';
import CDP from 'chrome-remote-interface';
import { bounded } from './support/client.mjs';
import { plain, tiers } from './support/debuggee.mjs';
import { launch } from './support/target.mjs';

const library = readFileSync(createRequire(import.meta.url).resolve('acorn'), 'utf8');
const lines = library.split('\n');
const program = `${library}
const tree = acorn.parse(${JSON.stringify(library)}, { ecmaVersion: 2022 });
console.log(JSON.stringify(tree).length);`;
const expected = `${JSON.stringify(parse(library, { ecmaVersion: 2022 })).length}\n`;

for (const [tier, flags] of Object.entries({ ...tiers, default: [] }))
  test(`break, look, step and resume (${tier})`, async (t) => {
    const target = await launch(t, program, { inspect: '--inspect-brk=0', flags });
    const client = await CDP({ host: '127.0.0.1', port: target.port });
    const { Debugger, Runtime } = client;
    const pauseAfter = async (command) => {
      const paused = bounded(Debugger.paused(), 'a pause');
      await command();
      return (await paused).callFrames;
    };
    await Debugger.enable();
    await pauseAfter(Runtime.runIfWaitingForDebugger);

    const lineNumber = lines.findIndex((line) => line.includes('.parseIfStatement = function')) + 1;
    const wanted = library.lastIndexOf('if (');
    const { breakpointId } = await Debugger.setBreakpointByUrl({
      url: target.scriptUrl, lineNumber, condition: `node.start === ${wanted}`,
    });
    const frames = await pauseAfter(Debugger.resume);
    const names = frames.map(({ functionName }) => functionName.replace(/.*\./, ''));
    assert.deepEqual(names.slice(0, 3), ['parseIfStatement', 'parseStatement', 'parseBlock']);
    assert.deepEqual(names.slice(-5), ['parseTopLevel', 'parse', 'parse', 'parse', '']);
    assert.equal(frames[0].this.className, 'Parser');

    const { result } = await Runtime.getProperties({ objectId: frames[1].scopeChain[0].object.objectId });
    const locals = Object.fromEntries(result.map(({ name, value }) => [name, plain(value)]));
    assert.deepEqual([locals.node, locals.starttype], ['Node', 'TokenType']);
    const evaluate = async ([{ callFrameId }], expression) =>
      plain((await Debugger.evaluateOnCallFrame({ callFrameId, expression })).result);
    assert.equal(await evaluate(frames, 'this.type.keyword + version'), 'if8.14.0');

    const inside = await pauseAfter(Debugger.stepInto);
    assert.match(inside[0].functionName, /next$/);
    await pauseAfter(Debugger.stepOut);
    const after = await pauseAfter(Debugger.stepOver);
    assert.equal(after.length, frames.length);
    assert.equal(await evaluate(after, 'node.test.start'), wanted + 4);

    await Debugger.removeBreakpoint({ breakpointId });
    await Debugger.resume();
    await client.close();
    assert.deepEqual([await target.exit(), target.stdout], [0, expected]);
  });
