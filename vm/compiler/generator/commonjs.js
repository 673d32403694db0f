// What the code from commonjs.c calls. Each method is compiled alone, as in vm/builtins/array.js.
({
  markModule(exports) {
    $Object_defineProperty(exports, '__esModule', { __proto__: null, value: true });
  },

  // A key that the source lacks is a type, unless a cycle has yet to fill it in.
  forward(target, name, source, key) {
    const get = () => source[key], enumerable = key in $toObject(source);
    $Object_defineProperty(target, name, { __proto__: null, get, enumerable, configurable: true });
  },

  forwardAll(target, source, forward) {
    for (const key in source) {
      if (key !== 'default' && !$Object_hasOwn(target, key)) forward(target, key, source, key);
    }
  },

  withDefault(source) {
    return source?.__esModule ? source : { default: source };
  },

  asNamespace(source, forward, forwardAll) {
    if (source?.__esModule) return source;
    const namespace = {};
    forwardAll(namespace, source, forward);
    namespace.default = source;
    return namespace;
  },
});
