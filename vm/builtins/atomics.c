/* atomics.c: the Atomics namespace. */
#include "vm/builtins/typed_array.h"
#include "vm/core/objects/bigint.h"
#include "vm/core/runtime/waiters.h"

typedef enum Operation {
    ATOMIC_LOAD,
    ATOMIC_STORE,
    ATOMIC_ADD,
    ATOMIC_SUBTRACT,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_EXCHANGE,
    ATOMIC_COMPARE_EXCHANGE,
} Operation;

typedef struct Access {
    TypedArray *array;
    CellKind kind;
    uint32_t index;
} Access;

static bool open_array(Vm *vm, Value value, bool for_waiting, Access *access)
{
    access->array = NEED_OR(typed_array_validate(vm, value), false);
    CellKind kind = access->kind = view_kind(access->array);
    if (for_waiting ? kind == KIND_INT32_ARRAY || kind == KIND_BIGINT64_ARRAY
                    : !kind_holds_floats(kind) && kind != KIND_UINT8_CLAMPED_ARRAY)
        return true;
    return raised(throw_is_not(
        vm, value, for_waiting ? "an Int32Array or BigInt64Array" : "an integer typed array"));
}

static bool check_index(Vm *vm, uint64_t index, uint32_t length)
{
    return index < length || raised(throw_range_error(vm, "Invalid atomic access index"));
}

static bool read_index(Vm *vm, Value value, Access *access)
{
    uint32_t length = access->array->length;
    uint64_t index;
    NEED_OR(to_index(vm, value, &index) && check_index(vm, index, length), false);
    access->index = (uint32_t)index;
    return true;
}

/* The operand as a BigInt or a whole number, which is what store returns. */
static Value read_operand(Vm *vm, CellKind kind, Value value, uint64_t *bits)
{
    double number;
    if (kind_holds_bigints(kind))
        value = VALUE(NEED(to_bigint(vm, value)));
    else
        value =
            to_integer(vm, value, &number) ? value_from_double(vm, number + 0.0) : VALUE_EXCEPTION;
    NEED(element_from_value(vm, kind, TRY(value), bits));
    return value;
}

/* Returns what the element was. */
#define DEFINE_OPERATE(width)                                                               \
    static uint64_t operate_##width(_Atomic(uint##width##_t) *element, Operation operation, \
                                    uint##width##_t operand, uint##width##_t replacement)   \
    {                                                                                       \
        switch (operation) {                                                                \
        case ATOMIC_LOAD:                                                                   \
            return atomic_load(element);                                                    \
        case ATOMIC_ADD:                                                                    \
            return atomic_fetch_add(element, operand);                                      \
        case ATOMIC_SUBTRACT:                                                               \
            return atomic_fetch_sub(element, operand);                                      \
        case ATOMIC_AND:                                                                    \
            return atomic_fetch_and(element, operand);                                      \
        case ATOMIC_OR:                                                                     \
            return atomic_fetch_or(element, operand);                                       \
        case ATOMIC_XOR:                                                                    \
            return atomic_fetch_xor(element, operand);                                      \
        case ATOMIC_COMPARE_EXCHANGE:                                                       \
            atomic_compare_exchange_strong(element, &operand, replacement);                 \
            return operand;                                                                 \
        default:                                                                            \
            return atomic_exchange(element, operand);                                       \
        }                                                                                   \
    }

DEFINE_OPERATE(8)
DEFINE_OPERATE(16)
DEFINE_OPERATE(32)
DEFINE_OPERATE(64)

static uint64_t operate(Access access, Operation operation, uint64_t operand, uint64_t replacement)
{
    void *element = view_address(access.array, access.index);
    switch (element_size(access.kind)) {
    case 1:
        return operate_8(element, operation, (uint8_t)operand, (uint8_t)replacement);
    case 2:
        return operate_16(element, operation, (uint16_t)operand, (uint16_t)replacement);
    case 4:
        return operate_32(element, operation, (uint32_t)operand, (uint32_t)replacement);
    default:
        return operate_64(element, operation, operand, replacement);
    }
}

static Value atomics_operate(Vm *vm, const Args *args)
{
    Operation operation = args_variant(args);
    Access access;
    NEED(open_array(vm, arg(args, 0), false, &access) && read_index(vm, arg(args, 1), &access));
    uint64_t operand = 0, replacement = 0;
    Value converted = operation == ATOMIC_LOAD
                          ? VALUE_UNDEFINED
                          : TRY(read_operand(vm, access.kind, arg(args, 2), &operand));
    if (operation == ATOMIC_COMPARE_EXCHANGE)
        TRY(read_operand(vm, access.kind, arg(args, 3), &replacement));
    NEED(view_check_bounds(vm, access.array) &&
         check_index(vm, access.index, access.array->length));
    uint64_t previous = operate(access, operation, operand, replacement);
    return operation == ATOMIC_STORE ? converted : element_to_value(vm, access.kind, previous);
}

