/* names.h: what an original name has become in the generated code.
 *
 * The original text says which declaration the name means. The map pairs that declaration and its
 * uses with generated code, which names a generated variable. The generated text says whether that
 * variable can be reached from here. Where a link is missing the name has no meaning: the same
 * spelling in the generated code is never taken on trust. */
#pragma once
#include "clients/cli/core/sources/viewpoint.h"

typedef enum MeaningKind {
    MEANS_NOTHING,  /* the build dropped it, or the map does not say where it went */
    MEANS_CODE,     /* `root`, then `member` */
    MEANS_HIDDEN,   /* likewise, but here an inner variable has taken the root's name */
    MEANS_CONSTANT, /* the build put its value wherever it was used: `root` is the literal */
    MEANS_GLOBAL,   /* the original does not declare it, but a generated variable has its name */
} MeaningKind;

typedef struct Meaning {
    MeaningKind kind;
    Slice root;
    Slice member;           /* what a module's variable became, as `.name` in `exports.name` */
    const Binding *binding; /* the root's, in the generated text; NULL if that has none */
} Meaning;

Meaning original_meaning(const Viewpoint *view, Slice name);

/* Of `object.member`, where the build has dissolved the object: an `import * as object`, or one
 * whose properties became variables. */
Meaning original_member_meaning(const Viewpoint *view, Slice object, Slice member);

/* The name that the map gives a generated variable; empty if it is not from the view's source. */
Slice name_of_generated(const Viewpoint *view, const Binding *generated);

/* That of a #name that the script declares; its own if the map does not lead to another. */
Slice private_original_name(Debugger *debugger, Script *script, const Binding *generated);
