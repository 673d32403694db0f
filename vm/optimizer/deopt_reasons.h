/* deopt_reasons.h: why optimized code hands a frame back to the interpreter. */
#pragma once

#define DEOPT_REASONS(X)                                                      \
    X(NONE, "none")                                                           \
    X(INTERRUPT, "interrupted")                                               \
    X(SUSPEND, "suspended")                                                   \
    X(FORCED, "forced")                                                       \
    /* Those above leave the code in use, and so does an armed breakpoint. */ \
    X(BREAKPOINT, "reached a breakpoint")                                     \
    X(UNREACHED, "reached code that had never run")                           \
    X(ASSUMPTION, "a prototype, global or closure changed")                   \
    X(DEBUGGER, "changed by the debugger")                                    \
    X(EVICTED, "the code region was full")                                    \
    X(NOT_INTEGER, "not a small integer")                                     \
    X(NOT_OBJECT, "receiver is not an object")                                \
    X(NEEDS_FRAME, "an inlined function needs its own frame")                 \
    X(NOT_NUMBER, "not a number")                                             \
    X(WRONG_TYPE, "wrong type")                                               \
    X(WRONG_SHAPE, "wrong shape")                                             \
    X(WRONG_KEY, "wrong property key")                                        \
    X(WRONG_TARGET, "wrong call target")                                      \
    X(OVERFLOW, "result is not a 32-bit integer")                             \
    X(OUT_OF_BOUNDS, "index out of bounds")                                   \
    X(HOLE, "missing element or uninitialized variable")                      \
    X(CANNOT_GROW, "elements cannot grow")

typedef enum DeoptReason {
#define X(NAME, text) DEOPT_##NAME,
    DEOPT_REASONS(X)
#undef X
} DeoptReason;
