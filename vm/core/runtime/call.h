/* call.h: how C calls functions. Each throws a TypeError if the callee cannot be called so. */
#pragma once
#include "vm/core/frames/frame.h"

enum { CALL_ARGUMENTS_MAX = 1 << 20 };

Value vm_call(Vm *vm, Value callee, Value receiver, uint32_t count, const Value *arguments);
Value vm_construct(Vm *vm, Value callee, Value new_target, uint32_t count, const Value *arguments);

#define CALL(vm, callee, receiver, ...)                                                     \
    ({                                                                                      \
        const Value call_values_[] = { receiver, ##__VA_ARGS__ };                           \
        vm_call(vm, callee, call_values_[0], COUNT_OF(call_values_) - 1, call_values_ + 1); \
    })

/* For a builtin that calls one function again and again, with two arguments and no receiver. The
 * calls share one ENTRY frame, which is the top frame from the beginning to the end. */
typedef struct RepeatedCall {
    Frame *entry;
    Function *callee; /* of KIND_FUNCTION */
} RepeatedCall;

bool repeated_call_begin(Vm *vm, RepeatedCall *call, Function *callee);
Value repeated_call_run(Vm *vm, const RepeatedCall *call, Value first, Value second);
void repeated_call_end(Vm *vm, const RepeatedCall *call);

/* For a builtin to return: the call runs in its place, with no recursion in C. The arguments are
 * `first` followed by `rest`. The builtin must not allocate or call after this. */
Value vm_forward_call(Vm *vm, Value callee, Value receiver, const Value *first,
                      uint32_t first_count, const Value *rest, uint32_t rest_count);
Value vm_forward_construct(Vm *vm, Value callee, Value new_target, const Value *first,
                           uint32_t first_count, const Value *rest, uint32_t rest_count);

/* Pushes an ENTRY frame that makes `realm` current, for C that runs outside any function of it.
 * `flags` is 0 or FRAME_EMBEDDER. Fails on stack overflow. */
bool vm_enter_realm(Vm *vm, Realm *realm, unsigned flags);
void vm_leave_realm(Vm *vm);
