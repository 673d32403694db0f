const target = new EventTarget();
const log = [];
const note = (name) => () => log.push(name);
const heard = (event = new Event('x')) => (log.length = 0, target.dispatchEvent(event), [...log]);

const twice = note('added twice');
target.addEventListener('x', twice);
target.addEventListener('x', twice, { once: true });
target.addEventListener('x', { handleEvent: note('object') }, { once: true });
target.addEventListener('x', twice, true);
target.addEventListener('x', null);
assertEqual(heard(), ['added twice', 'added twice', 'object']);
target.removeEventListener('x', twice, { capture: true });
assertEqual(heard(), ['added twice']);
target.removeEventListener('x', twice);

// During a dispatch, a removed listener is skipped and an added one waits for the next.
const [second, third, late] = [note('second'), note('third'), note('late')];
target.addEventListener('x', function first(event) {
  assertEqual([this === target, event.currentTarget === target, event.eventPhase], [true, true, Event.AT_TARGET]);
  assertSame(assertThrows(() => target.dispatchEvent(event), DOMException).name, 'InvalidStateError');
  target.removeEventListener('x', first);
  target.removeEventListener('x', second);
  target.addEventListener('x', late);
});
target.addEventListener('x', second);
target.addEventListener('x', third);
assertEqual(heard(), ['third']);
assertEqual(heard(), ['third', 'late']);

target.addEventListener('y', (event) => event.preventDefault(), { passive: true });
assertSame(target.dispatchEvent(new Event('y', { cancelable: true })), true);
target.addEventListener('y', (event) => (event.preventDefault(), event.stopImmediatePropagation()));
target.addEventListener('y', note('too late'));
const event = new CustomEvent('y', { cancelable: true, detail: 7 });
assertEqual(heard(event), []);
assertEqual(
  [event.defaultPrevented, event.detail, event.target === target, event.currentTarget, event.isTrusted],
  [true, 7, true, null, false],
);
assertSame(target.dispatchEvent(new Event('y')), true);

assertThrows(() => new Event(), TypeError, 'needs 1 argument');
assertThrows(() => new Event('x', 1), TypeError, 'must be an object');
assertThrows(() => target.dispatchEvent({ type: 'x' }), TypeError, 'Only an Event');
assertThrows(() => target.addEventListener('x', 'code'), TypeError, 'A listener');
assertSame(Object.prototype.toString.call(event), '[object CustomEvent]');
