/* api.h: the state and the helpers that the files behind vitro.h share. */
#pragma once

#include "vm/api/convert.h"
#include "vm/core/runtime/builtin.h"
#include "vm/modules/module.h"
#include "vm/platform/thread.h"

typedef struct InterruptRequest {
    VitroInterrupt *callback;
    void *data;
} InterruptRequest;

struct VitroRoot {
    Root root;
};

typedef struct Api {
    uint64_t outermost_calls;
    Root roots; /* the head of a ring of VitroRoots, which outlives the heap's finalizers */
    VitroLoader loader;
    ModuleLoader module_loader;
    VitroSourceMaps source_maps;
    Mutex lock; /* guards `requests` */
    VEC(InterruptRequest) requests;
    struct Watchdog *watchdog;
} Api;

/* KIND_HOST_OBJECT: an instance of a VitroClass. */
typedef struct HostObject {
    Object object;
    HeapValue hidden;
    HEAP_REF(Realm) realm; /* only in what vitro_realm returns */
    const VitroClass *type;
    void *pointer;
} HostObject;

HostObject *host_object_new(Vm *vm, const VitroClass *type, Object *prototype, void *pointer);

/* NULL, with a TypeError, for a value of any other class. */
HostObject *host_object_from(Vm *vm, const VitroClass *type, Value value);

void interrupts_init(Vm *vm);
void interrupts_destroy(Vm *vm);

/* False while an exception is pending. */
static inline bool api_enter(Vm *vm)
{
    if (UNLIKELY(vm->unwinding))
        return false;
    vm->api->outermost_calls += !vm->top_frame;
    return true;
}

/* One of these begins each public function that may allocate, and declares `vm`. The last two are
 * for those that can fail. */
#define USE_VM(api_vm)            \
    Vm *vm = vm_from_api(api_vm); \
    USE_RESERVE(&vm->memory_reserve)
#define ENTER_OR(api_vm, failure) \
    USE_VM(api_vm);               \
    NEED_OR(api_enter(vm), failure)
#define ENTER(api_vm) ENTER_OR(api_vm, VITRO_EXCEPTION)

#define API_TRY(expression) TRY_OR(expression, VITRO_EXCEPTION)
#define API_NEED(pointer_or_bool) NEED_OR(pointer_or_bool, VITRO_EXCEPTION)

static inline VitroValue cell_to_api(const void *cell_or_null)
{
    return value_to_api(value_or_exception(cell_or_null));
}

/* What an embedder's callback gave, unless it left an exception pending. */
static inline Value result_from_api(Vm *vm, VitroValue result)
{
    return UNLIKELY(vm->unwinding) ? VALUE_EXCEPTION : value_from_api(result);
}

/* Each answers NULL after throwing a TypeError that says what was wanted. */
Object *api_object(Vm *vm, VitroValue value);
void *api_cell_of_kind(Vm *vm, VitroValue value, CellKind kind, const char *wanted);

/* Source text is a string, or what vitro_typescript has made of one. */
bool api_is_source(Value value);
bool api_source(Vm *vm, VitroValue value, const char *url, Source *out);

/* Terminated text on the heap, which lives while C points into it. The first frees the buffer. */
const char *api_text_from_buffer(Vm *vm, Buffer *buffer, size_t *size);
const char *api_text(Vm *vm, String *string, size_t *size);
