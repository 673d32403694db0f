#include "vm/inspect/values.h"

#include "vm/core/objects/array_buffer.h"
#include "vm/core/objects/bigint.h"
#include "vm/core/objects/collection.h"
#include "vm/core/objects/proxy.h"
#include "vm/core/runtime/errors.h"
#include "vm/inspect/synthetic.h"

static InspectKind kind_of_object(const Vm *vm, Value object)
{
    static const uint8_t kinds[KIND_COUNT] = {
        [KIND_FUNCTION] = INSPECT_FUNCTION,
        [KIND_NATIVE_FUNCTION] = INSPECT_FUNCTION,
        [KIND_BOUND_FUNCTION] = INSPECT_FUNCTION,
        [KIND_PROXY] = INSPECT_PROXY,
        [KIND_ARRAY] = INSPECT_ARRAY,
        [KIND_ARGUMENTS] = INSPECT_ARGUMENTS,
        [KIND_MAPPED_ARGUMENTS] = INSPECT_ARGUMENTS,
        [KIND_STRING_WRAPPER] = INSPECT_STRING_OBJECT,
        [KIND_INT8_ARRAY... KIND_BIGUINT64_ARRAY] = INSPECT_TYPED_ARRAY,
        [KIND_DATA_VIEW] = INSPECT_DATA_VIEW,
        [KIND_ARRAY_BUFFER] = INSPECT_ARRAY_BUFFER,
        [KIND_SHARED_ARRAY_BUFFER] = INSPECT_ARRAY_BUFFER,
        [KIND_ERROR] = INSPECT_ERROR,
        [KIND_REGEXP] = INSPECT_REGEXP,
        [KIND_DATE] = INSPECT_DATE,
        [KIND_PROMISE] = INSPECT_PROMISE,
        [KIND_MAP] = INSPECT_MAP,
        [KIND_SET] = INSPECT_SET,
        [KIND_WEAK_MAP] = INSPECT_WEAK_MAP,
        [KIND_WEAK_SET] = INSPECT_WEAK_SET,
        [KIND_MAP_ITERATOR] = INSPECT_ITERATOR,
        [KIND_SET_ITERATOR] = INSPECT_ITERATOR,
        [KIND_COROUTINE] = INSPECT_GENERATOR,
    };
    const Synthetic *mark = synthetic_of(vm, object);
    if (mark)
        return synthetic_kind(mark);
    return kinds[AS(Cell, object)->kind]
               ?: value_is_callable(object) ? INSPECT_FUNCTION
                                            : INSPECT_OBJECT;
}

InspectKind inspect_kind(const Vm *vm, Value value)
{
    return value_is_number(value)   ? INSPECT_NUMBER
           : value_is_object(value) ? kind_of_object(vm, value)
           : value_is_string(value) ? INSPECT_STRING
           : value_is_bool(value)   ? INSPECT_BOOLEAN
           : value_is_symbol(value) ? INSPECT_SYMBOL
           : value_is_bigint(value) ? INSPECT_BIGINT
           : value == VALUE_NULL    ? INSPECT_NULL
                                    : INSPECT_UNDEFINED;
}

bool inspect_is_array(Value value)
{
    return value_is_kind(value, KIND_ARRAY);
}

int64_t inspect_size(Vm *vm, Value value)
{
    switch (inspect_kind(vm, value)) {
    case INSPECT_ARRAY:
        return AS(Array, value)->length;
    case INSPECT_ARGUMENTS: {
        Value length = object_peek(vm, AS(Object, value), KEY(vm, length));
        return value_is_smi(length) ? MAX(value_smi(length), 0) : 0;
    }
    case INSPECT_TYPED_ARRAY:
    case INSPECT_DATA_VIEW:
        return view_current_length(AS(TypedArray, value));
    case INSPECT_ARRAY_BUFFER:
        return buffer_current_length(AS(ArrayBuffer, value));
    case INSPECT_MAP:
    case INSPECT_SET:
        return AS(Collection, value)->size;
    case INSPECT_ENTRIES:
    case INSPECT_SCOPES:
        return (int64_t)value_number(synthetic_of(vm, value)->detail);
    default:
        return -1;
    }
}

