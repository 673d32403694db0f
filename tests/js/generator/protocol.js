const step = (value, done = false) => ({ value, done });

function* echo(log) {
  try {
    log.push(yield 1);
    yield 2;
  } catch (error) {
    yield `caught ${error}`;
  } finally {
    log.push('finally');
  }
  return 3;
}

const log = [];
let generator = echo(log);
assertEqual([generator.next('lost'), generator.next('a'), generator.next(), generator.next()],
  [step(1), step(2), step(3, true), step(undefined, true)]);
assertEqual(log.splice(0), ['a', 'finally']);

generator = echo(log);
generator.next();
assertEqual([generator.throw('x'), generator.return(9)], [step('caught x'), step(9, true)]);
assertEqual(log.splice(0), ['finally']);

generator = echo(log);
assertThrows(() => generator.throw(new RangeError()), RangeError);
assertEqual([generator.next(), echo(log).return(1)], [step(undefined, true), step(1, true)]);
assertEqual(log, []);

generator = (function* () { generator.next(); })();
assertThrows(() => generator.next(), TypeError, 'already running');
assertEqual(generator.next(), step(undefined, true));
assertThrows(() => generator.next.call((async function* () {})()), TypeError);

function* delegate() { return yield* echo([]); }
assertEqual([...delegate()], [1, 2]);

const GeneratorFunction = echo.constructor;
assertEqual([...new GeneratorFunction('n', 'yield n')(7)], [7]);
delegate.prototype = null;
assertSame(Object.getPrototypeOf(delegate()), GeneratorFunction.prototype.prototype);
