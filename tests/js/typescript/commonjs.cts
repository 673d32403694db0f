// Import and export declarations in CommonJS, as tsc would turn them into `require` and `exports`.
import fallback, { count, bump as increase, renamed, Type } from './fixtures/exports.cjs';
import * as all from './fixtures/exports.cjs';
import plain = require('./fixtures/plain.cjs');
import plainDefault from './fixtures/plain.cjs';
import * as plainAll from './fixtures/plain.cjs';
import Unused = require('./missing.cjs');
import type Typed = require('./missing.cjs');

const read = (): Type & Unused => [count, renamed, all.again];
assertEqual([read(), increase(), read()], [[0, 1, 1], 1, [1, 2, 2]]);
assertSame(all, require('./fixtures/exports.cjs'));
assertEqual(Object.keys(all).sort(), ['Class', 'Kind', 'Space', 'a', 'again', 'b', 'bump', 'count', 'cycle',
                                      'default', 'early', 'hoisted', 'plain', 'renamed', 'seen']);
assertEqual([all.__esModule, fallback(), all.a, all.b, all.Kind.A, all.Space.x, all.early()],
            [true, 'default', 1, 2, 4, 5, 5]);
assertEqual(all.cycle.seen, ['function', undefined]);
assertEqual([plainDefault, plainAll.default, all.plain], [plain, plain, plain]);
assertEqual([plain.__esModule, plainAll.member, plainDefault()], [undefined, 1, undefined]);
assertSame(this, module.exports);
