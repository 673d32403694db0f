// Lays out projects and their packages, for tests of the loader.
import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeFolder } from './target.mjs';

/** A folder of `files`, where an object stands for its JSON, and of `links`, each to its target. */
export function makeProject(t, files, links = {}) {
  const text = ([name, content]) => [name, typeof content === 'string' ? content : JSON.stringify(content)];
  const folder = makeFolder(t, Object.fromEntries(Object.entries(files).map(text)));
  for (const [name, target] of Object.entries(links)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    symlinkSync(target, join(folder, name));
  }
  return folder;
}

/** Empty files in a folder, for tests that only resolve. */
export const touch = (folder, ...names) => Object.fromEntries(names.map((name) => [join(folder, name), '']));

/** The flags under which a program must behave alike. */
export const MODES = [[], ['--tier=interpreter'], ['--jit-eager'], ['--gc-stress=5']];
