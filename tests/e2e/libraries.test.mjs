// Unmodified npm packages must give the same output in vitro as in Node.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { promisify } from 'node:util';
import { runInNewContext } from 'node:vm';

const vitro = join(process.env.VITRO_BIN, 'vitro');
const folder = mkdtempSync(join(tmpdir(), 'vitro-libraries-'));
after(() => rmSync(folder, { recursive: true }));

const read = (path) => readFileSync(new URL(`../node_modules/${path}`, import.meta.url), 'utf8');

const DEFAULT_TIERS = [[]];
const EVERY_TIER = [['--tier=interpreter'], ['--tier=baseline'], [], ['--jit-eager']];
// Sanitizers slow the large programs too much to run them more than once.
const LARGE_TIERS = process.env.VITRO_SANITIZE === '1' ? DEFAULT_TIERS : EVERY_TIER.slice(0, 3);

// Loads the files as one script, then calls `use(input)`, which runs inside the engine.
function library(name, { files, input, tiers = LARGE_TIERS }, use) {
  const program = `${files.map(read).join('\n;\n')}
    ;Promise.resolve((${use})(${JSON.stringify(input)})).then((result) => console.log(JSON.stringify(result)))`;
  test(name, async (context) => {
    let expected;
    await runInNewContext(program, { console: { log: (text) => (expected = text) } });
    assert.ok(expected.length > 200, `too little output to compare: ${expected}`);
    const script = join(folder, `${name}.js`);
    writeFileSync(script, program);
    for (const options of tiers) {
      await context.test(options.join(' ') || 'default', async () => {
        const { stdout } = await promisify(execFile)(vitro, [...options, script], { maxBuffer: 1 << 28 });
        const actual = stdout.trimEnd();
        let same = 0;
        while (same < expected.length && actual[same] === expected[same]) same++;
        const around = (text) => text.slice(Math.max(0, same - 100), same + 100);
        assert.equal(around(actual), around(expected), `the output differs at ${same}: ${around(actual)}`);
      });
    }
  });
}

const acornSource = read('acorn/dist/acorn.js');
const readme = read('js-yaml/README.md') + read('handlebars/README.markdown') + read('immutable/README.md');
const protocol = JSON.parse(read('devtools-protocol/json/js_protocol.json'));

library('acorn', { files: ['acorn/dist/acorn.js'], input: acornSource, tiers: EVERY_TIER }, (source) =>
  acorn.parse(source, { ecmaVersion: 2022, locations: true }),
);

library('marked', { files: ['marked/lib/marked.umd.js'], input: readme, tiers: EVERY_TIER }, (text) => marked.parse(text));

library('lodash', { files: ['lodash/lodash.js'], input: protocol, tiers: EVERY_TIER }, ({ domains }) => {
  const commands = _.flatMap(domains, 'commands');
  return {
    words: _(commands).flatMap((command) => _.words(command.description)).countBy(_.toLower).toPairs().orderBy([1, 0], ['desc', 'asc']).take(100),
    names: _.mapValues(_.groupBy(commands, 'parameters.length'), (group) => _.map(group, ({ name }) => _.kebabCase(name))),
    cloned: _.isEqual(_.cloneDeep(domains), domains),
    merged: _.merge({}, ..._.take(domains, 3)),
    listed: _.template('<% _.each(commands, function (c) { %><li><%- c.description %></li><% }) %>')({ commands }),
  };
});

const typeScriptInput = {
  'lib.d.ts': read('typescript/lib/lib.es5.d.ts'),
  'main.ts': `
    enum Kind { Leaf, Branch }
    interface Tree<T> { kind: Kind; value: T; children?: readonly Tree<T>[] }
    type Getters<T> = { [K in keyof T as \`get\${Capitalize<K & string>}\`]: () => T[K] };
    export class Forest<T extends { id: number }> {
      constructor(private readonly trees: Tree<T>[] = []) {}
      async *walk(tree: Tree<T>): AsyncGenerator<T> {
        yield tree.value;
        for (const child of tree.children ?? []) yield* this.walk(child);
      }
      ids(): string[] { return this.trees.map(({ value }) => value.id); }
    }
    const getters: Getters<{ size: number }> = { getSize: () => 'large' };
    new Forest([{ kind: Kind.Twig, value: { name: 'oak' } }]).trees;`,
  'acorn.d.ts': read('acorn/dist/acorn.d.ts'),
};

