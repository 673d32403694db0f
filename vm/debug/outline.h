/* outline.h: finds break locations by source position. It compiles only the functions that could
 * hold the answer, and indexes each one that it enters, so a search is logarithmic in each.
 *
 * A call that has its statement's position, as in `run(job)`, is placed at its parenthesis, so
 * that a column can choose between the two. */
#pragma once
#include "vm/debug/debugger.h"

typedef struct SourceSite {
    FunctionInfo *info; /* NULL for none */
    uint32_t position;
    uint32_t location;
} SourceSite;

typedef VEC(SourceSite) SourceSites;

/* Indexes a compiled function and the compiled ones within it, if they are long, so that the
 * first search costs no more than later ones. `info` may be NULL. */
void debug_index_if_long(Debugger *debugger, FunctionInfo *info);

/* The one at `position`, or else the first after it; but a statement comes before its calls. The
 * search never leaves the function that it begins in, and from a closing brace enters none. */
SourceSite debug_nearest_site(Debugger *debugger, Script *script, uint32_t position);

/* The first that a call of the function reaches. */
SourceSite debug_entry_site(Debugger *debugger, FunctionInfo *info);

/* Appends the locations of the site's function that share its position: the compiler emits some
 * source text, such as a loop's test, more than once. */
void debug_list_copies(Debugger *debugger, SourceSite site, SourceSites *out);

/* Those from `start` up to `end`, in order, one for each position. With `one_function`, only
 * those of the innermost function at `start`. */
SourceSites debug_list_sites(Debugger *debugger, Script *script, uint32_t start, uint32_t end,
                             bool one_function);
