// Marks and measures: the methods of `performance` that performance.c leaves to JavaScript.

const { LinkedMap, now } = host;
const { INTERNAL, defineInterface, pick, requireArguments, requireInternal, toDictionary } = host.idl;

const ENTRY_MEMBERS = ['name', 'entryType', 'startTime', 'duration', 'detail'];

function toTime(value, what) {
  const time = +value;
  if (time >= 0 && time < Infinity) return time;
  throw new TypeError(`${what} must be a number of milliseconds from 0, not ${host.describe(value)}`);
}

function copyDetail(detail) {
  return detail === undefined ? null : host.clone.clone(detail);
}

let nameOf, startOf;

class PerformanceEntry {
  #name;
  #entryType;
  #startTime;
  #duration;

  constructor(key = undefined, name, entryType, startTime, duration) {
    requireInternal(key);
    this.#name = name;
    this.#entryType = entryType;
    this.#startTime = startTime;
    this.#duration = duration;
  }

  get name() {
    return this.#name;
  }

  get entryType() {
    return this.#entryType;
  }

  get startTime() {
    return this.#startTime;
  }

  get duration() {
    return this.#duration;
  }

  toJSON() {
    return pick(this, ENTRY_MEMBERS);
  }

  static {
    nameOf = (entry) => entry.#name;
    startOf = (entry) => entry.#startTime;
  }
}

defineInterface(PerformanceEntry, ENTRY_MEMBERS);

class PerformanceMark extends PerformanceEntry {
  #detail;

  constructor(name, options = undefined) {
    requireArguments(arguments.length, 1, 'new PerformanceMark');
    const text = `${name}`;
    const { detail, startTime } = toDictionary(options, 'The options');
    super(INTERNAL, text, 'mark', startTime === undefined ? now() : toTime(startTime, 'startTime'), 0);
    this.#detail = copyDetail(detail);
  }

  get detail() {
    return this.#detail;
  }
}

defineInterface(PerformanceMark);

class PerformanceMeasure extends PerformanceEntry {
  #detail;

  constructor(key = undefined, name, start, duration, detail) {
    super(key, name, 'measure', start, duration);
    this.#detail = copyDetail(detail);
  }

  get detail() {
    return this.#detail;
  }
}

defineInterface(PerformanceMeasure);

// The entries of one type, as a list for each name.
class Timeline {
  #byName = new LinkedMap();
  static #serial = 0;

  add(entry) {
    const list = this.#byName.get(nameOf(entry)) ?? [];
    list[list.length] = { entry, serial: Timeline.#serial++ };
    this.#byName.set(nameOf(entry), list);
    return entry;
  }

  latest(name) {
    const list = this.#byName.get(name);
    return list?.[list.length - 1].entry;
  }

  clear(name) {
    if (name === undefined) this.#byName = new LinkedMap();
    else this.#byName.delete(`${name}`);
  }

  // By their start, and then in the order in which they were made.
  static collect(timelines, name) {
    const found = [];
    const take = (list) => {
      for (let i = 0; i < list?.length; i++) found[found.length] = list[i];
    };
    for (let i = 0; i < timelines.length; i++) {
      if (name === undefined) timelines[i].#byName.forEach(take);
      else take(timelines[i].#byName.get(name));
    }
    $call($Array_prototype_sort, found, (a, b) => startOf(a.entry) - startOf(b.entry) || a.serial - b.serial);
    for (let i = 0; i < found.length; i++) found[i] = found[i].entry;
    return found;
  }
}

// The options that stand for measure's second and third arguments.
function toInterval(startOrOptions, endMark) {
  const end = endMark === undefined ? undefined : `${endMark}`;
  if (startOrOptions !== undefined && typeof startOrOptions !== 'object')
    return { detail: undefined, duration: undefined, start: `${startOrOptions}`, end };
  const given = pick(toDictionary(startOrOptions), ['detail', 'duration', 'end', 'start']);
  const count = (given.start !== undefined) + (given.end !== undefined);
  if (!count && given.duration === undefined && given.detail === undefined) return { ...given, end };
  if (end !== undefined) throw new TypeError('measure takes an end mark or options, but not both');
  if (!count) throw new TypeError('The options of a measure need a start or an end');
  if (count === 2 && given.duration !== undefined)
    throw new TypeError('The options of a measure cannot have all of start, end and duration');
  return given;
}

const marks = new Timeline();
const measures = new Timeline();

function timelinesOf(type) {
  if (type === undefined) return [marks, measures];
  return type === 'mark' ? [marks] : type === 'measure' ? [measures] : [];
}

function timeOf(markOrTime, what) {
  if (markOrTime === undefined) return undefined;
  if (typeof markOrTime === 'number') return toTime(markOrTime, what);
  const mark = marks.latest(`${markOrTime}`);
  if (mark) return startOf(mark);
  throw new host.exceptions.DOMException(`The "${markOrTime}" performance mark has not been set`, 'SyntaxError');
}

return {
  PerformanceEntry,
  PerformanceMark,
  PerformanceMeasure,

  mark(name, options = undefined) {
    requireArguments(arguments.length, 1, 'performance.mark');
    return marks.add(new PerformanceMark(name, options));
  },

  measure(name, startOrOptions = undefined, endMark = undefined) {
    requireArguments(arguments.length, 1, 'performance.measure');
    const text = `${name}`;
    const given = toInterval(startOrOptions, endMark);
    const duration = given.duration === undefined ? undefined : toTime(given.duration, 'duration');
    let end = timeOf(given.end, 'end');
    let start = timeOf(given.start, 'start');
    end ??= duration === undefined ? now() : start + duration;
    start ??= duration === undefined ? 0 : end - duration;
    return measures.add(new PerformanceMeasure(INTERNAL, text, start, end - start, given.detail));
  },

  clearMarks(name = undefined) {
    marks.clear(name);
  },

  clearMeasures(name = undefined) {
    measures.clear(name);
  },

  getEntries() {
    return Timeline.collect(timelinesOf(undefined), undefined);
  },

  getEntriesByType(type) {
    requireArguments(arguments.length, 1, 'performance.getEntriesByType');
    return Timeline.collect(timelinesOf(`${type}`), undefined);
  },

  getEntriesByName(name, type = undefined) {
    requireArguments(arguments.length, 1, 'performance.getEntriesByName');
    const text = `${name}`;
    return Timeline.collect(timelinesOf(type === undefined ? type : `${type}`), text);
  },
};
