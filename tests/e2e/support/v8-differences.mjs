// Each way in which vitro is meant to differ from V8 at a stop, and why. Any other is a fault.

export const UNAVAILABLE = '<unavailable>';

const zip = (ours, theirs) => ours.slice(0, theirs.length).map((item, index) => [item, theirs[index]]);
const scopePairs = (ours, theirs) => zip(ours.scopes, theirs.scopes).flatMap(([a, b]) => zip(a, b));
const isNodesWrapper = ({ variables }) => '__dirname' in variables;
const haveSameNames = (a, b) => String(Object.keys(a.variables).sort()) === String(Object.keys(b.variables).sort());

/** Of the break location at this place in the script that `d` is paused in, if there is one. */
async function kindAt(d, { lineNumber, columnNumber }) {
  const start = { ...d.frame().location, lineNumber, columnNumber };
  const { locations } = await d.send('getPossibleBreakpoints', { start, end: { ...start, columnNumber: columnNumber + 1 } });
  return locations.length ? (locations[0].type ?? 'statement') : undefined;
}

/** Each edits what the two have shown, so that its difference is gone. */
const differences = [
  // Later versions of V8 say 'step' too.
  function stepsHaveTheirOwnReason(ours, theirs) {
    if (ours.reason === 'step' && theirs.reason === 'other') theirs.reason = 'step';
  },

  // V8 puts a statement's stop on whichever of its parts its register optimizer emits first.
  async function statementsMayStopInAnotherColumn(ours, theirs, vitro, node) {
    const [a, b] = [vitro.frame().location, node.frame().location];
    if (a.lineNumber !== b.lineNumber || a.columnNumber === b.columnNumber) return;
    if ((await kindAt(vitro, b)) === 'statement' && (await kindAt(node, a)) === 'statement') return;
    theirs.stack[0].at = ours.stack[0].at;
    theirs.text = ours.text;
  },

  // V8 shows undefined in an arrow function that never mentions `this`.
  function arrowFunctionsKeepThis(ours, theirs) {
    for (const [a, b] of zip(ours.stack, theirs.stack)) if (a.isArrow && b.this === 'undefined') b.this = a.this;
  },

  // V8 names the function in `a.f = b.g = function () {}` 'a.f.b.g', which is no expression.
  function oneAssignmentNamesAFunction(ours, theirs) {
    for (const [a, b] of zip(ours.stack, theirs.stack)) if (a.name.includes('.') && b.name.endsWith(`.${a.name}`)) b.name = a.name;
  },

  // V8 shows a block for the head of a for-of loop, with no value in it.
  function emptyBlocksAreLeftOut(ours, theirs) {
    const isEmpty = ({ type, variables }) => type === 'block' && Object.values(variables).every((value) => value === 'undefined');
    for (const [a, b] of zip(ours.scopes, theirs.scopes))
      for (let i = 0; i < b.length; i++)
        if (isEmpty(b[i]) && !(a[i]?.type === 'block' && haveSameNames(a[i], b[i]))) b.splice(i--, 1);
  },

  // V8 has left the blocks around a return statement by the time that it shows the value.
  function returnsKeepTheirBlocks(ours, theirs) {
    const [a, b] = [ours.scopes[0], theirs.scopes[0]];
    while (ours.returnValue && a[0].type !== 'local' && !haveSameNames(a[0], b[0])) a.shift();
  },

  // V8 splits a function with default or destructured parameters into two scopes.
  function oneScopeHoldsParametersAndBody(ours, theirs) {
    for (const [a, b] of zip(ours.scopes, theirs.scopes)) {
      const local = a.findIndex(({ type }) => type === 'local');
      if (b[local]?.type === 'block' && b[local + 1]?.type === 'local') Object.assign(b[local + 1].variables, b.splice(local, 1)[0].variables);
    }
  },

  // V8 drops the outer variables that no closure mentions, and the scopes that this empties. Every
  // variable that it does show beyond the frame's own is compared.
  function closuresKeepEveryVariable(ours, theirs) {
    for (const [a, b] of zip(ours.scopes, theirs.scopes)) {
      const outerOf = (chain) => chain.splice(chain.findIndex(({ type }) => type === 'local') + 1);
      const [kept, shown] = [outerOf(a), outerOf(b)];
      for (const { variables } of shown.filter((scope) => !isNodesWrapper(scope))) {
        const names = Object.keys(variables);
        while (kept.length && !names.every((name) => name in kept[0].variables)) kept.shift();
        a.push({ variables: Object.fromEntries(names.map((name) => [name, kept[0]?.variables[name]])) });
        b.push({ variables });
        kept.shift();
      }
    }
  },

  // V8 leaves out the name of a function expression that never mentions it.
  function functionsSeeTheirOwnName(ours, theirs) {
    for (const [a, b] of scopePairs(ours, theirs))
      for (const [name, value] of Object.entries(a.variables))
        if (!(name in b.variables) && value.startsWith(`function ${name}`)) delete a.variables[name];
  },

  // V8 shows undefined, or the value from a loop's last pass, for a variable not yet declared.
  function deadZonesHaveNoValue(ours, theirs) {
    for (const [a, b] of scopePairs(ours, theirs))
      for (const [name, value] of Object.entries(a.variables))
        if (value === UNAVAILABLE && (a.type || b.variables[name] === 'undefined')) b.variables[name] = value;
  },
];

export async function reconcile(ours, theirs, vitro, node) {
  for (const difference of differences) await difference(ours, theirs, vitro, node);
}

/**
 * Whether Node, moved from the pause `from`, is at a stop that vitro has gone past.
 * V8 takes a call that is written before its statement's stop, as in `while (f(x) > 0)`, for part of
 * the statement before. It also stops in the head of a for-of loop again once `next` has returned.
 */
export async function isNodeBehind(from, node, vitro) {
  if (node.text === vitro.text) return false;
  if (node.stack.length < from.callFrames.length) return /^\w+ of /.test(node.text);
  return node.stack.length === from.callFrames.length && (await kindAt(node, node.frame().location)) === 'call';
}

/** V8 has no stop before `return x` if the last statement left x in its accumulator. */
export const isVitroBehind = (node, vitro) => node.frame().returnValue && /^return \w+;/.test(vitro.text);
