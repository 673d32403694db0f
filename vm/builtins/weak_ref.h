/* weak_ref.h: WeakRef and FinalizationRegistry. */
#pragma once
#include "vm/core/objects/object.h"

typedef struct WeakRef {
    Object object;
    Value target; /* undefined once it has died */
    uint64_t kept_in_turn;
} WeakRef;

/* Throws a TypeError unless the value is an object or an unregistered symbol. */
bool require_weak_target(Vm *vm, Value value);

/* Calls back for one of vm->jobs.finalizable, unless it has been unregistered since. */
bool registration_finalize(Vm *vm, Cell *registration);
