/* elements_splice.h: opens and closes gaps in dense elements, in time that goes with the shorter
 * side of the gap, so that shift and unshift take constant time on average. */
#pragma once
#include "vm/core/objects/object.h"

/* Replaces `removed` elements at `start` with `added` others, and updates the length. The array is
 * fast, has storage for its whole length, and does not hold `items`. */
bool elements_splice(Vm *vm, Array *array, uint32_t start, uint32_t removed, const Value *items,
                     uint32_t added);
