/* json.h: JSON text to values and back. */
#pragma once
#include "vm/core/objects/object.h"

/* What JSON.parse does with no reviver. Runs no script. */
Value json_to_value(Vm *vm, String *text);

/* JSON.parse with a callable reviver. */
Value json_revive(Vm *vm, String *text, Value reviver);

/* JSON.stringify: a string, or undefined for a value that JSON cannot hold. */
Value json_from_value(Vm *vm, Value value, Value replacer, Value space);

/* What JSON.rawJSON makes. */
typedef struct RawJson {
    Object object;
    HEAP_REF(String) text;
} RawJson;
