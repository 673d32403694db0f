#include "vm/core/runtime/disposal.h"

#include "vm/core/runtime/builtin.h"
#include "vm/core/runtime/promise.h"

struct Resource {
    Cell cell; /* size: the DisposeKind */
    HEAP_REF(Resource) below;
    HeapValue method; /* undefined for an `await using` of nothing */
    HeapValue receiver, argument;
};

const CellClass resource_class = { .name = "Resource", CELL_FIELDS(Resource, below, argument) };
const CellClass disposal_class = { .name = "Disposal", CELL_FIELDS(Disposal, top, error) };

Disposal *disposal_new(Vm *vm)
{
    return HEAP_NEW(vm, Disposal, KIND_DISPOSAL);
}

void disposal_push(Vm *vm, Disposal *disposal, Value method, Value receiver, Value argument,
                   DisposeKind kind)
{
    Resource *resource = HEAP_NEW(vm, Resource, KIND_RESOURCE);
    resource->cell.size = kind;
    HEAP_INIT(resource, below, disposal->top);
    HEAP_INIT(resource, method, method);
    HEAP_INIT(resource, receiver, receiver);
    HEAP_INIT(resource, argument, argument);
    HEAP_SET(vm, disposal, top, resource);
}

static Value find_method(Vm *vm, Value resource, DisposeKind *kind)
{
    Value method = VALUE_UNDEFINED;
    if (value_is_object(resource) && *kind == DISPOSE_ASYNC)
        method = TRY(value_get_method(vm, resource, SYMBOL(vm, asyncDispose)));
    if (value_is_object(resource) && method == VALUE_UNDEFINED) {
        method = TRY(value_get_method(vm, resource, SYMBOL(vm, dispose)));
        if (*kind == DISPOSE_ASYNC)
            *kind = DISPOSE_SYNC_THEN_AWAIT;
    }
    return method != VALUE_UNDEFINED ? method
                                     : throw_type_error(vm, "%V is not disposable", resource);
}

Value op_add_disposable(Vm *vm, Value disposal, Value resource, Value is_async)
{
    DisposeKind kind = to_boolean(is_async) ? DISPOSE_ASYNC : DISPOSE_SYNC;
    if (value_is_nullish(resource) && kind == DISPOSE_SYNC)
        return disposal;
    Value method =
        value_is_nullish(resource) ? VALUE_UNDEFINED : TRY(find_method(vm, resource, &kind));
    if (disposal == VALUE_UNDEFINED)
        disposal = VALUE(disposal_new(vm));
    disposal_push(vm, AS(Disposal, disposal), method, resource, VALUE_HOLE, kind);
    return disposal;
}

static void note_error(Vm *vm, Disposal *disposal, Value error)
{
    if (disposal->error)
        error =
            VALUE(suppressed_error_new(vm, error, disposal->error,
                                       intern_text(vm, "An error was suppressed during disposal")));
    HEAP_SET(vm, disposal, error, error);
}

/* What to await, or the hole. */
static Value dispose_resource(Vm *vm, Disposal *disposal, const Resource *resource)
{
    if (resource->method == VALUE_UNDEFINED) {
        disposal->needs_await = true;
        return VALUE_HOLE;
    }
    Value result = vm_call(vm, resource->method, resource->receiver,
                           resource->argument != VALUE_HOLE, &resource->argument);
    if (resource->cell.size == DISPOSE_SYNC_THEN_AWAIT) {
        Promise *promise = promise_new(vm);
        NEED(promise_complete(vm, promise, result == VALUE_EXCEPTION ? result : VALUE_UNDEFINED));
        result = VALUE(promise);
    }
    if (result == VALUE_EXCEPTION) {
        NEED(vm_catch(vm, &result));
        note_error(vm, disposal, result);
        return VALUE_HOLE;
    }
    if (resource->cell.size == DISPOSE_SYNC)
        return VALUE_HOLE;
    disposal->has_awaited = true;
    return result;
}

Value op_dispose(Vm *vm, Value stack, Value error)
{
    if (stack == VALUE_UNDEFINED)
        return error ? vm_rethrow(vm, error) : VALUE_HOLE;
    Disposal *disposal = AS(Disposal, stack);
    if (error)
        note_error(vm, disposal, error);
    for (;;) {
        Resource *resource = disposal->top;
        bool ends_async_run = !resource || resource->cell.size == DISPOSE_SYNC;
        if (ends_async_run && disposal->needs_await && !disposal->has_awaited) {
            disposal->needs_await = false;
            return VALUE_UNDEFINED;
        }
        if (!resource)
            return disposal->error ? vm_rethrow(vm, disposal->error) : VALUE_HOLE;
        HEAP_SET(vm, disposal, top, resource->below);
        Value awaited = dispose_resource(vm, disposal, resource);
        if (awaited)
            return awaited;
    }
}
