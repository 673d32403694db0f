/* callback_methods.h: the methods of arrays and typed arrays that loop over a callback.
 * They are embedded JavaScript, so that the optimizer can inline them and their callbacks.
 * OPEN(name) is source text that declares `array` and `length` and checks `callback`;
 * PRESENT is a condition that holds when index `i` is to be visited. */
#pragma once
#include "vm/core/runtime/builtin.h"

/* clang-format off */
#define CHECK_CALLBACK "if (typeof callback !== 'function') $throwNotCallable(callback);"
#define ASCENDING "for (let i = 0; i < length; i++)"
#define DESCENDING "for (let i = length - 1; i >= 0; i--)"
#define VISIT(item) "$call(callback, receiver, " item ", i, array)"

#define LOOP_METHOD(name, OPEN, body) \
    SCRIPTED(name, name "(callback, receiver) {" OPEN(name) body "}", 1)

#define FIND_METHOD(name, OPEN, LOOP, found, missing)                              \
    LOOP_METHOD(name, OPEN,                                                        \
                LOOP "{"                                                           \
                "  const item = array[i];"                                         \
                "  if (" VISIT("item") ") return " found ";"                       \
                "}"                                                                \
                "return " missing ";")

#define REDUCE_METHOD(name, OPEN, PRESENT, first, in_range, step)                  \
    SCRIPTED(name,                                                                 \
             name "(callback, total) {" OPEN(name)                                 \
             "  let i = " first ";"                                                \
             "  if (arguments.length < 2) {"                                       \
             "    while (" in_range " && !(" PRESENT ")) " step ";"                \
             "    if (!(" in_range ")) $throwEmptyReduce();"                       \
             "    total = array[" step "];"                                        \
             "  }"                                                                 \
             "  for (; " in_range "; " step ")"                                    \
             "    if (" PRESENT ") total = callback(total, array[i], i, array);"   \
             "  return total;"                                                     \
             "}", 1)

/* All but map and filter, whose results differ between the two. */
#define CALLBACK_METHODS(OPEN, PRESENT)                                                        \
    LOOP_METHOD("forEach", OPEN, ASCENDING "if (" PRESENT ")" VISIT("array[i]") ";"),          \
    LOOP_METHOD("every", OPEN,                                                                 \
                ASCENDING "if (" PRESENT " && !" VISIT("array[i]") ") return false;"           \
                "return true;"),                                                               \
    LOOP_METHOD("some", OPEN,                                                                  \
                ASCENDING "if (" PRESENT " && " VISIT("array[i]") ") return true;"             \
                "return false;"),                                                              \
    FIND_METHOD("find", OPEN, ASCENDING, "item", "void 0"),                                    \
    FIND_METHOD("findIndex", OPEN, ASCENDING, "i", "-1"),                                      \
    FIND_METHOD("findLast", OPEN, DESCENDING, "item", "void 0"),                               \
    FIND_METHOD("findLastIndex", OPEN, DESCENDING, "i", "-1"),                                 \
    REDUCE_METHOD("reduce", OPEN, PRESENT, "0", "i < length", "i++"),                          \
    REDUCE_METHOD("reduceRight", OPEN, PRESENT, "length - 1", "i >= 0", "i--")
/* clang-format on */
