import { log } from './fixtures/log.mjs';
import './fixtures/after-slow.mjs';
import './fixtures/quick.mjs';

assertEqual(log, ['slow starts', 'quick', 'slow ends', 'after slow']);
const error = await assertRejects(import('./fixtures/after-rejects.mjs'), RangeError, 'later');
assertSame(await assertRejects(import('./fixtures/rejects.mjs')), error);
