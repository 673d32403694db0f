/* typed_array.h: what the builtins of buffers and their views share.
 * Converting any argument may detach or resize a buffer, so bounds are checked again afterwards. */
#pragma once
#include "vm/builtins/array.h"
#include "vm/core/objects/array_buffer.h"

/* Calls an ALWAYS_INLINE function with a constant element size as its first argument, so that the
 * compiler makes a loop for each size. */
#define WITH_CONSTANT_SIZE(size, function, ...) \
    ((size) == 1   ? function(1, __VA_ARGS__)   \
     : (size) == 2 ? function(2, __VA_ARGS__)   \
     : (size) == 4 ? function(4, __VA_ARGS__)   \
                   : function(8, __VA_ARGS__))

/* Each throws a TypeError if the answer is no. */
bool buffer_check_attached(Vm *vm, const ArrayBuffer *buffer);
bool view_check_bounds(Vm *vm, TypedArray *view);

/* ValidateTypedArray. */
TypedArray *typed_array_validate(Vm *vm, Value value);

/* The receiver if it is a typed array, in bounds or not. */
TypedArray *this_typed_array(Vm *vm, const Args *args);

/* TypedArraySpeciesCreate, given a length or the arguments of subarray. */
TypedArray *typed_array_species_create(Vm *vm, TypedArray *exemplar, uint32_t length);
TypedArray *typed_array_species_view(Vm *vm, TypedArray *exemplar, uint32_t byte_offset,
                                     uint32_t length);

/* Converts and stores all of `source`, which may share the target's bytes, where it has room. */
bool typed_array_copy(Vm *vm, TypedArray *target, uint32_t index, const TypedArray *source);

/* Reads, converts and stores each element of the source in turn. */
bool typed_array_fill_from(Vm *vm, TypedArray *target, uint32_t index, ArrayLike source);

/* Into numeric order, with -0 before 0 and NaN last. */
bool typed_array_sort_numbers(Vm *vm, TypedArray *array);

extern const Builtin typed_array_prototype_methods[], uint8_array_statics[], uint8_array_methods[];
