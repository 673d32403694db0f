// What tests/js/typescript expects of vitro is what tsc's output does in Node.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';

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
