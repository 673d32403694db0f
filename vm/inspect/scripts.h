/* scripts.h: scripts, their functions, and places in them, for tools outside the engine. */
#pragma once
#include "vm/core/bytecode/positions.h"
#include "vm/inspect/values.h"

typedef struct SourcePlace {
    Script *script; /* NULL for none */
    uint32_t position;
} SourcePlace;

typedef struct ScriptFacts {
    String *source;
    uint32_t length;
    String *host_url;                  /* may be empty */
    String *source_map_url, *debug_id; /* from comments; may be empty */
    bool has_source_url, is_module;
    FunctionInfo *top_level; /* NULL if it did not compile */
} ScriptFacts;

ScriptFacts inspect_script(Vm *vm, const Script *script);
uint32_t inspect_script_id(const Script *script);

/* What people call it: its sourceURL comment if it has one. May be empty. */
String *inspect_script_url(const Script *script);

/* A hash of its text that is good for the life of the VM. */
uint32_t inspect_script_hash(Vm *vm, const Script *script);

LineColumn inspect_locate(Vm *vm, SourcePlace place);

/* Clamped to the end of the line, or of the script. */
uint32_t inspect_position(Vm *vm, Script *script, LineColumn where);

typedef struct FunctionFacts {
    String *name;        /* that all of its closures have */
    SourcePlace place;   /* of its parameters; no script for a builtin */
    uint32_t start, end; /* of its text */
    bool is_arrow, is_top_level;
} FunctionFacts;

FunctionFacts inspect_function(const FunctionInfo *info);

/* What a call of the value runs, if that has source text; else NULL. */
FunctionInfo *inspect_function_behind(Value value);

/* Of any callable value. */
String *inspect_function_name(Vm *vm, Value function);

/* Of an INSPECT_LOCATION. */
SourcePlace inspect_location(const Vm *vm, Value location);

/* Stack traces. One is a value that only these functions understand; the hole has no frames. */

/* At most `limit` of the innermost frames, those of builtins included. */
Value inspect_capture_trace(Vm *vm, uint32_t limit);

/* The hole for a value that is no error. */
Value inspect_error_trace(Value error);

/* Where an error was made, or what a syntax error is about. */
SourcePlace inspect_error_place(Value error);

typedef struct TracedCall {
    Value function;
    SourcePlace place;
} TracedCall;

/* The next frame, from `*index` on, that is a script's and was on the stack. False at the end. */
bool inspect_next_call(Value trace, uint32_t *index, TracedCall *out);
