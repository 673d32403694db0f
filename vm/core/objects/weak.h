/* weak.h: the cells of WeakRef and FinalizationRegistry.
 * A weak target is never younger than the cell that refers to it, so neither needs a barrier. */
#pragma once
#include "vm/core/objects/collection.h"

typedef struct WeakRef {
    Object object;
    Value target; /* undefined once it has died */
    uint64_t kept_in_turn;
} WeakRef;

typedef struct Registry {
    Object object;
    HeapValue callback;
    HEAP_REF(Collection) registrations; /* a set of those in force */
    HEAP_REF(Collection) groups;        /* a weak map from each token to the set made with it */
} Registry;

typedef struct Registration {
    Cell cell;
    HEAP_REF(Registry) registry;
    HEAP_REF(Collection) group; /* NULL if it has no token */
    HeapValue held;
    Value target; /* the hole once it has died */
} Registration;

/* Throws a TypeError unless the value is an object or an unregistered symbol. */
bool require_weak_target(Vm *vm, Value value);

/* Calls back for one of vm->jobs.finalizable, unless it has been unregistered since. */
bool registration_finalize(Vm *vm, Cell *registration);
