/* synthetic.h: objects that exist only to show the engine's internals to a client, such as the
 * entries of a Map or the scopes of a closure. Each has no prototype, and under vm->synthetic_key a
 * mark that says how to present it. */
#pragma once
#include "vm/core/objects/object.h"
#include "vm/inspect/values.h"

/* The mark. To the collector it is a ValueArray.
 *                      subject                              detail
 *   INSPECT_LOCATION   a script                             a position
 *   INSPECT_ENTRIES    a collection or its iterator         the count
 *   INSPECT_ENTRY      a value                              its key or the hole
 *   INSPECT_SCOPES     a function                           the count
 *   INSPECT_SCOPE      a context, a global object, or a realm for its top-level let and const */
typedef struct Synthetic {
    Cell cell;
    HeapValue subject, detail;
    HeapValue tag; /* a smi */
} Synthetic;

static inline InspectKind synthetic_kind(const Synthetic *synthetic)
{
    return (InspectKind)value_smi(synthetic->tag);
}

Value synthetic_new(Vm *vm, InspectKind kind, Value subject, Value detail);

/* NULL for any other value. */
const Synthetic *synthetic_of(const Vm *vm, Value value);

/* [[Entries]] and [[Scopes]]. */
Value synthetic_entries(Vm *vm, Value collection_or_iterator);
Value synthetic_scopes(Vm *vm, Function *closure);
