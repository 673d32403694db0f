// URLSearchParams.

const { decodeForm, encodeEntry } = host;
const { define, defineInterface, definePrinting, isObject, makeEnumerable } = host.idl;
const { requireArguments, toSequence, toUsvString } = host.idl;

const LINE_WIDTH = 72;

let entriesOf, link;

function toPair(value) {
  const pair = toSequence(value, 'Each parameter', toUsvString);
  if (pair.length !== 2) throw new TypeError(`Each parameter must be a name and a value, not ${host.describe(value)}`);
  return pair;
}

// Two keys are one name if they differ only in lone surrogates.
function entriesOfRecord(record) {
  const keys = $Reflect_ownKeys(record);
  const indexOfName = { __proto__: null };
  const entries = [];
  for (let i = 0; i < keys.length; i++) {
    if (!$call($Object_prototype_propertyIsEnumerable, record, keys[i])) continue;
    const name = toUsvString(keys[i]);
    entries[(indexOfName[name] ??= entries.length)] = [name, toUsvString(record[keys[i]])];
  }
  return entries;
}

function toEntries(init) {
  if (!isObject(init)) {
    const text = `${init}`;
    if (text === '') return [];
    return decodeForm(text[0] === '?' ? $call($String_prototype_slice, text, 1) : text);
  }
  const method = init[Symbol.iterator];
  return method === undefined || method === null
    ? entriesOfRecord(init)
    : toSequence(init, 'The parameters', toPair, method);
}

function withEntry(query, entry) {
  return query + encodeEntry(entry[0], entry[1], query !== '');
}

// As Node lays out what it prints of these classes.
function printItems(head, items, depth) {
  if (depth < 0) return '[Object]';
  const line = $call($Array_prototype_join, items, ', ');
  if (line.length <= LINE_WIDTH) return line ? `${head} { ${line} }` : `${head} {}`;
  return `${head} {\n  ${$call($Array_prototype_join, items, ',\n  ')} }`;
}

const keyOf = (entry) => entry[0];
const valueOf = (entry) => entry[1];
const pairOf = (entry) => [entry[0], entry[1]];

class ParamsIterator {
  #params;
  #view;
  #index = 0;

  constructor(params, view) {
    entriesOf(params);
    this.#params = params;
    this.#view = view;
  }

