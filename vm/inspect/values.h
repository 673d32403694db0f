/* values.h: what a value is and how it reads, for tools outside the engine, which never look into a
 * cell themselves. Unless it says otherwise, a function here runs no script and cannot fail.
 *
 * Every text that describes a value comes from this folder, in one of three styles: brief.c for
 * error messages, description.c for a debugger's clients, and display/ for a terminal. */
#pragma once
#include "vm/base/buffer.h"
#include "vm/base/chars.h"
#include "vm/core/heap/root.h"

typedef enum InspectKind {
    INSPECT_UNDEFINED, /* or the hole */
    INSPECT_NULL,
    INSPECT_BOOLEAN,
    INSPECT_NUMBER,
    INSPECT_STRING,
    INSPECT_SYMBOL,
    INSPECT_BIGINT,
    INSPECT_OBJECT, /* of no kind below */
    INSPECT_FUNCTION,
    INSPECT_PROXY,
    INSPECT_ARRAY,
    INSPECT_ARGUMENTS,
    INSPECT_STRING_OBJECT,
    INSPECT_TYPED_ARRAY,
    INSPECT_DATA_VIEW,
    INSPECT_ARRAY_BUFFER,
    INSPECT_ERROR,
    INSPECT_REGEXP,
    INSPECT_DATE,
    INSPECT_PROMISE,
    INSPECT_MAP,
    INSPECT_SET,
    INSPECT_WEAK_MAP,
    INSPECT_WEAK_SET,
    INSPECT_ITERATOR, /* of a map or a set */
    INSPECT_GENERATOR,
    /* Objects that exist only to show the engine's internals: see members.h. */
    INSPECT_LOCATION,
    INSPECT_ENTRIES,
    INSPECT_ENTRY,
    INSPECT_SCOPES,
    INSPECT_SCOPE,
    INSPECT_KIND_COUNT,
} InspectKind;

InspectKind inspect_kind(const Vm *vm, Value value);

static inline bool inspect_kind_is_synthetic(InspectKind kind)
{
    return kind == INSPECT_LOCATION || kind == INSPECT_ENTRIES || kind == INSPECT_ENTRY ||
           kind == INSPECT_SCOPES || kind == INSPECT_SCOPE;
}

/* Of any kind, so a synthetic list too. */
bool inspect_is_array(Value value);

/* The length of a list, a view or a buffer, or the size of a map or a set; else -1. */
int64_t inspect_size(Vm *vm, Value value);

/* What the value holds itself, leaving aside what it refers to. */
size_t inspect_estimate_bytes(Value value);

/* What lies behind any proxies: the value itself if it is none, and the hole if one is revoked. */
Value inspect_proxy_target(Value value);

/* These follow V8's wording, which clients parse. */
typedef struct Description {
    String *class_name; /* NULL for a primitive */
    String *text;
} Description;

/* Digits are slow to find, so a BigInt with well over `digit_limit` is only named. 0 is no limit.
 */
Description inspect_describe(Vm *vm, Value value, uint32_t digit_limit);
bool inspect_is_past_digit_limit(Value value, uint32_t digit_limit);

/* "TypeError: message" */
String *inspect_error_head(Vm *vm, Value error);

/* "0", "name", "Symbol(tag)" or "#field" */
String *inspect_key_name(Vm *vm, Key key);

/* As error messages have it. */
void inspect_describe_briefly(Vm *vm, Value value, Buffer *out);

/* Strings. */

/* NULL for any other value. */
String *inspect_string(Value value);
Chars inspect_chars(Vm *vm, String *string);
Value inspect_intern(Vm *vm, const char *utf8);
Key inspect_key(Vm *vm, String *name);

/* A copy that the collector frees, and that any pointer to it on the C stack keeps. */
const char *inspect_copy_text(Vm *vm, const char *text);

/* Making values. Those that can fail throw, as the engine's own functions do. */

String *inspect_new_string(Vm *vm, Chars chars);
/* Undefined if the text is no integer. */
Value inspect_parse_bigint(Vm *vm, const char *digits, size_t length);
Value inspect_new_array(Vm *vm);
bool inspect_append(Vm *vm, Value array, Value item);
Value inspect_new_object(Vm *vm);
bool inspect_define(Vm *vm, Value object, String *name, Value value);

/* A row of holes that no script can see, for keeping many values with one Root. */
Value inspect_new_row(Vm *vm, uint32_t count);
const Value *inspect_row_values(Value row);
void inspect_row_set(Vm *vm, Value row, uint32_t index, Value value);

/* Failure. */

Value inspect_throw(Vm *vm, const char *message);
Value inspect_throw_type_error(Vm *vm, const char *message);

/* For recursion in C: whether the native stack has room to go on. */
bool inspect_has_stack(const Vm *vm);

typedef enum Failure { FAILURE_NONE, FAILURE_EXCEPTION, FAILURE_TERMINATION } Failure;
Failure inspect_failure(const Vm *vm);

/* Clears a failure, and returns what it threw. A termination is asked for again, so that it meets
 * the script that it was meant for. */
Value inspect_recover(Vm *vm);

typedef struct Quiet {
    Vm *vm;
    const struct DebugHooks *hooks;
} Quiet;

Quiet inspect_begin_quiet(Vm *vm);
void inspect_end_quiet(const Quiet *quiet);

/* Until the end of the block the debugger hears of nothing, so that inspection trips no watchpoint
 * and pauses on no error of its own. No script may run meanwhile. */
#define INSPECT_QUIETLY(vm) \
    __attribute__((cleanup(inspect_end_quiet), unused)) Quiet quiet_ = inspect_begin_quiet(vm)
