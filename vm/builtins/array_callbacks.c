/* array_callbacks.c: Array's methods that loop over a callback. */
#include "vm/builtins/array.h"
#include "vm/builtins/callback_methods.h"

/* clang-format off */
#define OPEN_ARRAY(name)                                                                 \
    "if (this === void 0 || this === null) $throwNoReceiver('" name "');"                \
    "const array = $toObject(this), size = array.length;"                                \
    "const length = typeof size === 'number' && size >= 0 && (size | 0) === size"        \
    "  ? size | 0 : $toLength(size);"                                                    \
    CHECK_CALLBACK

const Builtin array_callback_methods[] = {
    CALLBACK_METHODS(OPEN_ARRAY, "i in array"),
    LOOP_METHOD("map", OPEN_ARRAY,
                "const result = $speciesCreate(array, length);"
                ASCENDING "if (i in array) $define(result, i, " VISIT("array[i]") ");"
                "return result;"),
    LOOP_METHOD("filter", OPEN_ARRAY,
                "const result = $speciesCreate(array, 0);"
                "let count = 0;"
                ASCENDING "if (i in array) {"
                "  const item = array[i];"
                "  if (" VISIT("item") ") $define(result, count++, item);"
                "}"
                "return result;"),
    { 0 },
};
/* clang-format on */
