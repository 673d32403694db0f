/* synthetic.h: objects that exist only to show the engine's internals to a client, such as the
 * entries of a Map or the scopes of a closure. Each has no prototype and a private mark that says
 * how to present it. Lists are filled when first looked into, so an unopened one costs little. */
#pragma once
#include "protocol/inspector.h"
#include "vm/core/objects/object.h"

/* With what each has as its subject and its detail. */
typedef enum SyntheticKind {
    SYNTHETIC_LOCATION, /* a script, a position */
    SYNTHETIC_ENTRIES,  /* a collection or its iterator, the count */
    SYNTHETIC_ENTRY,    /* a value, its key or the hole */
    SYNTHETIC_SCOPES,   /* a function, the count */
    SYNTHETIC_SCOPE,    /* a context, a realm for its top-level let and const, or a global object */
} SyntheticKind;

/* The mark. To the collector it is a ValueArray. */
typedef struct Synthetic {
    Cell cell;
    HeapValue subject, detail;
    HeapValue tag; /* a smi */
} Synthetic;

static inline SyntheticKind synthetic_kind(const Synthetic *synthetic)
{
    return (SyntheticKind)value_smi(synthetic->tag);
}

Value synthetic_new(Inspector *inspector, SyntheticKind kind, Value subject, Value detail);

/* NULL for any other value. */
const Synthetic *synthetic_of(Inspector *inspector, Value value);

/* The object that has the properties to show for `value`, which are made now if need be. */
Value synthetic_open(Inspector *inspector, Value value);

/* Whether it is a list of entries that holds only the first of them. */
bool synthetic_is_truncated(Inspector *inspector, Value value);

/* What Runtime.getProperties lists as [[Entries]] and [[Scopes]]. */
Value synthetic_entries(Inspector *inspector, Object *collection_or_iterator);
Value synthetic_scopes(Inspector *inspector, Function *closure);
