// Builds a TypeScript project, whose entry is src/main.ts, in each of the usual ways.
// Every build resolves to the path of the file to run.
import { cpSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import * as esbuild from 'esbuild';
import { rollup } from 'rollup';
import { minify } from 'terser';
import webpack from 'webpack';
import loader from './typescript-loader.cjs';

const installed = fileURLToPath(new URL('../../node_modules', import.meta.url));

/** Copies the project to `folder`, with these of the tests' packages. */
export function checkOut(project, folder, packages) {
  cpSync(project, folder, { recursive: true });
  for (const name of packages) cpSync(join(installed, name), join(folder, 'node_modules', name), { recursive: true });
}

function withTsc(folder, module) {
  const out = join(folder, `tsc-${module}`);
  mkdirSync(out);
  writeFileSync(join(out, 'package.json'), JSON.stringify({ type: module === 'commonjs' ? module : 'module' }));
  for (const name of readdirSync(join(folder, 'src'))) {
    const { outputText, sourceMapText } = loader.transpile(readFileSync(join(folder, 'src', name), 'utf8'), name, module);
    const file = join(out, `${basename(name, '.ts')}.js`);
    writeFileSync(file, outputText);
    writeFileSync(`${file}.map`, JSON.stringify({ ...JSON.parse(sourceMapText), sourceRoot: '../src', sourcesContent: undefined }));
  }
  return join(out, 'main.js');
}

async function withEsbuild(folder, isMinified) {
  const outfile = join(folder, `esbuild-${isMinified}`, 'app.cjs');
  await esbuild.build({ absWorkingDir: folder, entryPoints: ['src/main.ts'], bundle: true, sourcemap: true, minify: isMinified, outfile });
  return outfile;
}

function resolvePackage(folder, name) {
  const root = join(folder, 'node_modules', name);
  const manifest = createRequire(root)(join(root, 'package.json'));
  return join(root, manifest.module ?? manifest.exports['.'].import);
}

async function withRollup(folder, isMinified) {
  const file = join(folder, `rollup-${isMinified}`, 'app.js');
  const plugin = {
    resolveId: (name, importer) =>
      !importer ? null : name.startsWith('.') ? join(dirname(importer), name.replace(/js$/, 'ts')) : resolvePackage(folder, name),
    transform(source, path) {
      if (!path.endsWith('.ts')) return null;
      const { outputText, sourceMapText } = loader.transpile(source, path, 'es2022');
      return { code: outputText, map: sourceMapText };
    },
    renderChunk: (code) => (isMinified ? minify(code, { module: true, sourceMap: true }) : null),
  };
  const bundle = await rollup({ input: join(folder, 'src/main.ts'), plugins: [plugin] });
  await bundle.write({ file, sourcemap: true });
  return file;
}

async function withWebpack(folder, mode, devtool) {
  const path = join(folder, `webpack-${mode}-${devtool}`);
  const stats = await promisify(webpack)({
    mode,
    devtool,
    context: folder,
    entry: './src/main.ts',
    output: { path, filename: 'app.cjs' },
    resolve: { extensionAlias: { '.js': ['.ts', '.js'] } },
    module: { rules: [{ test: /\.ts$/, loader: fileURLToPath(new URL('typescript-loader.cjs', import.meta.url)) }] },
  });
  if (stats.hasErrors()) throw new Error(stats.toString());
  return join(path, 'app.cjs');
}

export const builds = {
  'run directly': (folder) => join(folder, 'src/main.ts'),
  'tsc to modules': (folder) => withTsc(folder, 'es2022'),
  'tsc to CommonJS': (folder) => withTsc(folder, 'commonjs'),
  esbuild: (folder) => withEsbuild(folder, false),
  'esbuild, minified': (folder) => withEsbuild(folder, true),
  Rollup: (folder) => withRollup(folder, false),
  'Rollup, minified': (folder) => withRollup(folder, true),
  webpack: (folder) => withWebpack(folder, 'development', 'source-map'),
  'webpack, with eval': (folder) => withWebpack(folder, 'development', 'eval-source-map'),
  'webpack, minified': (folder) => withWebpack(folder, 'production', 'source-map'),
};
