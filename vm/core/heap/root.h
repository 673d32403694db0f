/* root.h: keeps one value alive from C memory. */
#pragma once
#include "vm/core/objects/value.h"

/* `value` may be assigned freely while the root is held. */
typedef struct Root {
    Value value;
    struct Root *previous, *next;
} Root;

void root_hold(Vm *vm, Root *root, Value value);
void root_release(Root *root); /* harmless on a zeroed or released root */
