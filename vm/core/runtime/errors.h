/* errors.h: making and throwing the standard errors, with their stack traces. */
#pragma once
#include "vm/core/objects/object.h"
#include "vm/core/runtime/intrinsics.h"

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

IntrinsicId error_constructor_id(ErrorKind kind);

/* An error of the current realm, with the stack as it is now. `message` may be NULL. */
Object *error_new(Vm *vm, ErrorKind kind, String *message);

/* Returns VALUE_EXCEPTION. The format has %s (UTF-8), %d, %u, %% and, running no script:
 *   %S  a String *      %K  a Key      %V  any Value, described briefly */
Value throw_error(Vm *vm, ErrorKind kind, const char *format, ...);

#define throw_type_error(vm, ...) throw_error(vm, ERROR_TYPE, __VA_ARGS__)
#define throw_range_error(vm, ...) throw_error(vm, ERROR_RANGE, __VA_ARGS__)
#define throw_reference_error(vm, ...) throw_error(vm, ERROR_REFERENCE, __VA_ARGS__)
#define throw_syntax_error(vm, ...) throw_error(vm, ERROR_SYNTAX, __VA_ARGS__)

/* For a function that fails with false: return raised(throw_type_error(...)). */
static inline bool raised(Value exception)
{
    return false;
}

/* A SyntaxError that also records where in the script's source it is. */
Value throw_syntax_error_at(Vm *vm, Script *script, uint32_t start, uint32_t end, String *message);

/* "user.save is not a function": names the expression that the innermost JavaScript frame is
 * evaluating if it has one, else describes the value. `what` is "a function", "iterable", ... */
Value throw_is_not(Vm *vm, Value value, const char *what);

/* Makes a string of UTF-8, and frees the buffer. */
String *string_from_buffer(Vm *vm, Buffer *buffer);

/* These two are defined in vm/inspect, with all other descriptions. The first is what %V writes. */
void describe_value(Vm *vm, Value value, Buffer *out);

/* The name of the object's constructor, else its tag, else "Object". Runs no script. */
String *object_class_name(Vm *vm, Object *object);

enum { ERROR_STACK_ASSIGNED = OBJECT_FIRST_KIND_FLAG };

/* KIND_ERROR. The trace is captured at creation and becomes text when `stack` is first read.
 * As in V8, `stack` is an own property, whose accessors all the errors of a realm share. */
typedef struct ErrorObject {
    Object object;
    HEAP_REF(ValueArray) trace; /* see stack_trace.h; NULL if traces were switched off */
    HeapValue stack;            /* the hole until first read or assigned */
    HEAP_REF(Script) script;    /* for an error in source text, else NULL */
    uint32_t start, end;        /* the positions of that error in `script` */
} ErrorObject;

/* An error with no message and no trace. */
ErrorObject *error_new_bare(Vm *vm, Object *prototype);

/* Replaces the error's trace, leaving out frames as stack_trace_capture does. */
void error_capture(Vm *vm, ErrorObject *error, uint32_t skipped);

/* Error.captureStackTrace: gives any object a `stack`, as if it were an error made now. */
bool error_capture_on(Vm *vm, Object *object, uint32_t skipped);

/* What the `stack` getter gives. With `may_run_script` false it is a string, or undefined if there
 * is no trace or the program has hidden it. */
Value error_stack(Vm *vm, ErrorObject *error, bool may_run_script);

/* Whether the descriptor has the `stack` accessors that an error is born with. */
bool descriptor_is_error_stack(const Descriptor *descriptor);

/* Its name and message, as error_to_string gives them or as far as they are plain strings. */
String *error_headline(Vm *vm, Object *error, bool may_run_script);

/* Error.prototype.toString */
String *error_to_string(Vm *vm, Object *error);

Object *aggregate_error_new(Vm *vm, Array *errors, String *message);
Object *suppressed_error_new(Vm *vm, Value error, Value suppressed, String *message);
void suppressed_error_fill(Vm *vm, Object *object, Value error, Value suppressed);
