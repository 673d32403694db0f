/* date.h: Date objects. */
#pragma once
#include "vm/core/objects/object.h"

typedef struct Date {
    Object object;
    double time; /* a clipped time value */
} Date;

Date *date_new(Vm *vm, double time, Object *prototype);
