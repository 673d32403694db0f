/* outline.h: finds break locations by source position. It compiles only the functions that could
 * hold the answer, and indexes each one that it enters, so a search is logarithmic in each.
 *
 * A call that has its statement's position, as in `run(job)`, is placed at its parenthesis, so
 * that a column can choose between the two. */
#pragma once
#include "vm/debug/debugger.h"
#include "vm/debug/stops.h"

/* Indexes a compiled function and the compiled ones within it, if they are long, so that the
 * first search costs no more than later ones. `info` may be NULL. */
void debug_index_if_long(Debugger *debugger, FunctionInfo *info);

/* Appends the locations of the site's function that share its position: the compiler emits some
 * source text, such as a loop's test, more than once. */
void debug_list_copies(Debugger *debugger, SourceSite site, SourceSites *out);
