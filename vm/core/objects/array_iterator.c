#include "vm/core/objects/array_iterator.h"

#include "vm/core/runtime/realm.h"

const CellClass array_iterator_class = { .name = "Array Iterator",
                                         CELL_FIELDS(ArrayIterator, source, source) };

ArrayIterator *array_iterator_new(Vm *vm, Object *source, ArrayIteration iteration)
{
    ArrayIterator *iterator =
        OBJECT_NEW(vm, ArrayIterator, KIND_ARRAY_ITERATOR, INTRINSIC(vm, ARRAY_ITERATOR_PROTOTYPE));
    HEAP_SET(vm, iterator, source, source);
    iterator->iteration = iteration;
    return iterator;
}
