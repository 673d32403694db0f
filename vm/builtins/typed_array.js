// The methods of typed arrays that loop over a callback, in the dialect that array.js describes.
// Every index below the first length is visited, even if the buffer shrinks meanwhile.
({
  forEach(callback, receiver) {
    const array = this, length = $typedLength(array);
    if (typeof callback !== 'function') $throwNotCallable(callback);
    for (let i = 0; i < length; i++) {
      $call(callback, receiver, array[i], i, array);
    }
  },

  every(callback, receiver) {
    const array = this, length = $typedLength(array);
    if (typeof callback !== 'function') $throwNotCallable(callback);
    for (let i = 0; i < length; i++) {
      if (!$call(callback, receiver, array[i], i, array)) return false;
    }
    return true;
  },

  some(callback, receiver) {
    const array = this, length = $typedLength(array);
    if (typeof callback !== 'function') $throwNotCallable(callback);
    for (let i = 0; i < length; i++) {
      if ($call(callback, receiver, array[i], i, array)) return true;
    }
    return false;
  },

  find(callback, receiver) {
    const array = this, length = $typedLength(array);
    if (typeof callback !== 'function') $throwNotCallable(callback);
    for (let i = 0; i < length; i++) {
      const item = array[i];
      if ($call(callback, receiver, item, i, array)) return item;
    }
    return undefined;
  },

  findIndex(callback, receiver) {
    const array = this, length = $typedLength(array);
    if (typeof callback !== 'function') $throwNotCallable(callback);
    for (let i = 0; i < length; i++) {
      if ($call(callback, receiver, array[i], i, array)) return i;
    }
    return -1;
  },

  findLast(callback, receiver) {
    const array = this, length = $typedLength(array);
    if (typeof callback !== 'function') $throwNotCallable(callback);
    for (let i = length - 1; i >= 0; i--) {
      const item = array[i];
      if ($call(callback, receiver, item, i, array)) return item;
    }
    return undefined;
  },

  findLastIndex(callback, receiver) {
    const array = this, length = $typedLength(array);
    if (typeof callback !== 'function') $throwNotCallable(callback);
    for (let i = length - 1; i >= 0; i--) {
      if ($call(callback, receiver, array[i], i, array)) return i;
    }
    return -1;
  },

  reduce(callback, total) {
    const array = this, length = $typedLength(array);
    if (typeof callback !== 'function') $throwNotCallable(callback);
    let i = 0;
    if (arguments.length < 2) {
      if (i >= length) $throwEmptyReduce();
      total = array[i++];
    }
    for (; i < length; i++) {
      total = callback(total, array[i], i, array);
    }
    return total;
  },

  reduceRight(callback, total) {
    const array = this, length = $typedLength(array);
    if (typeof callback !== 'function') $throwNotCallable(callback);
    let i = length - 1;
    if (arguments.length < 2) {
      if (i < 0) $throwEmptyReduce();
      total = array[i--];
    }
    for (; i >= 0; i--) {
      total = callback(total, array[i], i, array);
    }
    return total;
  },

  map(callback, receiver) {
    const array = this, length = $typedLength(array);
    if (typeof callback !== 'function') $throwNotCallable(callback);
    const result = $typedSpeciesCreate(array, length);
    for (let i = 0; i < length; i++) {
      result[i] = $call(callback, receiver, array[i], i, array);
    }
    return result;
  },

  filter(callback, receiver) {
    const array = this, length = $typedLength(array);
    if (typeof callback !== 'function') $throwNotCallable(callback);
    const kept = [];
    for (let i = 0; i < length; i++) {
      const item = array[i];
      if ($call(callback, receiver, item, i, array)) $define(kept, kept.length, item);
    }
    const result = $typedSpeciesCreate(array, kept.length);
    for (let i = 0; i < kept.length; i++) result[i] = kept[i];
    return result;
  },
});
