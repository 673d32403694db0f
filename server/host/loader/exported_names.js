// What an import of a CommonJS file sees, given its module.exports.
return (exports, honoursMark) => {
  const names = { __proto__: null };
  const isFunction = typeof exports === 'function';
  const isRecord = typeof exports === 'object' && exports !== null && !$Array_isArray(exports) && !$ArrayBuffer_isView(exports);
  const keys = isFunction || isRecord ? $Object_getOwnPropertyNames(exports) : [];
  for (let i = 0; i < keys.length; i++) {
    const property = $Object_getOwnPropertyDescriptor(exports, keys[i]);
    // A getter that is not enumerable is often a deprecation, or loads something optional.
    if (!property?.enumerable && (isFunction || property?.get)) continue;
    try {
      names[keys[i]] = exports[keys[i]];
    } catch {
      // One getter that fails must not cost the importer the other names.
      names[keys[i]] = undefined;
    }
  }
  if (!(honoursMark && exports?.__esModule && 'default' in names)) names.default = exports;
  names['module.exports'] = exports;
  return names;
};
