// The check that scripts/lint runs must refuse what crosses a layer the wrong way.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { makeFolder } from './support/target.mjs';

const script = fileURLToPath(new URL('../../scripts/check-layers.mjs', import.meta.url));
const trees = { 'vm/core/vm.c': '#include "vm/base/vec.h"\n', 'protocol/a.c': '', 'server/a.c': '', 'clients/cli/a.c': '' };

function check(t, files) {
  const { status, stderr } = spawnSync(process.execPath, [script, makeFolder(t, { ...trees, ...files })], { encoding: 'utf8' });
  return [status, stderr.trim()];
}

test('a tree that keeps to its layers passes', (t) => {
  assert.deepEqual(check(t, { 'vm/x64/a.c': '#include "vm/x86/masm.h"\nint a = RAX;\n' }), [0, '']);
});

for (const [path, text, fault] of [
  ['vm/core/heap/a.c', '#include "vm/jit/code.h"', 'vm/core/heap/a.c:1: vm/core may not include vm/jit/code.h'],
  ['vm/baseline/a.h', '\n#include "vm/optimizer/ir.h"', 'vm/baseline/a.h:2: vm/baseline may not include vm/optimizer/ir.h'],
  ['vm/jit/a.c', '#include "vm/x86/assembler.h"', 'vm/jit/a.c:1: vm/jit may not include vm/x86/assembler.h'],
  ['vm/optimizer/a.c', 'masm_load(m, RAX, from);', 'vm/optimizer/a.c:1: RAX names a CPU, which only its own folders may'],
  ['vm/fresh/a.c', '', 'vm/fresh/a.c: its folder is not in scripts/layers.txt'],
])
  test(fault, (t) => assert.deepEqual(check(t, { [path]: text }), [1, fault]));
