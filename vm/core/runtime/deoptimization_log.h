/* deoptimization_log.h: why a function has left its optimized code. */
#pragma once
#include "vm/core/runtime/feedback.h"

/* The position is that of an instruction of the function itself, or of one inlined in it. */
typedef struct Deoptimization {
    const char *reason;
    uint32_t script_id, position;
    bool is_blameless; /* a debugger or the engine caused it, and not the program */
} Deoptimization;

/* Oldest first; returns how many. */
static inline uint32_t deoptimization_log(const FunctionInfo *info, const Deoptimization **records)
{
    const Bytes *log = info->feedback ? info->feedback->deoptimizations : NULL;
    *records = log ? (const Deoptimization *)log->data : NULL;
    return log ? log->cell.size / sizeof(Deoptimization) : 0;
}
