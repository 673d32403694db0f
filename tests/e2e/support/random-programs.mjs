// Seeded programs that mix the language's forms over a few variables and record all they compute.

const VARIABLES = ['a', 'b', 'c', 'd'];
const LITERALS = ['0', '1', '2', '-1', '7', '0.5', '1073741823', '2147483647', '"x"', '"1"', '""', 'null', 'undefined', 'true', 'false'];
const BINARY = ['+', '-', '*', '/', '%', '&', '|', '^', '<<', '>>', '>>>', '<', '<=', '>', '>=', '==', '!=', '===', '!==', '&&', '||', '??'];
const ASSIGNMENT = ['=', '=', '=', '+=', '-=', '|=', '*=', '&&=', '||=', '??='];

/** Defines `run`, which gives a program's record as text. */
export const PRELUDE = `
var record, fuel;
Array.prototype.toString = function () { return String(this.length); };
Error.prototype.toString = function () { return this.name; };
function show(value, depth) {
  if (typeof value === 'function') return 'function';
  if (value instanceof Error) return value.name;
  if (value === globalThis) return 'global';
  if (Object(value) !== value) return typeof value === 'string' ? '"' + value.slice(0, 20) : Object.is(value, -0) ? '-0' : String(value);
  return depth ? '{' + Object.keys(value).slice(0, 6).map((key) => show(value[key], depth - 1)) + '}' : '{}';
}
function note(value) { record.push(show(value, 2)); return value; }
function iterable(...items) {
  return { [Symbol.iterator]: () => ({
    next: () => (note('next'), { done: !items.length, value: items.shift() }),
    return: () => (note('close'), {}),
  }) };
}
function drive(generator) {
  for (let step = 0; step < 4 && !note(generator.next(step)).done; step++);
  return generator.return(9);
}
function run(program, ...values) {
  record = [];
  fuel = 12;
  try { note(program.call({ p: 5 }, ...values)); } catch (error) { note(error); }
  return record.join(' ');
}
`;

/** Seeded choices. */
export class Chooser {
  #state;

  constructor(seed) {
    this.#state = Math.imul(seed, 0x9e3779b1) >>> 0;
  }

  below(limit) {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.#state / 2 ** 32) * limit);
  }

  /** One of the choices that are not false; a function is called. */
  pick(choices) {
    const possible = choices.filter((choice) => choice !== false);
    const choice = possible[this.below(possible.length)];
    return typeof choice === 'function' ? choice() : choice;
  }

  several(limit, write, separator = ', ') {
    return Array.from({ length: this.below(limit + 1) }, write).join(separator);
  }
}

class Writer extends Chooser {
  #labels = 0;
  /** What the code being written may use. */
  #allows = {};

  within(changes, write) {
    const outer = this.#allows;
    this.#allows = { ...outer, ...changes };
    const text = write();
    this.#allows = outer;
    return text;
  }

  variable = () => this.pick(VARIABLES);

  target = (depth) =>
    this.pick([this.variable, this.variable, this.variable, 'o.p', () => `list[${this.expression(depth - 1)} & 3]`]);

  pattern(depth, leaf) {
    const element = () =>
      (depth > 0 && !this.below(5) ? this.pattern(depth - 1, leaf) : leaf()) +
      (this.below(4) ? '' : ` = ${this.expression(depth - 1)}`);
    return this.pick([
      () => `[${element()}, ${element()}]`,
      () => `[, ${element()}, ...${leaf()}]`,
      () => `{ p: ${element()}, 0: ${element()} }`,
      () => `{ p: ${element()}, ...${leaf()} }`,
    ]);
  }

  /** A pattern or a name that binds no variable twice. */
  binding() {
    const names = VARIABLES.toSorted(() => this.below(2) - 0.5);
    return this.below(3) ? names[0] : this.pattern(0, () => names.pop());
  }

  collection(depth) {
    const items = this.several(3, () => this.expression(depth - 1));
    return this.pick([`[${items}]`, `[${items}]`, `iterable(${items})`]);
  }

  function(depth, head, allows, arrow = '') {
    const parameters = this.within({ ...allows, yield: false }, () =>
      this.pick(['', 'a, b', 'c', () => `d = ${this.expression(1)}, a`, '...b']));
    const changes = { ...allows, loop: false, switch: false, labels: [] };
    return `${head}(${parameters}) ${arrow}{ ${this.within(changes, () => this.statements(depth - 1, parameters))} }`;
  }

  invocation(depth) {
    const values = `(${this.several(2, () => this.expression(depth - 1))})`;
    return this.pick([
      () => `(${this.function(depth, 'function ', { yield: false })}).call(o, ${values.slice(1)}`,
      () => `(${this.function(depth, '', { yield: false }, '=> ')})${values}`,
      () => `drive((${this.function(depth, 'function* ', { yield: true })}).call(o, ${values.slice(1)})`,
      () => `(() => ${this.within({ yield: false }, () => this.expression(depth - 1))})()`,
    ]);
  }

