/* stacks.h: the text of an error's stack, in the user's terms. */
#pragma once
#include "clients/cli/core/target/state.h"

/* Appends each line that is a frame, with its original name and place. Leaves out the engine's. */
void stack_text_append(Debugger *debugger, Buffer *out, const char *stack);

/* The length of what comes before the frames: the error's name and message. */
size_t stack_text_head(const char *stack);
