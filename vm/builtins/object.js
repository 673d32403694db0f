// Object's functions that consume an iterable, in the dialect that array.js describes.
({
  fromEntries(entries) {
    const object = {};
    for (const entry of entries) {
      if (!$isObject(entry)) $throwNotEntry(entry);
      const key = entry[0], value = entry[1];
      $define(object, $toKey(key), value);
    }
    return object;
  },

  groupBy(items, callback) {
    if (typeof callback !== 'function') $throwNotCallable(callback);
    const groups = { __proto__: null };
    let index = 0;
    for (const item of items) {
      const key = $toKey(callback(item, index++)), group = groups[key];
      if (group === undefined) $define(groups, key, [item]);
      else $define(group, group.length, item);
    }
    return groups;
  },
});
