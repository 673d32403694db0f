// Runs in the target: installs the function that logpoints call. It sends [number, text, ...values].
((name, isLaunched) => {
  const { stringify, parse } = JSON;
  const write = console.log;
  const send = isLaunched ? (text) => write(name + text) : globalThis[name];

  function plain(key, value) {
    if (value instanceof Map) return { $js: "Map", value: [...value] };
    if (value instanceof Set) return { $js: "Set", value: [...value] };
    const isText = typeof value === "bigint" || value instanceof Error || value instanceof RegExp;
    return isText || (typeof value === "number" && !isFinite(value)) ? String(value) : value;
  }

  function encode(value) {
    try {
      return stringify(value, plain) ?? stringify(String(value));
    } catch {
      return stringify(String(value));
    }
  }

  function log(number, values) {
    const parts = values.map(encode);
    const text = parts.map((part) => (part[0] === '"' ? parse(part) : part)).join(" ");
    send(`[${[number, stringify(text), ...parts]}]`);
  }

  Object.defineProperty(globalThis, name, { value: log, enumerable: false, configurable: true });
})