Value inspect_proxy_target(Value value)
{
    while (value_is_kind(value, KIND_PROXY))
        value = VALUE(AS(Proxy, value)->target);
    return value;
}

void inspect_describe_briefly(Vm *vm, Value value, Buffer *out)
{
    describe_value(vm, value, out);
}

String *inspect_string(Value value)
{
    return value_is_string(value) ? AS(String, value) : NULL;
}

Chars inspect_chars(Vm *vm, String *string)
{
    return string_chars(vm, string);
}

Value inspect_intern(Vm *vm, const char *utf8)
{
    return VALUE(intern_text(vm, utf8));
}

Key inspect_key(Vm *vm, String *name)
{
    return key_from_string(vm, name);
}

const char *inspect_copy_text(Vm *vm, const char *text)
{
    return (const char *)bytes_new(vm, text, strlen(text) + 1)->data;
}

String *inspect_new_string(Vm *vm, Chars chars)
{
    return string_from_chars(vm, chars);
}

Value inspect_parse_bigint(Vm *vm, const char *digits, size_t length)
{
    return bigint_parse(vm, digits, length);
}

Value inspect_new_array(Vm *vm)
{
    return value_or_exception(array_new(vm, 0));
}

bool inspect_append(Vm *vm, Value array, Value item)
{
    return array_append(vm, AS(Array, array), item);
}

Value inspect_new_object(Vm *vm)
{
    return VALUE(object_new(vm));
}

bool inspect_define(Vm *vm, Value object, String *name, Value value)
{
    return object_create_data(vm, AS(Object, object), key_from_string(vm, name), value);
}

Value inspect_new_row(Vm *vm, uint32_t count)
{
    return VALUE(value_array_new(vm, count));
}

const Value *inspect_row_values(Value row)
{
    return AS(ValueArray, row)->values;
}

void inspect_row_set(Vm *vm, Value row, uint32_t index, Value value)
{
    value_array_set(vm, AS(ValueArray, row), index, value);
}

Value inspect_throw(Vm *vm, const char *message)
{
    return throw_error(vm, ERROR_PLAIN, "%s", message);
}

Value inspect_throw_type_error(Vm *vm, const char *message)
{
    return throw_type_error(vm, "%s", message);
}

bool inspect_has_stack(const Vm *vm)
{
    return !native_stack_exhausted(vm);
}

Failure inspect_failure(const Vm *vm)
{
    if (vm->unwinding == UNWIND_NONE)
        return FAILURE_NONE;
    return vm->unwinding == UNWIND_EXCEPTION ? FAILURE_EXCEPTION : FAILURE_TERMINATION;
}

Value inspect_recover(Vm *vm)
{
    Value exception = VALUE_UNDEFINED;
    if (vm->unwinding && !vm_catch(vm, &exception)) {
        vm_cancel_termination(vm);
        vm_request_interrupt(vm, INTERRUPT_TERMINATE);
    }
    return exception;
}

Quiet inspect_begin_quiet(Vm *vm)
{
    Quiet quiet = { vm, vm->debug_hooks };
    vm->debug_hooks = NULL;
    return quiet;
}

void inspect_end_quiet(const Quiet *quiet)
{
    quiet->vm->debug_hooks = quiet->hooks;
}

size_t inspect_estimate_bytes(Value value)
{
    if (value_is_string(value))
        return (size_t)AS(String, value)->length << string_is_wide(AS(String, value));
    if (value_is_any_buffer(value))
        return AS(ArrayBuffer, value)->length;
    if (value_is_typed_array(value))
        return view_byte_length(AS(TypedArray, value));
    return sizeof value * (value_is_object(value) ? 1 + AS(Object, value)->elements->cell.size : 1);
}
