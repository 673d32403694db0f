/* disposal.h: stacks of resources, for `using` declarations and the two DisposableStack classes. */
#pragma once
#include "vm/core/objects/object.h"

typedef struct Resource Resource;

typedef struct Disposal {
    Cell cell;
    HEAP_REF(Resource) top;
    HeapValue error; /* what disposing will throw in the end, or the hole */
    bool needs_await, has_awaited;
} Disposal;

Disposal *disposal_new(Vm *vm);

/* The last is for an `await using` of something that has only Symbol.dispose. */
typedef enum DisposeKind { DISPOSE_SYNC, DISPOSE_ASYNC, DISPOSE_SYNC_THEN_AWAIT } DisposeKind;

/* Will call `method` on `receiver`, with `argument` unless that is the hole. */
void disposal_push(Vm *vm, Disposal *disposal, Value method, Value receiver, Value argument,
                   DisposeKind kind);

/* AddDisposableResource. Gives the Disposal, which it makes if `disposal` is undefined. */
Value op_add_disposable(Vm *vm, Value disposal, Value resource, Value is_async);

/* Notes `error` unless it is the hole, then disposes resources, newest first. Gives a value to be
 * awaited, after which it is called again with any exception from that. At the end it throws what
 * was noted, or gives the hole. `disposal` may be undefined. */
Value op_dispose(Vm *vm, Value disposal, Value error);
