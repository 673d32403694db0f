/* slow_sites.h: the places that keep a program from its best speed. Only functions that have run
 * often enough to be compiled are looked at, and nothing is counted for this while they run. */
#pragma once
#include "vm/inspect/scripts.h"

typedef struct SlowSite {
    SourcePlace place;
    String *function_name;
    bool is_deoptimization; /* or else the site is megamorphic */
    const char *cause;      /* the reason, or the kind of site */
    /* How often it happened; or the function's calls, up to when it was optimized. */
    uint32_t count;
    bool is_optimized, is_given_up; /* the function has been optimized; it never will be again */
    String *property;               /* NULL unless the site names one */
    Buffer targets; /* shapes or functions that it has seen, each ending with a NUL */
} SlowSite;

enum { SLOW_SITES_MAX = 100 }; /* of each of the two sorts */

/* Deoptimizations come first. Each sort is ranked, worst first. The visitor must not run scripts.
 */
typedef void SlowSiteVisitor(void *data, const SlowSite *site);
void debug_visit_slow_sites(Vm *vm, SlowSiteVisitor *visit, void *data);

/* Appends its function, place and cause. The place follows the host's source maps. */
void debug_describe_slow_site(Vm *vm, const SlowSite *site, Buffer *out);

/* Meanwhile compiled functions are not collected, so that a report at the end has them all. */
void debug_keep_slow_sites(Vm *vm, bool keeps);
