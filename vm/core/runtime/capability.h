/* capability.h: the right to settle a promise, as functions that scripts hold and as C uses it.
 * A capability is a Capability, or a bare Promise whose resolving functions no script could see. */
#pragma once
#include "vm/core/runtime/builtin.h"
#include "vm/core/runtime/promise.h"

typedef struct Capability {
    Cell cell;
    HeapValue promise, resolve, reject;
} Capability;

/* NewPromiseCapability. The first gives a bare Promise for the intrinsic constructor. */
Value capability_new(Vm *vm, Value constructor);
Capability *capability_with_functions(Vm *vm, Value constructor);

static inline Value capability_promise(Value capability)
{
    return value_is_kind(capability, KIND_CAPABILITY) ? AS(Capability, capability)->promise
                                                      : capability;
}

/* Like their promise_ namesakes, but a subclass's functions may throw. Each gives their result. */
Value capability_resolve(Vm *vm, Value capability, Value resolution);
Value capability_reject(Vm *vm, Value capability, Value reason);
Value capability_pass_rejection(Vm *vm, Value capability, Value reason);
Value capability_complete(Vm *vm, Value capability, Value result);

/* Calls an executor or a `then` method with new resolving functions for the promise. */
bool promise_delegate(Vm *vm, Promise *promise, Value function, Value receiver);

/* The promise that calling this would reject, if it is an unspent reject function; else NULL. */
Promise *promise_rejected_by(Value function);

/* PromiseResolve */
Value promise_coerce(Vm *vm, Value constructor, Value value);

/* A promise of the current realm on which `then` does nothing that a script could see. */
static inline bool promise_is_plain(Vm *vm, Value value)
{
    Realm *realm = vm_realm(vm);
    return value_is_kind(value, KIND_PROMISE) &&
           AS(Cell, value)->shape_id ==
               ((Shape *)realm_intrinsic(vm, realm, INTRINSIC_PROMISE_SHAPE))->id &&
           realm_assumes(vm, realm, ASSUME_PLAIN_PROMISES);
}

/* Invoke(promise, "then", handlers) */
Value promise_invoke_then(Vm *vm, Value promise, uint32_t count, const Value *handlers);

/* The reaction that promise_then makes: its data is the derived capability and the two handlers. */
extern const JobType then_job;

/* Promise.all and its siblings. */
typedef enum Combinator { COMBINE_ALL, COMBINE_ALL_SETTLED, COMBINE_ANY, COMBINE_RACE } Combinator;
Value promise_combine(Vm *vm, Combinator combinator, Value constructor, Value iterable);