  expression(depth) {
    if (depth <= 0) return this.pick([this.variable, this.variable, () => this.pick(LITERALS)]);
    const part = () => this.expression(depth - 1 - this.below(2));
    return this.pick([
      () => `(${part()} ${this.pick(BINARY)} ${part()})`,
      () => `(${part()} ${this.pick(BINARY)} ${part()})`,
      () => `(${this.target(depth)} ${this.pick(ASSIGNMENT)} ${part()})`,
      () => `(${this.target(depth)} ${this.pick(ASSIGNMENT)} ${part()})`,
      () => this.pick([() => `(${this.target(depth)}++)`, () => `(--${this.target(depth)})`]),
      () => `(${this.pick(['!', '-', '+', '~', 'typeof', 'void'])} ${part()})`,
      () => `(${part()} ? ${part()} : ${part()})`,
      () => `(${part()}, ${part()})`,
      () => `note(${part()}, ${part()})`,
      () => `[${part()}, ${this.below(3) ? part() : `...${this.collection(depth)}`}]`,
      () => `({ p: ${part()}, [${part()}]: ${part()} })`,
      () => `(${part()})?.${this.pick(['p', 'p?.p', () => `[${part()}]`])}`,
      () => `\`\${${part()}}-\${${part()}}\`.length`,
      () => `(${this.pattern(1, () => this.pick([this.variable, this.variable, 'o.p']))} = ${this.collection(depth)}, ${part()})`,
      () => this.pick(['this.p', 'arguments[0]', 'arguments.length', 'note.apply(o, arguments)', '(arguments[1] = 3)']),
      () => this.invocation(depth),
      this.#allows.yield ? () => this.pick([`(yield ${part()})`, `(yield* ${this.collection(depth)})`]) : false,
      this.#allows.dynamic ? () => `eval(${JSON.stringify(this.within({ yield: false }, part))})` : false,
    ]);
  }

  /** `taken` is text that holds the names that the list may not declare. */
  statements(depth, taken = '') {
    const binding = this.binding();
    const declares = !this.below(3) && !binding.match(/\b[a-d]\b/g).some((name) => new RegExp(`\\b${name}\\b`).test(taken));
    const value = binding.length > 1 ? this.collection(2) : this.pick([() => this.pick(LITERALS), () => this.expression(2)]);
    const some = (limit) => this.several(limit, () => this.statement(depth), ' ');
    return declares ? `${this.below(6) ? '' : some(1)} ${this.below(8) ? 'let' : 'const'} ${binding} = ${value}; ${some(3)}` : some(3);
  }

  loop(depth) {
    const label = `l${this.#labels++}`;
    const changes = { loop: true, labels: [...this.#allows.labels, label] };
    const body = this.within(changes, () => `{ if (fuel-- < 0) break; ${this.statements(depth - 1)} }`);
    const variable = this.variable();
    const head = () => this.pick([() => `let ${this.binding()}`, () => this.target(0)]);
    return `${label}: ${this.pick([
      () => `for (let ${variable} = 0; ${variable} < 3; later.push(() => ${variable}), ${variable}++) ${body}`,
      () => `while (${this.expression(2)}) ${body}`,
      () => `do ${body} while (${this.expression(2)});`,
      () => `for (${head()} of ${this.collection(2)}) ${body}`,
      () => `for (${head()} in { p: 1, q: 2 }) ${body}`,
    ])}`;
  }

  switch(depth) {
    const tests = this.pick([['case 0', 'case 1', 'default', 'case 2', 'case 7'], [`case ${this.expression(1)}`, 'case "x"', 'default']]);
    const clauses = tests.map((test) => `${test}: ${this.within({ switch: true }, () => this.several(1, () => this.statement(depth - 1)))}`);
    return `switch (${this.expression(2)}) { ${clauses.join(' ')} }`;
  }

  exit() {
    const { loop, labels } = this.#allows;
    return this.pick([
      () => `return ${this.expression(2)};`,
      () => `throw ${this.expression(1)};`,
      loop || this.#allows.switch ? 'break;' : false,
      loop ? 'continue;' : false,
      loop ? () => `${this.pick(['break', 'continue'])} ${this.pick(labels)};` : false,
    ]);
  }

  statement(depth) {
    const block = (taken) => `{ ${this.statements(depth - 1, taken)} }`;
    const simple = [
      () => `${this.expression(3)};`,
      () => `note(${this.expression(3)});`,
      () => `${this.variable()} = ${this.expression(3)};`,
      () => `if (${this.expression(2)}) ${this.exit()}`,
      () => `later.push(() => ${this.variable()});`,
    ];
    return this.pick(depth <= 0 ? simple : [
      ...simple,
      () => block(),
      () => `if (${this.expression(2)}) ${block()} else ${block()}`,
      () => this.loop(depth),
      () => this.loop(depth),
      () => this.switch(depth),
      () => `try ${block()} catch (c) { note(c); ${this.statement(depth - 1)} }`,
      () => `try ${block()} catch { note(a); } finally ${block()}`,
      () => `try ${block()} finally ${block()}`,
      this.#allows.dynamic ? () => `with ({ ${this.variable()}: 4 }) ${block()}` : false,
    ]);
  }

  program() {
    const isStrict = !this.below(3);
    const body = this.within({ labels: [], dynamic: !isStrict && !this.below(4) }, () =>
      Array.from({ length: 5 }, () => `try { ${this.statement(3)} } catch (error) { note(error); }`).join('\n'));
    return `function (a, b) { ${isStrict ? '"use strict";' : ''}
var c = 2, o = { p: 1 }, list = [1, 2, 3], later = [];
let d = "x";
try {
${body}
} finally { note([a, b, c, d]); note([o, list]); note(later.map((read) => read())); } }`;
  }
}

/** The text of a function expression to give to `run`. */
export const randomProgram = (seed) => new Writer(seed).program();
