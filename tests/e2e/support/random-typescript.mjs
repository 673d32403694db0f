// Expressions that crowd TypeScript's ambiguous tokens together, with no parentheses to settle them.
import { Chooser } from './random-programs.mjs';

export const NAMES = ['a', 'b', 'c', 'T', 'async', 'as', 'type'];

export class TypeScriptWriter extends Chooser {
  /** Fills a form's holes: N a name, Y a type, P parameters, E an expression, O an operator. */
  #fill(forms, depth) {
    const holes = {
      N: () => this.pick(NAMES),
      O: () => this.pick(['<', '>', '<', '>', '>>', '<<', '>=', '+', '-', '&&', '|', ',', '/', 'in', '=', '\n<', '>\n']),
      Y: () => this.#type(depth - 1),
      P: () => this.#fill(['', 'N', 'N', 'N?', 'N: Y', 'a, b', '{ a }', '[a]', '...a', 'a = E'], depth),
      E: () => this.expression(depth - 1),
    };
    return this.pick(forms).replace(/[NOYPE]/g, (hole) => holes[hole]());
  }

  #type(depth) {
    const leaves = ['T', 'a', 'number', '1', '"s"', 'a.b', 'typeof a'];
    const forms = ['N<Y>', '(Y)', 'Y[]', 'Y | Y', '(P) => Y', '{ a: Y }', '[Y]', 'a extends Y ? Y : Y', '<T>() => Y'];
    return this.#fill(depth > 0 ? [...leaves, ...forms] : leaves, depth);
  }

  expression(depth) {
    const leaves = ['N', 'N', 'N', '1', '`x`', '(N)'];
    const forms = [
      'N', 'E ? E : E', 'E ? (P) : N => E', 'E O E', 'E O E', 'EOE', 'E<Y>', 'E<Y>(E)', 'E as Y', 'E satisfies Y', '<Y>E', 'E!',
      '(E)', '(P) => E', '(P): Y => E', 'async (P): Y => E', '<T>(P) => E', 'async <T,>(P) => E', 'N => E', 'E(E)', 'E.b', 'E?.b',
      'E[a]', 'E?.<T>()', 'new E', '-E', '!E', 'typeof E', '[E]',
    ];
    return this.#fill(depth > 0 ? forms : leaves, depth);
  }
}

/** Runs in the engine: what a function of NAMES does to arguments that allow everything. */
export function observe(action) {
  const log = [], names = new WeakMap();
  function spy(name) {
    const next = (event) => spy(`${name}${log.push(`${name} ${event}`)}`);
    const special = {
      then: undefined,
      [Symbol.toPrimitive]: () => log.push(`${name} value`) % 3,
      [Symbol.iterator]: () => [next('iterate')].values(),
    };
    const proxy = new Proxy(function () {}, {
      get: (_, key) => (Object.hasOwn(special, key) ? special[key] : next(`get ${String(key)}`)),
      set: () => next('set'),
      has: () => next('has'),
      apply: (_, receiver, { length }) => next(`call ${names.get(receiver)} ${length}`),
      construct: (_, { length }) => next(`new ${length}`),
    });
    names.set(proxy, name);
    return proxy;
  }
  for (const falsy of [0, 2]) {
    try {
      let value = action(...Array.from({ length: action.length }, (_, i) => (i < falsy ? 0 : spy(`v${i}`))));
      for (let i = 0; i < 4 && typeof value === 'function' && !names.has(value); i++) {
        log.push(`arrow ${value.length}`);
        value = value(spy('p'), spy('q'));
      }
      if (value instanceof Promise) value.catch(() => {});
      log.push(names.get(value) ?? (Object(value) === value ? typeof value : String(value).slice(0, 1)));
    } catch (error) {
      log.push(error.name);
    }
  }
  return log.join();
}
