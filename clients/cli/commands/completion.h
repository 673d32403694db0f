/* completion.h: the ways to finish the last word of a line. Nothing here has a side effect. */
#pragma once
#include "clients/cli/commands/session.h"

/* Fills `matches`, sorted and unique, and returns the word in `line` that each would replace.
 * A match that needs no more typing ends in a space. */
const char *completion_find(Session *session, const char *line, TextList *matches);
