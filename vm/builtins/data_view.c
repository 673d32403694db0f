/* data_view.c: DataView. An accessor's variant is the kind of typed array with its element type. */
#include "vm/builtins/typed_array.h"

static bool check_range(Vm *vm, uint64_t offset, uint64_t length, uint32_t available)
{
    if (offset > available)
        return raised(throw_range_error(vm, "Start offset %V is outside the bounds of the buffer",
                                        value_from_double(vm, (double)offset)));
    return offset + length <= available ||
           raised(throw_range_error(vm, "Invalid DataView length %V",
                                    value_from_double(vm, (double)length)));
}

static bool check_current_range(Vm *vm, ArrayBuffer *buffer, uint64_t offset, uint64_t length)
{
    return buffer_check_attached(vm, buffer) &&
           check_range(vm, offset, length, buffer_current_length(buffer));
}

static Value data_view_constructor(Vm *vm, const Args *args)
{
    NEED(require_new(vm, args));
    if (!value_is_any_buffer(arg(args, 0)))
        return throw_type_error(vm,
                                "First argument to DataView constructor must be an ArrayBuffer");
    ArrayBuffer *buffer = AS(ArrayBuffer, arg(args, 0));
    uint64_t offset, length;
    NEED(to_index(vm, arg(args, 1), &offset) && check_current_range(vm, buffer, offset, 0));
    uint32_t available = buffer->length;
    NEED(to_index(vm, arg(args, 2), &length) && check_range(vm, offset, length, available));
    Object *prototype =
        NEED(prototype_from_constructor(vm, args_new_target(args), INTRINSIC_DATA_VIEW_PROTOTYPE));
    NEED(check_current_range(vm, buffer, offset, length));
    return VALUE(
        view_new(vm, KIND_DATA_VIEW, prototype, buffer, (uint32_t)offset,
                 arg(args, 2) == VALUE_UNDEFINED ? VIEW_LENGTH_OF_BUFFER : (uint32_t)length));
}

static TypedArray *this_view(Vm *vm, const Args *args)
{
    return receiver_of_kind(vm, args, KIND_DATA_VIEW);
}

static Value view_get_buffer(Vm *vm, const Args *args)
{
    return VALUE(NEED(this_view(vm, args))->buffer);
}

static Value view_get_byte_length(Vm *vm, const Args *args)
{
    TypedArray *view = NEED(this_view(vm, args));
    return view_check_bounds(vm, view) ? value_from_int64(vm, view->length) : VALUE_EXCEPTION;
}

static Value view_get_byte_offset(Vm *vm, const Args *args)
{
    TypedArray *view = NEED(this_view(vm, args));
    return view_check_bounds(vm, view) ? value_from_int64(vm, view->byte_offset) : VALUE_EXCEPTION;
}

static uint8_t *address_in(Vm *vm, TypedArray *view, uint64_t index, uint32_t size)
{
    if (UNLIKELY(index + size > view->length)) {
        NEED_OR(view_check_bounds(vm, view), NULL);
        if (index + size > view->length) {
            throw_range_error(vm, "Offset is outside the bounds of the DataView");
            return NULL;
        }
    }
    return (uint8_t *)view->data + index;
}

static uint64_t in_byte_order(uint64_t bits, uint32_t size, Value is_little_endian)
{
    return to_boolean(is_little_endian) ? bits : __builtin_bswap64(bits) >> (64 - 8 * size);
}

static Value view_get(Vm *vm, const Args *args)
{
    TypedArray *view = NEED(this_view(vm, args));
    CellKind kind = args_variant(args);
    uint32_t size = element_size(kind);
    uint64_t index;
    NEED(to_index(vm, arg(args, 0), &index));
    uint64_t bits = element_load(NEED(address_in(vm, view, index, size)), size);
    return element_to_value(vm, kind, in_byte_order(bits, size, arg(args, 1)));
}

static Value view_set(Vm *vm, const Args *args)
{
    TypedArray *view = NEED(this_view(vm, args));
    CellKind kind = args_variant(args);
    uint32_t size = element_size(kind);
    uint64_t index, bits;
    NEED(to_index(vm, arg(args, 0), &index) && element_from_value(vm, kind, arg(args, 1), &bits));
    element_store(NEED(address_in(vm, view, index, size)), size,
                  in_byte_order(bits, size, arg(args, 2)));
    return VALUE_UNDEFINED;
}

#define ACCESSORS(NAME, Name)                                                 \
    METHOD("get" #Name, view_get, 1, NONE, .variant = KIND_##NAME##_ARRAY,    \
           .primitive = PRIMITIVE_DATA_VIEW_GET),                             \
        METHOD("set" #Name, view_set, 2, ANY, .variant = KIND_##NAME##_ARRAY, \
               .primitive = PRIMITIVE_DATA_VIEW_SET)

static const Builtin data_view_methods[] = {
    GETTER("buffer", view_get_buffer),
    GETTER("byteLength", view_get_byte_length),
    GETTER("byteOffset", view_get_byte_offset),
    ACCESSORS(INT8, Int8),
    ACCESSORS(UINT8, Uint8),
    ACCESSORS(INT16, Int16),
    ACCESSORS(UINT16, Uint16),
    ACCESSORS(INT32, Int32),
    ACCESSORS(UINT32, Uint32),
    ACCESSORS(FLOAT16, Float16),
    ACCESSORS(FLOAT32, Float32),
    ACCESSORS(FLOAT64, Float64),
    ACCESSORS(BIGINT64, BigInt64),
    ACCESSORS(BIGUINT64, BigUint64),
    { 0 },
};

static const ClassSpec data_view_spec = {
    .constructor = CONSTRUCTOR("DataView", data_view_constructor, 1),
    .methods = data_view_methods,
    .tag = "DataView",
};

void build_data_view(Vm *vm)
{
    install_class(vm, &data_view_spec, INTRINSIC_DATA_VIEW, NULL);
}