static Value atomics_is_lock_free(Vm *vm, const Args *args)
{
    double size;
    NEED(to_integer(vm, arg(args, 0), &size));
    return value_from_bool(size == 1 || size == 2 || size == 4 || size == 8);
}

static SharedBlock *block_of_access(Access access)
{
    return access.array->buffer ? access.array->buffer->block : NULL;
}

static uint32_t offset_of_access(Access access)
{
    return access.array->byte_offset + access.index * element_size(access.kind);
}

static bool read_wait_request(Vm *vm, const Args *args, WaitRequest *request)
{
    Access access;
    NEED_OR(open_array(vm, arg(args, 0), true, &access), false);
    if (!block_of_access(access))
        return raised(throw_is_not(vm, arg(args, 0), "a shared typed array"));
    NEED_OR(read_index(vm, arg(args, 1), &access) &&
                element_from_value(vm, access.kind, arg(args, 2), &request->expected) &&
                to_double(vm, arg(args, 3), &request->timeout),
            false);
    request->block = block_of_access(access);
    request->offset = offset_of_access(access);
    request->size = element_size(access.kind);
    if (isnan(request->timeout))
        request->timeout = INFINITY;
    return true;
}

static Value atomics_wait(Vm *vm, const Args *args)
{
    WaitRequest request;
    NEED(read_wait_request(vm, args, &request));
    if (vm->options.cannot_block)
        return throw_type_error(vm, "Atomics.wait cannot be called in this context");
    return waiters_wait(vm, &request);
}

static Value atomics_wait_async(Vm *vm, const Args *args)
{
    WaitRequest request;
    NEED(read_wait_request(vm, args, &request));
    Value value = waiters_wait_async(vm, &request);
    Object *result = object_new(vm);
    object_add(vm, result, KEY(vm, async), value_from_bool(value_is_object(value)),
               PROPERTY_DEFAULT);
    object_add(vm, result, KEY(vm, value), value, PROPERTY_DEFAULT);
    return VALUE(result);
}

static Value atomics_notify(Vm *vm, const Args *args)
{
    Access access;
    double count = INFINITY;
    NEED(open_array(vm, arg(args, 0), true, &access) && read_index(vm, arg(args, 1), &access) &&
         (arg(args, 2) == VALUE_UNDEFINED || to_integer(vm, arg(args, 2), &count)));
    SharedBlock *block = block_of_access(access);
    return value_from_int64(vm,
                            block ? waiters_notify(vm, block, offset_of_access(access), count) : 0);
}

/* Only a hint that the caller is spinning; the call itself is as long as a CPU's pause. */
static Value atomics_pause(Vm *vm, const Args *args)
{
    return VALUE_UNDEFINED;
}

static const Builtin atomics_functions[] = {
    METHOD("load", atomics_operate, 2, NONE, .variant = ATOMIC_LOAD),
    METHOD("store", atomics_operate, 3, ANY, .variant = ATOMIC_STORE),
    METHOD("add", atomics_operate, 3, ANY, .variant = ATOMIC_ADD),
    METHOD("sub", atomics_operate, 3, ANY, .variant = ATOMIC_SUBTRACT),
    METHOD("and", atomics_operate, 3, ANY, .variant = ATOMIC_AND),
    METHOD("or", atomics_operate, 3, ANY, .variant = ATOMIC_OR),
    METHOD("xor", atomics_operate, 3, ANY, .variant = ATOMIC_XOR),
    METHOD("exchange", atomics_operate, 3, ANY, .variant = ATOMIC_EXCHANGE),
    METHOD("compareExchange", atomics_operate, 4, ANY, .variant = ATOMIC_COMPARE_EXCHANGE),
    METHOD("isLockFree", atomics_is_lock_free, 1, NONE),
    METHOD("wait", atomics_wait, 4, ANY),
    METHOD("waitAsync", atomics_wait_async, 4, ANY),
    METHOD("notify", atomics_notify, 3, ANY),
    METHOD("pause", atomics_pause, 0, NONE),
    { 0 },
};

void build_atomics(Vm *vm)
{
    install_namespace(vm, INTRINSIC_ATOMICS, INTRINSIC(vm, OBJECT_PROTOTYPE), atomics_functions,
                      "Atomics");
}