  next() {
    const entries = entriesOf(this.#params);
    if (this.#index >= entries.length) return { value: undefined, done: true };
    return { value: this.#view(entries[this.#index++]), done: false };
  }

  static {
    const { prototype } = this;
    delete prototype.constructor;
    $Object_setPrototypeOf(prototype, Iterator.prototype);
    makeEnumerable(prototype, () => true);
    define(prototype, Symbol.toStringTag, { value: 'URLSearchParams Iterator', configurable: true });
    definePrinting(prototype, (iterator, show, depth) => {
      const entries = entriesOf(iterator.#params);
      const items = [];
      for (let i = iterator.#index; i < entries.length; i++) items[items.length] = show(iterator.#view(entries[i]));
      return printItems('URLSearchParams Iterator', items, depth);
    });
  }
}

class URLSearchParams {
  #entries; // [name, value] pairs, which scripts never get
  #onChange = null; // gives a URL its new query
  #query = null; // the serialization, if it is known; kept only for a URL

  constructor(init = '') {
    this.#entries = toEntries(init);
  }

  get size() {
    return this.#entries.length;
  }

  append(name, value) {
    requireArguments(arguments.length, 2, 'URLSearchParams.append');
    this.#append([toUsvString(name), toUsvString(value)]);
  }

  delete(name, value = undefined) {
    requireArguments(arguments.length, 1, 'URLSearchParams.delete');
    const key = toUsvString(name);
    const wanted = value === undefined ? value : toUsvString(value);
    this.#removeFrom(this.#indexOf(key, wanted), key, wanted);
    this.#publish();
  }

  get(name) {
    requireArguments(arguments.length, 1, 'URLSearchParams.get');
    const index = this.#indexOf(toUsvString(name), undefined);
    return index < this.#entries.length ? this.#entries[index][1] : null;
  }

  getAll(name) {
    requireArguments(arguments.length, 1, 'URLSearchParams.getAll');
    const key = toUsvString(name);
    const entries = this.#entries;
    const values = [];
    for (let i = 0; i < entries.length; i++) {
      if (entries[i][0] === key) values[values.length] = entries[i][1];
    }
    return values;
  }

  has(name, value = undefined) {
    requireArguments(arguments.length, 1, 'URLSearchParams.has');
    return this.#indexOf(toUsvString(name), value === undefined ? value : toUsvString(value)) < this.#entries.length;
  }

  set(name, value) {
    requireArguments(arguments.length, 2, 'URLSearchParams.set');
    const entry = [toUsvString(name), toUsvString(value)];
    const index = this.#indexOf(entry[0], undefined);
    if (index === this.#entries.length) {
      this.#append(entry);
      return;
    }
    this.#entries[index] = entry;
    this.#query = null;
    this.#removeFrom(index + 1, entry[0], undefined);
    this.#publish();
  }

  sort() {
    $call($Array_prototype_sort, this.#entries, (a, b) => (a[0] < b[0] ? -1 : a[0] > b[0] ? 1 : 0));
    this.#query = null;
    this.#publish();
  }

  entries() {
    return new ParamsIterator(this, pairOf);
  }

  keys() {
    return new ParamsIterator(this, keyOf);
  }

  values() {
    return new ParamsIterator(this, valueOf);
  }

  forEach(callback, receiver = undefined) {
    if (typeof callback !== 'function')
      throw new TypeError(`The callback must be a function, not ${host.describe(callback)}`);
    for (let i = 0; i < this.#entries.length; i++)
      $call(callback, receiver, this.#entries[i][1], this.#entries[i][0], this);
  }

  toString() {
    return this.#serialize();
  }

  #serialize() {
    if (this.#query !== null) return this.#query;
    let query = '';
    for (let i = 0; i < this.#entries.length; i++) query = withEntry(query, this.#entries[i]);
    return query;
  }

  // The length if there is none. An undefined `value` matches any.
  #indexOf(name, value) {
    const entries = this.#entries;
    let i = 0;
    while (i < entries.length && !matches(entries[i], name, value)) i++;
    return i;
  }

  #append(entry) {
    this.#entries[this.#entries.length] = entry;
    if (this.#query !== null) this.#query = withEntry(this.#query, entry);
    this.#publish();
  }

  #removeFrom(start, name, value) {
    const entries = this.#entries;
    let kept = start;
    for (let i = start; i < entries.length; i++) {
      if (matches(entries[i], name, value)) this.#query = null;
      else entries[kept++] = entries[i];
    }
    entries.length = kept;
  }

  #publish() {
    if (this.#onChange !== null) this.#onChange((this.#query = this.#serialize()));
  }

  static {
    entriesOf = (params) => params.#entries;

    // Ties the parameters to a URL. Unless `query` is undefined, they are read from it anew.
    link = (params, query, onChange) => {
      params.#onChange = onChange;
      if (query === undefined) return;
      params.#entries = query === '' ? [] : decodeForm(query);
      params.#query = null;
    };
  }
}

function matches(entry, name, value) {
  return entry[0] === name && (value === undefined || entry[1] === value);
}

defineInterface(URLSearchParams, (params, show, depth) => {
  const entries = entriesOf(params);
  const items = [];
  for (let i = 0; i < entries.length; i++) items[i] = `${show(entries[i][0])} => ${show(entries[i][1])}`;
  return printItems(params.constructor.name, items, depth);
});
define(URLSearchParams.prototype, Symbol.iterator, {
  value: URLSearchParams.prototype.entries,
  writable: true,
  configurable: true,
});

return { URLSearchParams, link };
