/* pairs.h: one occurrence of an original name, beside the generated code that the map gives it. */
#pragma once
#include "clients/cli/core/sources/viewpoint.h"

typedef struct Pair {
    Slice root;             /* a generated variable's name, where it stands */
    Slice member;           /* what the build put after it; may be empty */
    const Binding *binding; /* NULL if the generated text does not declare the root */
    Slice mapped_name;      /* what the map says that the root was called; may be empty */
    bool shares_chain;      /* the same properties or calls follow on both sides, at least one */
    Slice dropped; /* a property that follows the original name, but not the generated one */
} Pair;

/* False unless the generated code is a variable and goes on as the original does, give or take
 * its first property. `occurrence` is in the view's original, and the mapping starts exactly there.
 */
bool pair_read(const Viewpoint *view, Slice occurrence, const Mapping *mapping, Pair *pair);
