/* errors.h: making and throwing the standard errors, with their stack traces. */
#pragma once
#include "vm/objects/object.h"

typedef enum ErrorKind {
    ERROR_PLAIN,
    ERROR_EVAL,
    ERROR_RANGE,
    ERROR_REFERENCE,
    ERROR_SYNTAX,
    ERROR_TYPE,
    ERROR_URI,
    ERROR_AGGREGATE,
    ERROR_SUPPRESSED,
} ErrorKind;

/* An error of the current realm, with the stack as it is now. `message` may be NULL. */
Object *error_new(Vm *vm, ErrorKind kind, String *message);

/* Returns VALUE_EXCEPTION. The format has %s (UTF-8), %d, %u, %% and, running no script:
 *   %S  a String *      %K  a Key      %V  any Value, described briefly */
Value throw_error(Vm *vm, ErrorKind kind, const char *format, ...);

#define throw_type_error(vm, ...) throw_error(vm, ERROR_TYPE, __VA_ARGS__)
#define throw_range_error(vm, ...) throw_error(vm, ERROR_RANGE, __VA_ARGS__)
#define throw_reference_error(vm, ...) throw_error(vm, ERROR_REFERENCE, __VA_ARGS__)
#define throw_syntax_error(vm, ...) throw_error(vm, ERROR_SYNTAX, __VA_ARGS__)

/* A SyntaxError that also records where in the script's source it is. */
Value throw_syntax_error_at(Vm *vm, Script *script, uint32_t start, uint32_t end, String *message);

/* "user.save is not a function": names the expression that the innermost JavaScript frame is
 * evaluating if it has one, else describes the value. `what` is "a function", "iterable", ... */
Value throw_is_not(Vm *vm, Value value, const char *what);
