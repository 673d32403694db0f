const span = ({ startTime, duration }) => [startTime, duration];
const names = (entries) => entries.map((entry) => entry.name);

const detail = { step: 1 };
const mark = performance.mark('b', { startTime: 30, detail });
assertEqual(mark.toJSON(), { name: 'b', entryType: 'mark', startTime: 30, duration: 0, detail });
assert(mark.detail !== detail && mark instanceof PerformanceEntry);
performance.mark('a', { startTime: 40 });
performance.mark('a', { startTime: 10 });

assertEqual(span(performance.measure('m', 'a', 'b')), [10, 20]);
assertEqual(span(performance.measure('m', undefined, 'b')), [0, 30]);
assertEqual(span(performance.measure('m', { end: 'b', duration: 5 })), [25, 5]);
assertEqual(span(performance.measure('n', { start: 50, duration: 5 })), [50, 5]);
assertEqual(names(performance.getEntries()), ['m', 'a', 'm', 'm', 'b', 'a', 'n']);
assertEqual(names(performance.getEntriesByName('a', 'measure')), []);

performance.clearMarks('a');
performance.clearMeasures();
assertEqual(names(performance.getEntries()), ['b']);
assertSame(assertThrows(() => performance.measure('m', 'a'), DOMException, '"a"').name, 'SyntaxError');
assertThrows(() => performance.measure('m', { start: 1, end: 2, duration: 1 }), TypeError);
assertThrows(() => performance.mark('c', { startTime: -1 }), TypeError, 'startTime');

const { now } = performance;
const before = now();
const { startTime } = performance.mark('c');
assert(before <= startTime && startTime <= now());
