// Runs in the target, where it has no side effect of its own. Returns a value in a form that JSON can
// hold: what JSON lacks becomes { $js: KIND, value }. Throws for a value that contains itself.
(root, readsPatterns) => {
  
  const tagged = ($js, value) => ({ $js, value });

  function copyProperties(object, holder) {
    const copied = { __proto__: null };
    for (const key of Object.keys(object)) copied[key] = copy(object[key], holder);
    return copied;
  }

  function copyItems(items, holder) {
    const copied = [];
    for (const item of items) copied.push(copy(item, holder));
    return copied;
  }

  function copyError(error, holder) {
    const fields = copyProperties(error, holder);
    fields.name = `${error.name}`;
    fields.message = `${error.message}`;
    if ("cause" in error) fields.cause = copy(error.cause, holder);
    return tagged("Error", fields);
  }

  function copyObject(object, holder) {
    if (Array.isArray(object)) return copyItems(object, holder);
    if (object instanceof Map) return tagged("Map", copyItems(object, holder));
    if (object instanceof Set) return tagged("Set", copyItems(object, holder));
    if (object instanceof Error) return copyError(object, holder);
    if (object instanceof Date) return tagged("Date", isNaN(object.getTime()) ? null : object.toISOString());
    if (object instanceof RegExp && readsPatterns) return tagged("RegExp", [object.source, object.flags]);
    if (ArrayBuffer.isView(object) && "length" in object) {
      const items = [];
      for (let i = 0; i < object.length; i++) items.push(copy(object[i]));
      let kind = object;
      while (Object.getPrototypeOf(kind) !== Object.getPrototypeOf(Int8Array.prototype)) kind = Object.getPrototypeOf(kind);
      return tagged(kind.constructor.name, items);
    }
    for (const Opaque of [RegExp, Promise, WeakMap, WeakSet, WeakRef, ArrayBuffer, DataView])
      if (object instanceof Opaque) return tagged("text", Opaque.name);
    const properties = copyProperties(object, holder);
    return "$js" in properties ? tagged("Object", properties) : properties;
  }

  function copy(value, holder) {
    const type = typeof value;
    if (value === null || type === "string" || type === "boolean") return value;
    if (type === "number" && Object.is(value, -0)) return tagged(type, "-0");
    if (type === "number" && isFinite(value)) return value;
    if (type === "number" || type === "bigint" || type === "undefined") return tagged(type, `${value}`);
    if (type === "symbol") return tagged("text", value.toString());
    if (type === "function") return tagged("text", `[function ${value.name}]`);
    for (let outer = holder; outer; outer = outer.holder)
      if (outer.value === value) throw new TypeError("The value contains itself, so it cannot be copied");
    return copyObject(value, { value, holder });
  }

  return copy(root);
}
