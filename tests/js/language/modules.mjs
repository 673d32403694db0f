import anonymous, { count, increment, "a string" as quoted, early, seenInCycle } from "./fixtures/exports.mjs";
import * as namespace from "./fixtures/exports.mjs";

export function hoisted() { return helper(); }
function helper() { return typeof late; }
export var late = 1;
export let lexical = 2;
export { count as again };

increment();
assertEqual([count, namespace.count, quoted, anonymous.name], [1, 1, 1, "default"]);
assertEqual([early, seenInCycle], ["undefined", "ReferenceError"]);
assertSame(namespace.again, 1);
assertThrows(() => { count = 2; }, TypeError, "Assignment to constant variable.");
assertEqual([this, (() => eval("this"))(), eval("count")], [undefined, undefined, 1]);
assert(import.meta.url.endsWith("modules.mjs"));
assertSame((await eval("import('./fixtures/plain.mjs')")).default, 1);
