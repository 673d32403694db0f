#include "vm/core/runtime/capability.h"

const CellClass capability_class = {
    .name = "Capability",
    CELL_FIELDS(Capability, promise, reject),
};

/* A resolving function's data. Calling either of a pair clears the promise of both. */
enum { PROMISE, SIBLING };

static Promise *spend(NativeFunction *function)
{
    Promise *promise = AS(Promise, function->data[PROMISE]);
    HEAP_INIT(function, data[PROMISE], VALUE_HOLE);
    HEAP_INIT(AS(NativeFunction, function->data[SIBLING]), data[PROMISE], VALUE_HOLE);
    return promise;
}

static Value resolve_function(Vm *vm, const Args *args)
{
    Promise *promise = spend(args_callee(args));
    return promise ? capability_resolve(vm, VALUE(promise), arg(args, 0)) : VALUE_UNDEFINED;
}

static Value reject_function(Vm *vm, const Args *args)
{
    Promise *promise = spend(args_callee(args));
    return promise ? capability_reject(vm, VALUE(promise), arg(args, 0)) : VALUE_UNDEFINED;
}

static const Builtin resolve_builtin = METHOD("", resolve_function, 1, ANY);
static const Builtin reject_builtin = METHOD("", reject_function, 1, ANY);

/* Gives the resolve function, whose sibling is the reject function. */
static NativeFunction *new_resolving_functions(Vm *vm, Promise *promise)
{
    NativeFunction *resolve = native_function_new(vm, &resolve_builtin);
    NativeFunction *reject = native_function_new(vm, &reject_builtin);
    HEAP_SET(vm, resolve, data[PROMISE], VALUE(promise));
    HEAP_SET(vm, resolve, data[SIBLING], VALUE(reject));
    HEAP_SET(vm, reject, data[PROMISE], VALUE(promise));
    HEAP_SET(vm, reject, data[SIBLING], VALUE(resolve));
    return resolve;
}

Promise *promise_rejected_by(Value function)
{
    return native_builtin(function) == &reject_builtin
               ? AS(Promise, AS(NativeFunction, function)->data[PROMISE])
               : NULL;
}

bool promise_delegate(Vm *vm, Promise *promise, Value function, Value receiver)
{
    NativeFunction *resolve = new_resolving_functions(vm, promise);
    if (CALL(vm, function, receiver, VALUE(resolve), resolve->data[SIBLING]) != VALUE_EXCEPTION)
        return true;
    Value reason;
    NEED_OR(vm_catch(vm, &reason), false);
    if (spend(resolve))
        promise_pass_rejection(vm, promise, reason);
    return true;
}

static Value capability_executor(Vm *vm, const Args *args)
{
    Capability *capability = AS(Capability, args_callee(args)->data[0]);
    if (capability->resolve != VALUE_UNDEFINED || capability->reject != VALUE_UNDEFINED)
        return throw_type_error(vm, "Promise executor has already been given its functions");
    HEAP_SET(vm, capability, resolve, arg(args, 0));
    HEAP_SET(vm, capability, reject, arg(args, 1));
    return VALUE_UNDEFINED;
}

static bool construct_into(Vm *vm, Capability *capability, Value constructor)
{
    static const Builtin executor_builtin = METHOD("", capability_executor, 2, ANY);
    if (!value_is_constructor(constructor)) {
        throw_type_error(vm, "%V is not a promise constructor", constructor);
        return false;
    }
    HEAP_SET(vm, capability, resolve, VALUE_UNDEFINED);
    HEAP_SET(vm, capability, reject, VALUE_UNDEFINED);
    Value executor = native_closure(vm, &executor_builtin, VALUE(capability), VALUE_HOLE);
    HEAP_SET(vm, capability, promise,
             TRY_OR(vm_construct(vm, constructor, constructor, 1, &executor), false));
    if (value_is_callable(capability->resolve) && value_is_callable(capability->reject))
        return true;
    throw_type_error(vm, "Promise resolve or reject function is not callable");
    return false;
}

Capability *capability_with_functions(Vm *vm, Value constructor)
{
    Capability *capability = HEAP_NEW(vm, Capability, KIND_CAPABILITY);
    if (constructor != VALUE(INTRINSIC(vm, PROMISE)))
        return construct_into(vm, capability, constructor) ? capability : NULL;
    Promise *promise = promise_new(vm);
    NativeFunction *resolve = new_resolving_functions(vm, promise);
    HEAP_SET(vm, capability, promise, VALUE(promise));
    HEAP_SET(vm, capability, resolve, VALUE(resolve));
    HEAP_SET(vm, capability, reject, resolve->data[SIBLING]);
    return capability;
}

Value capability_new(Vm *vm, Value constructor)
{
    if (constructor == VALUE(INTRINSIC(vm, PROMISE)))
        return VALUE(promise_new(vm));
    return value_or_exception(capability_with_functions(vm, constructor));
}

Value capability_resolve(Vm *vm, Value capability, Value resolution)
{
    if (value_is_kind(capability, KIND_CAPABILITY))
        return CALL(vm, AS(Capability, capability)->resolve, VALUE_UNDEFINED, resolution);
    NEED(promise_resolve(vm, AS(Promise, capability), resolution));
    return VALUE_UNDEFINED;
}

Value capability_reject(Vm *vm, Value capability, Value reason)
{
    if (value_is_kind(capability, KIND_CAPABILITY))
        return CALL(vm, AS(Capability, capability)->reject, VALUE_UNDEFINED, reason);
    NEED(promise_reject(vm, AS(Promise, capability), reason));
    return VALUE_UNDEFINED;
}

Value capability_pass_rejection(Vm *vm, Value capability, Value reason)
{
    Promise *promise = AS(Promise, capability);
    if (value_is_kind(capability, KIND_CAPABILITY)) {
        Value reject = AS(Capability, capability)->reject;
        if (!promise_rejected_by(reject))
            return capability_reject(vm, capability, reason);
        promise = spend(AS(NativeFunction, reject));
    }
    promise_pass_rejection(vm, promise, reason);
    return VALUE_UNDEFINED;
}

Value capability_complete(Vm *vm, Value capability, Value result)
{
    if (result != VALUE_EXCEPTION)
        return capability_resolve(vm, capability, result);
    NEED(vm_catch(vm, &result));
    return capability_pass_rejection(vm, capability, result);
}
