/* values.h: JavaScript values to and from plain JSON, for arguments and results sent by value. */
#pragma once
#include "protocol/json.h"
#include "vm/inspect/values.h"

Value values_from_json(Vm *vm, const cJSON *tree);

/* Like JSON.stringify without toJSON: getters and traps run. Returns NULL, or why it failed; then
 * an exception may be pending too. */
const char *values_write_json(Vm *vm, Buffer *out, const char *key, Value value);
