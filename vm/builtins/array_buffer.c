/* array_buffer.c: ArrayBuffer and SharedArrayBuffer. Each Builtin's variant is its CellKind. */
#include "vm/builtins/typed_array.h"

static bool is_shared(const Args *args)
{
    return args_variant(args) == KIND_SHARED_ARRAY_BUFFER;
}

static IntrinsicId constructor_id(const Args *args)
{
    return is_shared(args) ? INTRINSIC_SHARED_ARRAY_BUFFER : INTRINSIC_ARRAY_BUFFER;
}

static ArrayBuffer *this_buffer(Vm *vm, const Args *args)
{
    return receiver_of_kind(vm, args, args_variant(args));
}

bool buffer_check_attached(Vm *vm, const ArrayBuffer *buffer)
{
    return !buffer_is_detached(buffer) ||
           raised(throw_type_error(vm, "Cannot perform this operation on a detached ArrayBuffer"));
}

static bool read_max_length(Vm *vm, Value options, uint64_t *max_length)
{
    *max_length = BUFFER_FIXED_LENGTH;
    if (!value_is_object(options))
        return true;
    Value value = TRY_OR(object_get(vm, AS(Object, options), KEY(vm, maxByteLength)), false);
    return value == VALUE_UNDEFINED || to_index(vm, value, max_length);
}

static Value buffer_constructor(Vm *vm, const Args *args)
{
    uint64_t length, max_length;
    NEED(require_new(vm, args) && to_index(vm, arg(args, 0), &length) &&
         read_max_length(vm, arg(args, 1), &max_length));
    if (length > max_length)
        return throw_range_error(vm, "Invalid array buffer max length");
    Object *prototype = NEED(prototype_from_constructor(
        vm, args_new_target(args), intrinsic_prototype_of(constructor_id(args))));
    return value_or_exception((is_shared(args) ? shared_buffer_new : array_buffer_new)(
        vm, prototype, length, max_length));
}

static Value buffer_is_view(Vm *vm, const Args *args)
{
    return value_from_bool(value_is_typed_array(arg(args, 0)) ||
                           value_is_kind(arg(args, 0), KIND_DATA_VIEW));
}

static Value buffer_byte_length(Vm *vm, const Args *args)
{
    return value_from_int64(vm, buffer_current_length(NEED(this_buffer(vm, args))));
}

static Value buffer_max_byte_length(Vm *vm, const Args *args)
{
    const ArrayBuffer *buffer = NEED(this_buffer(vm, args));
    return value_from_int64(vm, buffer_is_resizable(buffer) ? (int64_t)buffer->max_length
                                                            : buffer->length);
}

static Value buffer_resizable(Vm *vm, const Args *args)
{
    return value_from_bool(buffer_is_resizable(NEED(this_buffer(vm, args))));
}

static Value buffer_detached(Vm *vm, const Args *args)
{
    return value_from_bool(buffer_is_detached(NEED(this_buffer(vm, args))));
}

static ArrayBuffer *construct_slice(Vm *vm, const Args *args, ArrayBuffer *source, uint32_t length)
{
    Value species = TRY_OR(species_constructor(vm, &source->object, constructor_id(args)), NULL);
    Value size = value_from_int64(vm, length);
    Value made = TRY_OR(vm_construct(vm, species, species, 1, &size), NULL);
    ArrayBuffer *result = AS(ArrayBuffer, made);
    const char *problem = NULL;
    if (!value_is_kind(made, args_variant(args)) || buffer_is_detached(result))
        problem = "did not return a usable buffer";
    else if (result == source || (source->block && result->block == source->block))
        problem = "returned the buffer that is being sliced";
    else if (buffer_current_length(result) < length)
        problem = "returned a buffer that is too short";
    if (!problem)
        return result;
    throw_type_error(vm, "The species constructor of %V %s", VALUE(source), problem);
    return NULL;
}

static Value buffer_slice(Vm *vm, const Args *args)
{
    ArrayBuffer *buffer = NEED(this_buffer(vm, args));
    uint64_t length = buffer_current_length(buffer), start, end;
    NEED(buffer_check_attached(vm, buffer) &&
         to_relative_index(vm, arg(args, 0), length, 0, &start) &&
         to_relative_index(vm, arg(args, 1), length, length, &end));
    ArrayBuffer *result =
        NEED(construct_slice(vm, args, buffer, end > start ? (uint32_t)(end - start) : 0));
    NEED(buffer_check_attached(vm, buffer));
    end = MIN(end, buffer->length);
    if (start < end)
        memcpy(result->data, buffer->data + start, (size_t)(end - start));
    return VALUE(result);
}