library('typescript', { files: ['typescript/lib/typescript.js'], input: typeScriptInput }, (files) => {
  const host = {
    getSourceFile: (name, version) => files[name] && ts.createSourceFile(name, files[name], version),
    fileExists: (name) => name in files,
    readFile: (name) => files[name],
    getDefaultLibFileName: () => 'lib.d.ts',
    getCurrentDirectory: () => '',
    getCanonicalFileName: (name) => name,
    useCaseSensitiveFileNames: () => true,
    getNewLine: () => '\n',
  };
  const program = ts.createProgram(['main.ts', 'acorn.d.ts'], { strict: true, types: [] }, host);
  return {
    transpiled: ts.transpileModule(files['main.ts'], { compilerOptions: { target: 'es5', sourceMap: true } }),
    diagnostics: ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), host),
  };
});

library(
  'prettier',
  {
    files: ['standalone', 'plugins/babel', 'plugins/estree', 'plugins/markdown'].map((name) => `prettier/${name}.js`),
    input: { babel: read('js-yaml/lib/dumper.js'), markdown: read('js-yaml/README.md') },
  },
  (sources) =>
    Promise.all(
      Object.entries(sources).map(([parser, text]) => prettier.format(text, { parser, plugins: Object.values(prettierPlugins) })),
    ),
);

library('js-yaml', { files: ['js-yaml/dist/js-yaml.js'], input: protocol }, (data) => {
  const text = jsyaml.dump(data);
  return [text, jsyaml.load(text), jsyaml.load('[2001-12-14t21:59:43.10-05:00, 0o17, 6.8523015e+5, ~]')];
});

library('handlebars', { files: ['handlebars/dist/handlebars.js'], input: protocol }, (data) => {
  Handlebars.registerPartial('parameter', '{{name}}{{#if optional}}?{{/if}}{{#unless @last}}, {{/unless}}');
  return Handlebars.compile(`{{#each domains as |d|}}{{#each commands}}
    <h2>{{d.domain}}.{{name}}({{#each parameters}}{{> parameter}}{{else}}none{{/each}})</h2>{{description}}
  {{/each}}{{/each}}`)(data);
});

library('pako', { files: ['pako/dist/pako.js'], input: readme }, (text) => {
  const packed = pako.gzip(text, { level: 9 });
  return [packed.join(), pako.ungzip(packed, { to: 'string' }) === text];
});

library('decimal.js', { files: ['decimal.js/decimal.js'], input: ['2', '0.1', '12345.6789e-3'] }, (numbers) => {
  Decimal.set({ precision: 150 });
  return numbers.map((text) => ['sqrt', 'ln', 'exp', 'sin', 'toHex', 'toNumber'].map((name) => new Decimal(text)[name]()));
});

library('moment', { files: ['moment/moment.js'], input: '2019-12-31T23:30:00+05:30' }, (start) =>
  Array.from({ length: 300 }, (_, i) => {
    const time = moment(start).add(i * 17, 'days').subtract(i, 'months');
    return [time.format('LLLL Z GGGG-[W]WW'), time.from(start), time.clone().endOf('quarter'), time.diff(start, 'years', true)];
  }),
);

library('immutable', { files: ['immutable/dist/immutable.js'], input: protocol }, (data) => {
  const commands = Immutable.fromJS(data).get('domains').flatMap((domain) => domain.get('commands'));
  const marked = commands.map((command, index) => command.setIn(['parameters', 0, 'index'], index));
  return [commands.hashCode(), marked.groupBy((command) => command.get('name')[0]), commands.toSet().size, Immutable.Range(0, 999).toSet()];
});
