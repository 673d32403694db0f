/* array_iterator.h: the iterators of arrays, array-likes and typed arrays. */
#pragma once
#include "vm/core/objects/object.h"

typedef enum ArrayIteration { ITERATE_KEYS, ITERATE_VALUES, ITERATE_ENTRIES } ArrayIteration;

typedef struct ArrayIterator {
    Object object;
    HEAP_REF(Object) source; /* NULL once finished */
    ArrayIteration iteration;
    uint64_t index;
} ArrayIterator;

ArrayIterator *array_iterator_new(Vm *vm, Object *source, ArrayIteration iteration);
