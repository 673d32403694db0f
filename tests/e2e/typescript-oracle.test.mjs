// tsc as the judge: of what tests/js/typescript expects of vitro, and of random expressions.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { NAMES, TypeScriptWriter, observe } from './support/random-typescript.mjs';
import { Target } from './support/target.mjs';

const folder = fileURLToPath(new URL('../js/typescript', import.meta.url));

/** The tests ignore types freely, so nothing is checked; but tsc's parser must accept them. */
function build(file, outDir) {
  const program = ts.createProgram([file], {
    target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.NodeNext, moduleDetection: ts.ModuleDetectionKind.Legacy,
    noLib: true, types: [], rootDir: folder, outDir,
  });
  const describe = ({ file, start, messageText }) => `${file.text.slice(start, start + 40)}: ${messageText}`;
  assert.deepEqual(program.getSyntacticDiagnostics().map(describe), []);
  program.emit();
}

for (const name of readdirSync(folder).filter((name) => /\.[cm]?ts$/.test(name))) {
  test(name, (t) => {
    const out = mkdtempSync(join(tmpdir(), 'vitro-tsc-'));
    t.after(() => rmSync(out, { recursive: true }));
    build(join(folder, name), out);
    copyFileSync(join(folder, '../harness.js'), join(out, 'harness.js'));
    const { status, stderr } = spawnSync(process.execPath, ['--require', './harness.js', name.replace(/ts$/, 'js')], { cwd: out, encoding: 'utf8' });
    assert.deepEqual({ status, stderr }, { status: 0, stderr: '' });
  });
}

/** tsc's parser also takes some forms that it reports only when checking. */
function isValid(file) {
  const isFaulty = (node) =>
    ts.isJSDocNullableType(node) || ts.isJSDocNonNullableType(node) ||
    (ts.isFunctionTypeNode(node) && node.parameters.some((parameter) => parameter.initializer)) ||
    ts.forEachChild(node, isFaulty);
  return !file.parseDiagnostics.length && !isFaulty(file);
}

test('ambiguous expressions mean what they do to tsc', async (t) => {
  const writer = new TypeScriptWriter(Number(process.env.SEED ?? 1));
  const texts = Array.from({ length: Number(process.env.COUNT ?? 600) }, (_, i) => `export default (${NAMES}) => [${writer.expression(2 + (i % 2))}][0];`)
    .filter((text) => isValid(ts.createSourceFile('case.ts', text, ts.ScriptTarget.ES2022)));
  const files = Object.fromEntries(texts.flatMap((text, i) => [
    [`${i}.mts`, text],
    [`${i}.mjs`, ts.transpile(text, { target: ts.ScriptTarget.ES2022 })],
  ]));
  // Output that is no JavaScript, such as `1 = a`, is of a case that tsc would report.
  const main = `${observe}
    const outcome = (file) => import(file).then((module) => observe(module.default), String);
    const outcomes = [];
    for (let i = 0; i < ${texts.length}; i++) outcomes.push([i, await outcome(\`./\${i}.mts\`), await outcome(\`./\${i}.mjs\`)]);
    const compared = outcomes.filter(([, , built]) => !built.startsWith('SyntaxError'));
    console.log(JSON.stringify([compared.length, compared.filter(([, direct, built]) => direct !== built)]));
    process.exit();`;
  const target = new Target(t, main, { name: 'main.mjs', inspect: null, files });
  assert.equal(await target.exit(), 0, target.stderr);
  const [count, differences] = JSON.parse(target.stdout);
  assert.deepEqual(differences.map(([i, ...outcomes]) => [texts[i], files[`${i}.mjs`], ...outcomes]), []);
  assert.ok(count > texts.length / 2, `only ${count} were compared`);
});