/* Other threads may be growing it too, and it may never shrink. */
static bool grow_block(SharedBlock *block, uint32_t length)
{
    uint32_t current = block->length;
    while (current < length && !atomic_compare_exchange_weak(&block->length, &current, length))
        continue;
    return current <= length;
}

static Value buffer_resize(Vm *vm, const Args *args)
{
    ArrayBuffer *buffer = NEED(this_buffer(vm, args));
    if (!buffer_is_resizable(buffer))
        return throw_incompatible_receiver(vm, args);
    uint64_t length;
    NEED(to_index(vm, arg(args, 0), &length) && buffer_check_attached(vm, buffer));
    if (length > buffer->max_length ||
        (buffer->block && !grow_block(buffer->block, (uint32_t)length)))
        return throw_range_error(vm, "Invalid length for %s: %V", args->callee->builtin->name,
                                 arg(args, 0));
    if (buffer->block)
        buffer_current_length(buffer);
    else
        NEED(array_buffer_resize(vm, buffer, length));
    return VALUE_UNDEFINED;
}

static Value transfer(Vm *vm, const Args *args, bool keeps_limit)
{
    ArrayBuffer *buffer = NEED(this_buffer(vm, args));
    uint64_t length = buffer->length;
    NEED((arg(args, 0) == VALUE_UNDEFINED || to_index(vm, arg(args, 0), &length)) &&
         buffer_check_attached(vm, buffer));
    uint64_t max_length =
        keeps_limit && buffer_is_resizable(buffer) ? buffer->max_length : BUFFER_FIXED_LENGTH;
    return value_or_exception(array_buffer_transfer(vm, buffer, length, max_length));
}

static Value buffer_transfer(Vm *vm, const Args *args)
{
    return transfer(vm, args, true);
}

static Value buffer_transfer_to_fixed_length(Vm *vm, const Args *args)
{
    return transfer(vm, args, false);
}

/* clang-format off */
#define BUFFER_METHODS(kind, resize, resizable)                           \
    GETTER("byteLength", buffer_byte_length, .variant = (kind)),          \
    METHOD("slice", buffer_slice, 2, NONE, .variant = (kind)),            \
    GETTER("maxByteLength", buffer_max_byte_length, .variant = (kind)),   \
    GETTER(resizable, buffer_resizable, .variant = (kind)),               \
    METHOD(resize, buffer_resize, 1, WRITES_FIRST, .variant = (kind))
/* clang-format on */

static const Builtin buffer_statics[] = {
    METHOD("isView", buffer_is_view, 1, NONE),
    { 0 },
};

static const Builtin buffer_methods[] = {
    BUFFER_METHODS(KIND_ARRAY_BUFFER, "resize", "resizable"),
    METHOD("transfer", buffer_transfer, 0, WRITES_FIRST, .variant = KIND_ARRAY_BUFFER),
    METHOD("transferToFixedLength", buffer_transfer_to_fixed_length, 0, WRITES_FIRST,
           .variant = KIND_ARRAY_BUFFER),
    GETTER("detached", buffer_detached, .variant = KIND_ARRAY_BUFFER),
    { 0 },
};

static const Builtin shared_methods[] = {
    BUFFER_METHODS(KIND_SHARED_ARRAY_BUFFER, "grow", "growable"),
    { 0 },
};

static const ClassSpec buffer_spec = {
    .constructor = CONSTRUCTOR("ArrayBuffer", buffer_constructor, 1, .variant = KIND_ARRAY_BUFFER),
    .statics = buffer_statics,
    .methods = buffer_methods,
    .tag = "ArrayBuffer",
};

static const ClassSpec shared_spec = {
    .constructor = CONSTRUCTOR("SharedArrayBuffer", buffer_constructor, 1,
                               .variant = KIND_SHARED_ARRAY_BUFFER),
    .methods = shared_methods,
    .tag = "SharedArrayBuffer",
};

void build_array_buffer(Vm *vm)
{
    install_species(vm, install_class(vm, &buffer_spec, INTRINSIC_ARRAY_BUFFER, NULL));
}

void build_shared_array_buffer(Vm *vm)
{
    install_species(vm, install_class(vm, &shared_spec, INTRINSIC_SHARED_ARRAY_BUFFER, NULL));
}
