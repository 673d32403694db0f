// One real call for each package of package.json. Each function runs as the only code of a module
// beside node_modules, so it may use nothing from this file. Its result is compared as JSON.

/** @type {Record<string, () => Promise<unknown>>} */
export const calls = {
  '@babel/parser': async () => (await import('@babel/parser')).parse('let a: number = <b/>', { plugins: ['jsx', 'typescript'] }).program.body,
  '@faker-js/faker': async () => {
    const { faker } = await import('@faker-js/faker');
    faker.seed(7);
    return [faker.person.fullName(), faker.internet.email(), faker.location.city(), faker.string.uuid()];
  },
  '@noble/hashes': async () => {
    const { bytesToHex, utf8ToBytes, randomBytes } = await import('@noble/hashes/utils.js');
    return [bytesToHex((await import('@noble/hashes/sha2.js')).sha512(utf8ToBytes('vitré'))), randomBytes(5).length];
  },
  '@reduxjs/toolkit': async () => {
    const { configureStore, createSlice, createAsyncThunk } = await import('@reduxjs/toolkit');
    const add = createAsyncThunk('add', async (item) => item.toUpperCase());
    const extraReducers = (builder) => builder.addCase(add.fulfilled, (list, { payload }) => void list.push(payload));
    const store = configureStore({ reducer: createSlice({ name: 'list', initialState: [], reducers: {}, extraReducers }).reducer });
    await store.dispatch(add('milk'));
    return store.getState();
  },
  acorn: async () => (await import('acorn')).parse('for await (const { a = 1 } of b) c?.(`${a}`)', { ecmaVersion: 'latest', sourceType: 'module' }),
  ajv: async () => {
    const validate = new (await import('ajv')).default({ allErrors: true }).compile({ type: 'object', required: ['id'], properties: { n: { type: 'integer', minimum: 3 } } });
    return [validate({ n: 1.5 }), validate.errors];
  },
  async: async () => (await import('async')).default.mapLimit([3, 1, 2], 2, (n, done) => setTimeout(() => done(null, n * n), n)),
  axios: async () => {
    const adapter = async (config) => ({ data: JSON.stringify([config.method, config.data, config.headers['Content-Type']]), status: 200, headers: {}, config });
    const client = (await import('axios')).default.create({ baseURL: 'http://localhost/api', adapter });
    return [client.getUri({ url: '/a', params: { q: 'b c', n: [1, 2] } }), (await client.post('/a', { n: 1 })).data];
  },
  bluebird: async () => (await import('bluebird')).default.map([1, 2, 3], async (n) => n * 2, { concurrency: 2 }).delay(1).reduce((a, b) => a + b),
  'bn.js': async () => {
    const { default: BN } = await import('bn.js');
    return new BN('123456789012345678901234567890').pow(new BN(3)).mod(new BN('1000000007')).toString(16);
  },
  camelcase: async () => (await import('camelcase')).default('--état-de_l.art2go', { pascalCase: true }),
  chai: async () => {
    const { expect } = await import('chai');
    expect({ a: [1, new Map([[1, 2]])] }).to.deep.equal({ a: [1, new Map([[1, 2]])] });
    try {
      expect([1, 2]).to.include(3);
    } catch (error) {
      return error.message;
    }
  },
  chalk: async () => new (await import('chalk')).Chalk({ level: 3 }).bold.hex('#ff8800')('a\nb'),
  'change-case': async () => (await import('change-case')).kebabCase('parseXMLHttpRequest2'),
  cheerio: async () => {
    const $ = (await import('cheerio')).load('<ul><li class=a>1<li>2 &amp; 3</ul>');
    $('li:not(.a)').addClass('b');
    return [$('li').last().text(), $.html()];
  },
  'core-js': async () => {
    await import('core-js/full/index.js');
    return [Iterator.range(1, 4).toArray(), [1, 2, 1].uniqueBy(), new URLSearchParams({ a: 'b c' }).toString()];
  },
  'crypto-js': async () => {
    const { default: crypto } = await import('crypto-js');
    return [crypto.HmacSHA256('text', 'key').toString(), crypto.AES.decrypt(crypto.AES.encrypt('secret', 'key').toString(), 'key').toString(crypto.enc.Utf8)];
  },
  'css-tree': async () => {
    const { parse, generate, lexer } = await import('css-tree');
    return [generate(parse('a > b { color : RED ; margin: calc(1px + 2%) }')), lexer.matchProperty('color', '1px').error.name];
  },
  d3: async () => {
    const d3 = await import('d3');
    return [d3.scaleLog([1, 1000], [0, 90])(10), d3.line().curve(d3.curveBasis)([[0, 0], [1, 3], [2, 1]]), d3.csvParse('a,b\n1,2'), d3.format(',.2f')(12345.678)];
  },
  'date-fns': async () => {
    const { addBusinessDays, format, formatDistance } = await import('date-fns');
    const { fr } = await import('date-fns/locale');
    return [format(addBusinessDays(new Date(2024, 1, 28), 3), 'PPPP', { locale: fr }), formatDistance(0, 1e9)];
  },
  dayjs: async () => {
    const { default: dayjs } = await import('dayjs');
    dayjs.extend((await import('dayjs/plugin/utc.js')).default);
    return dayjs.utc('2024-01-31').add(1, 'month').format('dddd D MMMM YYYY');
  },
  debug: async () => {
    const { default: debug } = await import('debug');
    debug.enable('app:*,-app:quiet');
    let calls = 0;
    debug.log = () => calls++;
    for (const name of ['app:db', 'app:quiet', 'other']) debug(name)('%d', 1);
    return calls;
  },
  'decimal.js': async () => (await import('decimal.js')).default.set({ precision: 40 }).sqrt(2).ln().toString(),
  deepmerge: async () => (await import('deepmerge')).default({ a: [1], b: { c: 1 } }, { a: [2], b: { d: 2 } }),
  diff: async () => (await import('diff')).createPatch('f', 'a\nb\nc\n', 'a\nB\nc\nd\n'),
  effect: async () => {
    const { Effect } = await import('effect');
    return Effect.runPromise(Effect.gen(function* () {
      yield* Effect.sleep(1);
      return yield* Effect.all([Effect.succeed(1), Effect.orElseSucceed(Effect.fail('no'), () => 2)], { concurrency: 2 });
    }));
  },
  eventemitter3: async () => {
    const emitter = new (await import('eventemitter3')).EventEmitter(), seen = [];
    emitter.once('a', (...values) => seen.push(values));
    return [emitter.emit('a', 1, 2), emitter.emit('a', 3), seen];
  },
  'fast-xml-parser': async () => new (await import('fast-xml-parser')).XMLParser({ ignoreAttributes: false }).parse('<a x="1"><b>2</b><b><![CDATA[<3]]></b></a>'),
  fflate: async () => {
    const { deflateSync, inflateSync, strFromU8, strToU8 } = await import('fflate');
    const packed = deflateSync(strToU8('été '.repeat(50)));
    return [[...packed], strFromU8(inflateSync(packed))];
  },
  'fp-ts': async () => {
    const { array, option, function: { pipe } } = await import('fp-ts');
    return pipe([1, 2, 3], array.traverse(option.Applicative)(option.fromPredicate((n) => n > 0)));
  },
  'fuse.js': async () => new (await import('fuse.js')).default(['apple', 'maple', 'grape'], { includeScore: true }).search('aple'),
  graphql: async () => {
    const { buildSchema, graphql } = await import('graphql');
    return graphql({ schema: buildSchema('type Query { twice(n: Int!): Int }'), source: '{ a: twice(n: 4) }', rootValue: { twice: ({ n }) => 2 * n } });
  },
  handlebars: async () => (await import('handlebars')).default.compile('{{#each a}}{{@index}}={{this}} {{/each}}')({ a: ['<', 'b'] }),
  'highlight.js': async () => (await import('highlight.js')).default.highlight('def f(x): return "a" # b', { language: 'python' }).value,
  hono: async () => {
    const app = new (await import('hono')).Hono().get('/users/:id{[0-9]+}', () => 'user').post('/users', () => 'new');
    return app.router.match('GET', '/users/42')[0].map(([[handler, route]]) => [handler(), route.path]);
  },
  htmlparser2: async () => {
    const { parseDocument, DomUtils } = await import('htmlparser2');
    return DomUtils.textContent(parseDocument('<p>a &eacute;<br><b>c</p>'));
  },
  i18next: async () => {
    const resources = { pl: { translation: { file_one: '{{count}} plik', file_few: '{{count}} pliki', file_many: '{{count}} plików' } } };
    const t = await (await import('i18next')).default.init({ lng: 'pl', resources, showSupportNotice: false });
    return [1, 3, 12].map((count) => t('file', { count }));
  },
  immer: async () => {
    const { enablePatches, produceWithPatches } = await import('immer');
    enablePatches();
    return produceWithPatches({ a: [1], b: {} }, (draft) => void draft.a.push(2));
  },
  immutable: async () => (await import('immutable')).fromJS({ a: [{ n: 1 }, { n: 2 }] }).updateIn(['a', 1, 'n'], (n) => n * 5).toJS(),
  joi: async () => {
    const { default: Joi } = await import('joi');
    return Joi.object({ mail: Joi.string().email({ tlds: false }), age: Joi.number().min(18) }).validate({ mail: 'a@', age: '3' }, { abortEarly: false }).error.message;
  },
  'js-yaml': async () => {
    const { dump, load } = await import('js-yaml');
    return dump(load('a: &x [1, true, ~]\nb: *x\nc: |\n  text\n'));
  },
  json5: async () => (await import('json5')).default.parse("{ a: 0x10, /* b */ c: ['d',], e: .5 }"),
  jszip: async () => {
    const { default: JSZip } = await import('jszip');
    const bytes = await new JSZip().file('é/a.txt', 'text '.repeat(99), { date: new Date(2020, 1, 1) }).generateAsync({ type: 'uint8array', compression: 'DEFLATE' });
    return [bytes.length, await (await JSZip.loadAsync(bytes)).file('é/a.txt').async('string')];
  },
  'jwt-decode': async () => (await import('jwt-decode')).jwtDecode('e30.eyJuYW1lIjoiWm_DqyJ9.x'),
  katex: async () => (await import('katex')).default.renderToString('\\frac{a^2}{\\sqrt{b}}'),
  kleur: async () => {
    const { default: kleur } = await import('kleur');
    kleur.enabled = true;
    return kleur.red().bold(`a ${kleur.blue('b')} c`);
  },
  liquidjs: async () => new (await import('liquidjs')).Liquid().parseAndRender('{% for n in a %}{{ n | upcase }} {% endfor %}', { a: ['x', 'y'] }),
  lodash: async () => {
    const { default: _ } = await import('lodash');
    return [_.groupBy([6.1, 4.2, 6.3], Math.floor), _.template('<%- a %>')({ a: '<' }), (await import('lodash/merge.js')).default({ a: [1] }, { a: [, 2] })];
  },
  'lodash-es': async () => {
    const { cloneDeep, orderBy } = await import('lodash-es');
    return orderBy(cloneDeep([{ a: 1, b: 2 }, { a: 1, b: 3 }]), ['a', 'b'], ['asc', 'desc']);
  },
  'lru-cache': async () => [...new (await import('lru-cache')).LRUCache({ max: 2, ttl: 1e5 }).set('a', 1).set('b', 2).set('c', 3).keys()],
  luxon: async () => (await import('luxon')).DateTime.fromISO('2024-03-10T12:00Z').setZone('Asia/Tokyo').setLocale('de').toFormat('DDDD HH:mm ZZ'),
  'magic-string': async () => {
    const text = new (await import('magic-string')).default('let a = 1;').overwrite(4, 5, 'answer').prepend('// x\n');
    return [text.toString(), text.generateMap({ hires: true }).toUrl()];
  },
  'markdown-it': async () => (await import('markdown-it')).default({ linkify: true, typographer: true }).render('# A\n"b" -- münchen.de\n\n|a|\n|-|\n|1|'),
  marked: async () => (await import('marked')).marked('- [x] **a**\n- `b` <c>\n\n> d'),
  mathjs: async () => {
    const { derivative, evaluate } = await import('mathjs');
    return [evaluate('det([1, 2; 3, 4]) + sqrt(-4)'), evaluate('5 cm to inch'), derivative('x^3 + sin(x)', 'x')].map(String);
  },
  minimatch: async () => ['src/a.ts', 'src/.b.ts', 'lib/c.js'].filter((await import('minimatch')).minimatch.filter('{src,lib}/**/*.+(ts|tsx)')),
  minimist: async () => (await import('minimist')).default(['-ab', '3', '--no-c', '--d.e=f', 'g']),
  mobx: async () => {
    const { autorun, observable, runInAction } = await import('mobx');
    const state = observable({ list: [1] }), seen = [];
    autorun(() => seen.push(state.list.length));
    runInAction(() => state.list.push(2, 3));
    return seen;
  },
  moment: async () => {
    const { default: moment } = await import('moment');
    return moment.utc('2024-02-29').locale('fr').add(1, 'year').format('LLLL');
  },
  ms: async () => (await import('ms')).default(9e7, { long: true }),
  mustache: async () => (await import('mustache')).default.render('{{#a}}{{.}},{{/a}}{{^b}}none{{/b}}', { a: ['&', 2] }),
  nanoid: async () => /^[\w-]{21}$/.test((await import('nanoid')).nanoid()),
  'p-limit': async () => {
    const limit = (await import('p-limit')).default(2);
    return Promise.all([1, 2, 3].map((n) => limit(async () => [n, limit.activeCount])));
  },
  pako: async () => {
    const { deflate, inflate } = await import('pako');
    const packed = deflate('abc'.repeat(99));
    return [[...packed], inflate(packed).length];
  },
  papaparse: async () => (await import('papaparse')).default.parse('a;b\n1;"x\ny"', { header: true, dynamicTyping: true }).data,
  parse5: async () => {
    const { parse, serialize } = await import('parse5');
    return serialize(parse('<table><b>a<tr><td>&copy'));
  },
  'path-to-regexp': async () => (await import('path-to-regexp')).match('/users/:id{/*rest}')('/users/%C3%A9/a/b'),
  picocolors: async () => (await import('picocolors')).default.createColors(false).red('plain'),
  postcss: async () => {
    const plugin = { postcssPlugin: 'rem', Declaration: (rule) => void (rule.value = rule.value.replace('16px', '1rem')) };
    return (await (await import('postcss')).default([plugin]).process('a { margin: 16px }', { from: undefined })).css;
  },
  preact: async () => {
    const { cloneElement, h, toChildArray } = await import('preact');
    const node = cloneElement(h('ul', { id: 'a' }, [h('li'), null, ['text']]), { title: 'b' });
    return [node.props.id, node.props.title, toChildArray(node.props.children).map((child) => child.type ?? child)];
  },
  prettier: async () => (await import('prettier')).format('const  a={b:1,"c":[2,\n3]}', { parser: 'babel', plugins: [await import('prettier/plugins/babel'), await import('prettier/plugins/estree')] }),
  qs: async () => {
    const { default: qs } = await import('qs');
    return [qs.parse('a[b][]=1&a[b][]=%C3%A9'), qs.stringify({ a: { b: [1, 2] } })];
  },
  'query-string': async () => (await import('query-string')).default.parseUrl('/a?b=1&b=2&c=x%20y', { parseNumbers: true }),
  ramda: async () => {
    const R = await import('ramda');
    return R.pipe(R.range(1), R.filter((n) => n % 2), R.map(R.multiply(3)), R.splitEvery(2))(9);
  },
  react: async () => {
    const { Children, createElement } = await import('react');
    return Children.map([createElement('a', { key: 'k' }), [createElement('b')]], (child) => child).map((child) => [child.type, child.key]);
  },
  'react-dom': async () => {
    const { createElement, useState } = await import('react');
    const Counter = () => createElement('p', { className: 'n', style: { marginTop: 2 } }, useState(5)[0], '<');
    return (await import('react-dom/server')).renderToString(createElement(Counter));
  },
  redux: async () => {
    const { combineReducers, legacy_createStore } = await import('redux');
    const store = legacy_createStore(combineReducers({ n: (n = 0, { type }) => n + (type === 'up') }));
    store.dispatch({ type: 'up' });
    return store.getState();
  },
  remark: async () => String(await (await import('remark')).remark().process('Title\n=====\n+ _a_ &eacute;\n+ __b__')),
  rxjs: async () => {
    const { interval, lastValueFrom, scan, take, toArray } = await import('rxjs');
    return lastValueFrom(interval(1).pipe(take(4), scan((a, b) => a + b), toArray()));
  },
  semver: async () => (await import('semver')).maxSatisfying(['1.2.3', '1.9.0-rc.1', '1.4.0', '2.0.0'], '^1.2'),
  sinon: async () => {
    const { default: sinon } = await import('sinon');
    const clock = sinon.useFakeTimers({ now: 1000, toFake: ['setTimeout', 'Date'] }), stub = sinon.stub().returns(4);
    setTimeout(stub, 5000, 'a');
    clock.tick(5000);
    const result = [Date.now(), stub.calledOnceWith('a'), stub.returnValues];
    clock.restore();
    return result;
  },
  'solid-js': async () => {
    const { createMemo, createRoot, createSignal } = await import('solid-js');
    return createRoot(() => {
      const [n, set] = createSignal(2), twice = createMemo(() => n() * 2);
      set(5);
      return [n(), twice()];
    });
  },
  'string-width': async () => ['古池', '👨‍👩‍👧', '\x1b[1me\u0301'].map((await import('string-width')).default),
  'strip-ansi': async () => (await import('strip-ansi')).default('\x1b[4ma\x1b[0m \x1b]8;;x\x07b\x1b]8;;\x07'),
  svelte: async () => (await import('svelte/compiler')).compile('<script>let n = $state(0)</script><b onclick={() => n++}>{n}</b>', { name: 'A' }).js.code,
  'tailwind-merge': async () => (await import('tailwind-merge')).twMerge('px-2 py-1 bg-red hover:p-1', 'p-3 bg-[#B91C1C]'),
  terser: async () => (await (await import('terser')).minify('function add(first, second) { if (true) return first + second } log(add(1, x))', { toplevel: true })).code,
  three: async () => {
    const { BoxGeometry, Mesh, Raycaster, Vector3 } = await import('three');
    return new Raycaster(new Vector3(0.1, 0.2, 5), new Vector3(0, 0, -1)).intersectObject(new Mesh(new BoxGeometry())).map((hit) => hit.point);
  },
  tslib: async () => (await import('tslib')).__rest({ a: 1, b: 2 }, ['a']),
  typescript: async () => (await import('typescript')).default.transpile('enum A { B } class C { constructor(private d: A) {} }', { newLine: 'lf' }),
  underscore: async () => (await import('underscore')).default.chain([3, 1, 2, 3]).uniq().sortBy().zip(['a', 'b']).value(),
  uuid: async () => {
    const { v4, v5, validate } = await import('uuid');
    return [v5('example.org', v5.DNS), validate(v4())];
  },
  uvu: async () => {
    try {
      (await import('uvu/assert')).equal({ a: [1] }, { a: [2] });
    } catch (error) {
      return [error.message, error.details];
    }
  },
  validator: async () => {
    const { default: validator } = await import('validator');
    return [validator.isEmail('é@example.org'), validator.isURL('https://a.b/c d'), validator.isIBAN('DE89370400440532013000')];
  },
  vue: async () => {
    const { createSSRApp } = await import('vue');
    const app = createSSRApp({ data: () => ({ list: [1, '<'] }), template: '<i v-for="n in list" :title="n">{{ n }}</i>' });
    return (await import('vue/server-renderer')).renderToString(app);
  },
  xstate: async () => {
    const { createActor, createMachine } = await import('xstate');
    const actor = createActor(createMachine({ initial: 'off', states: { off: { on: { flip: 'on' } }, on: {} } })).start();
    actor.send({ type: 'flip' });
    return actor.getSnapshot().value;
  },
  yaml: async () => {
    const document = (await import('yaml')).parseDocument('a: 1 # one\nb: [x, y]\n');
    document.set('c', { d: null });
    return String(document);
  },
  yup: async () => {
    const { number, object, string } = await import('yup');
    return object({ a: string().url().required(), b: number().positive() }).validate({ a: 'x', b: -1 }, { abortEarly: false }).catch((error) => error.errors);
  },
  zod: async () => {
    const { z } = await import('zod');
    const schema = z.object({ site: z.url(), tags: z.array(z.string()).min(1) });
    return [schema.parse({ site: 'https://example.org', tags: ['a'] }), schema.safeParse({ site: 'x', tags: [] }).error.issues];
  },
  zustand: async () => {
    const store = (await import('zustand/vanilla')).createStore((set) => ({ n: 1, up: () => set(({ n }) => ({ n: n + 1 })) }));
    store.getState().up();
    return store.getState().n;
  },
};
