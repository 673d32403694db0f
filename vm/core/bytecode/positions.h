/* positions.h: places in source text, and the kinds of those where a debugger can stop. */
#pragma once
#include <stdint.h>

/* Zero-based; columns count UTF-16 units. */
typedef struct LineColumn {
    uint32_t line, column;
} LineColumn;

/* A call is at a Call or CallForward, a construct at a Construct, a return at a Return, and a
 * debugger statement at a Debugger. A statement is at any instruction. */
typedef enum BreakKind {
    BREAK_STATEMENT,
    BREAK_CALL,
    BREAK_CONSTRUCT,
    BREAK_RETURN,
    BREAK_DEBUGGER,
} BreakKind;
