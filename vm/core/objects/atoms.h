/* atoms.h: the names and symbols that C code mentions, made once for each VM.
 * ATOM(vm, length) is the String "length"; KEY(vm, length) is the same as a Key;
 * SYMBOL(vm, iterator) is the Key Symbol.iterator. Keep each list sorted, one name a line. */
#pragma once

/* clang-format off */
#define ATOM_NAMES(X) \
    X(add) \
    X(apply) \
    X(arguments) \
    X(async) \
    X(await) \
    X(bigint) \
    X(boolean) \
    X(call) \
    X(callee) \
    X(caller) \
    X(cause) \
    X(configurable) \
    X(construct) \
    X(constructor) \
    X(default) \
    X(defineProperty) \
    X(deleteProperty) \
    X(done) \
    X(enumerable) \
    X(Error) \
    X(error) \
    X(errors) \
    X(eval) \
    X(exec) \
    X(flags) \
    X(fulfilled) \
    X(function) \
    X(get) \
    X(getOwnPropertyDescriptor) \
    X(getPrototypeOf) \
    X(groups) \
    X(has) \
    X(index) \
    X(input) \
    X(isExtensible) \
    X(join) \
    X(keys) \
    X(lastIndex) \
    X(length) \
    X(maxByteLength) \
    X(message) \
    X(name) \
    X(next) \
    X(null) \
    X(number) \
    X(object) \
    X(Object) \
    X(ownKeys) \
    X(prepareStackTrace) \
    X(preventExtensions) \
    X(promise) \
    X(prototype) \
    X(raw) \
    X(reason) \
    X(reject) \
    X(rejected) \
    X(resolve) \
    X(return) \
    X(set) \
    X(setPrototypeOf) \
    X(size) \
    X(source) \
    X(stack) \
    X(stackTraceLimit) \
    X(status) \
    X(string) \
    X(suppressed) \
    X(symbol) \
    X(then) \
    X(this) \
    X(throw) \
    X(toISOString) \
    X(toJSON) \
    X(toLocaleString) \
    X(toString) \
    X(undefined) \
    X(value) \
    X(valueOf) \
    X(values) \
    X(writable)

/* Atoms whose text is no usable C name. */
#define ATOM_TEXTS(X) \
    X(bound_space, "bound ") \
    X(colon_space, ": ") \
    X(empty, "") \
    X(false_text, "false") \
    X(object_Arguments, "[object Arguments]") \
    X(object_Array, "[object Array]") \
    X(object_Boolean, "[object Boolean]") \
    X(object_Date, "[object Date]") \
    X(object_Error, "[object Error]") \
    X(object_Function, "[object Function]") \
    X(object_Null, "[object Null]") \
    X(object_Number, "[object Number]") \
    X(object_Object, "[object Object]") \
    X(object_RegExp, "[object RegExp]") \
    X(object_String, "[object String]") \
    X(object_Undefined, "[object Undefined]") \
    X(proto, "__proto__") \
    X(true_text, "true")

#define WELL_KNOWN_SYMBOLS(X) \
    X(asyncDispose) \
    X(asyncIterator) \
    X(dispose) \
    X(hasInstance) \
    X(isConcatSpreadable) \
    X(iterator) \
    X(match) \
    X(matchAll) \
    X(replace) \
    X(search) \
    X(species) \
    X(split) \
    X(toPrimitive) \
    X(toStringTag) \
    X(unscopables)
/* clang-format on */

typedef enum AtomId {
#define X(name, ...) ATOM_ID_##name,
    ATOM_NAMES(X) ATOM_TEXTS(X)
#undef X
        ATOM_COUNT
} AtomId;

typedef enum SymbolId {
#define X(name) SYMBOL_ID_##name,
    WELL_KNOWN_SYMBOLS(X)
#undef X
        SYMBOL_COUNT
} SymbolId;

#define ATOM(vm, name) ((vm)->atoms[ATOM_ID_##name])
#define KEY(vm, name) VALUE((vm)->atoms[ATOM_ID_##name])
#define SYMBOL(vm, name) VALUE((vm)->symbols[SYMBOL_ID_##name])
