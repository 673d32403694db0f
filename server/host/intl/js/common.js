// What all of Intl's scripts use: arrays and strings that no patch can disturb, and caches.
// So no script here uses for-of, spread or array patterns, nor a RegExp, which would set RegExp.$1.

const append = (array, item) => $define(array, array.length, item);
const includes = (array, item) => $call($Array_prototype_includes, array, item);
const join = (array, separator) => $call($Array_prototype_join, array, separator);
const sorted = (array) => $call($Array_prototype_toSorted, array);

function map(array, change) {
  const result = [];
  for (let i = 0; i < array.length; i++) append(result, change(array[i], i));
  return result;
}

function filter(array, isWanted) {
  const result = [];
  for (let i = 0; i < array.length; i++) {
    if (isWanted(array[i], i)) append(result, array[i]);
  }
  return result;
}

function find(array, isWanted) {
  for (let i = 0; i < array.length; i++) {
    if (isWanted(array[i])) return array[i];
  }
  return undefined;
}

function appendAll(array, items) {
  for (let i = 0; i < items.length; i++) append(array, items[i]);
  return array;
}

const sortedWithoutRepeats = (array) => {
  const all = sorted(array);
  return filter(all, (item, i) => i === 0 || item !== all[i - 1]);
};

const split = (text, separator) => $call($String_prototype_split, text, separator);
const slice = (text, start, end) => $call($String_prototype_slice, text, start, end);
const repeat = (text, count) => $call($String_prototype_repeat, text, count);
const contains = (text, part) => $call($String_prototype_includes, text, part);
const lower = (text) => $call($String_prototype_toLowerCase, text);
const upper = (text) => $call($String_prototype_toUpperCase, text);

const isLetter = (c) => (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
const isDigit = (c) => c >= '0' && c <= '9';
const isLetterOrDigit = (c) => isLetter(c) || isDigit(c);

function isMadeOf(text, isAllowed, shortest, longest) {
  if (text.length < shortest || text.length > longest) return false;
  for (let i = 0; i < text.length; i++) {
    if (!isAllowed(text[i])) return false;
  }
  return true;
}

const MAX_REMEMBERED = 2048;
const MAX_KEY_LENGTH = 200;

// `make` must depend on nothing but its key, a string or undefined, and on a second argument that
// the key determines. A result of undefined is not remembered.
function memoize(make) {
  let results = new Map();
  let lastKey = null;
  let lastResult;
  return (key, details) => {
    if (key === lastKey) return lastResult;
    let result = $call($Map_prototype_get, results, key);
    const isNew = result === undefined;
    if (isNew) result = make(key, details);
    if (result === undefined || key?.length > MAX_KEY_LENGTH || host.isPreviewing()) return result;
    if (isNew) {
      if ($call($Map_prototype_size, results) === MAX_REMEMBERED) results = new Map();
      $call($Map_prototype_set, results, key, result);
    }
    lastKey = key;
    lastResult = result;
    return result;
  };
}

return {
  append, appendAll, includes, join, map, filter, find, sorted, sortedWithoutRepeats,
  split, slice, repeat, contains, lower, upper, isLetter, isDigit, isLetterOrDigit, isMadeOf,
  memoize,
};
