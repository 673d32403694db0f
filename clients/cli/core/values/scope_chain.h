/* scope_chain.h: finding a variable among the scopes that the target reports for a frame. */
#pragma once
#include "clients/cli/core/sources/names.h"

typedef struct Slot {
    int scope_number;
    cJSON *value; /* the caller's; NULL if the target gives none */
} Slot;

static inline bool scope_is(const cJSON *scope, const char *type)
{
    return text_equals(json_get_text(scope, "type"), type);
}

/* The innermost variable of this name. False if there is none but perhaps a global. */
bool scope_chain_find(Debugger *debugger, const Frame *frame, const char *name, Slot *slot);

/* One variable of the generated text, even if an inner one has its name. Fails if the target has
 * not kept it, or if its scopes leave any doubt which it is. */
bool scope_chain_find_hidden(const Viewpoint *view, const Frame *frame, const Binding *binding,
                             Slot *slot);
