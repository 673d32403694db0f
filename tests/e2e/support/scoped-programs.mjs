// Seeded programs made of nested scopes: hot loops whose variables live in registers, in contexts,
// and in contexts that are made only when a rare closure needs them. One statement a line.
import { Chooser } from './random-programs.mjs';

class Writer extends Chooser {
  #count = 0;
  /** Variables in scope that may be assigned; those that may only be read; functions to call. */
  #variables = ['shared', 'topLevel'];
  #constants = [];
  #functions = [];
  #loops = 0;

  name = (prefix) => `${prefix}${this.#count++}`;
  variable = () => this.pick([...this.#variables, ...this.#variables.slice(-3)]);
  leaf = () => this.pick([this.variable, this.variable, 'box.p', 'list[1]', () => `${this.below(9)}`, ...this.#constants.slice(-3)]);
  rarely = () => this.pick([() => `${this.leaf()} < -5000`, () => `(${this.leaf()} & 31) === 31`, () => `(${this.leaf()} & 3) === 0`]);

  value = () => this.pick([
    () => `(${this.leaf()} + ${this.leaf()}) & 1023`,
    () => `${this.leaf()} ^ ${this.leaf()}`,
    () => `${this.leaf()} % 97 * 0.5`,
    () => `({ p: ${this.leaf()} }).p`,
    () => `list.reduce((sum, item) => sum + item ^ ${this.leaf()}, 0)`,
    ...this.#functions.slice(-2).map((name) => () => `${name}(${this.leaf()})`),
  ]);

  /** The lines of a scope that begins with these names declared. */
  scope(depth, variables = [], constants = []) {
    const outer = [this.#variables, this.#constants, this.#functions];
    this.#variables = [...this.#variables, ...variables];
    this.#constants = [...this.#constants, ...constants];
    this.#functions = [...this.#functions];
    const lines = Array.from({ length: 2 + this.below(3) }, () => this.statement(depth));
    [this.#variables, this.#constants, this.#functions] = outer;
    return lines.join('\n');
  }

  declaration() {
    const name = this.name('v'), kind = this.pick(['let', 'let', 'const']), value = this.value();
    (kind === 'let' ? this.#variables : this.#constants).push(name);
    return `${kind} ${name} = ${value};`;
  }

  function(depth) {
    const name = this.name('f'), parameter = this.name('v');
    const body = `{\n${this.scope(depth - 1, [parameter])}\nreturn ${parameter} + ${this.leaf()} & 255;\n}`;
    this.#functions.push(name);
    return this.pick([`const ${name} = (${parameter}) => ${body};`, `function ${name}(${parameter}) ${body}`,
      `const ${name} = function own(${parameter} = 1) ${body};`]);
  }

  loop(depth) {
    const counter = this.name('i'), limit = this.#loops++ ? 2 : 12;
    const body = this.scope(depth - 1, [], [counter]);
    this.#loops--;
    return `${this.pick([`for (let ${counter} = 0; ${counter} < ${limit}; ${counter}++)`, `for (const ${counter} of [1, 2, 3])`])} {\n${body}\n}`;
  }

  statement(depth) {
    if (depth > 0 && this.below(2))
      return this.pick([
        () => this.loop(depth),
        () => this.loop(depth),
        () => this.function(Math.min(depth, 2)),
        () => `if (${this.leaf()} & 1) {\n${this.scope(depth - 1)}\n}`,
        () => {
          const error = this.name('v');
          return `try {\n${this.scope(depth - 1)}\nif (${this.rarely()}) throw ${this.leaf()};\n} catch (${error}) {\n${this.scope(0, [error])}\n}`;
        },
      ]);
    return this.pick([
      () => this.declaration(),
      () => this.declaration(),
      () => `${this.variable()} = ${this.value()};`,
      () => `${this.pick(['box.p', 'box.q', 'list[1]'])} = ${this.value()};`,
      () => `if (${this.rarely()}) kept = () => ${this.leaf()};`,
      () => `checksum = checksum * 31 + ${this.leaf()} + kept() & 0xffffff;`,
    ]);
  }

  program() {
    return `let round = 0, shared = 1, checksum = 0, kept = () => 0;
var topLevel = 2;
const box = { p: 1, q: 2 }, list = [1, 2, 3];
function main(v) {${this.pick(['', ' "use strict";'])}
${this.scope(0, ['v'])}
${this.scope(3, ['v'])}
}
for (; round < 120; round++) main(round);
console.log(checksum, shared, topLevel, box.p, box.q, list[1]);
`;
  }
}

export const scopedProgram = (seed) => new Writer(seed).program();
