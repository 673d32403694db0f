/* module.h: module records, and the steps from source to a running graph: load, link, evaluate.
 * The host finds and reads modules. Each realm remembers them by URL and type. */
#pragma once
#include "vm/objects/collection.h"
#include "vm/runtime/promise.h"

typedef enum ModuleType { MODULE_JAVASCRIPT, MODULE_JSON } ModuleType;

typedef enum ModuleStatus {
    MODULE_NEW,
    MODULE_LOADED, /* as is everything that it requests */
    MODULE_LINKED,
    MODULE_EVALUATING,
    MODULE_EVALUATING_ASYNC,
    MODULE_EVALUATED,
} ModuleStatus;

typedef struct Module Module;

struct Module {
    Cell cell;
    HEAP_REF(Realm) realm;
    HEAP_REF(String) url;
    HEAP_REF(Function) body; /* NULL in a synthetic module; its context is the module's scope */
    HEAP_REF(Coroutine) coroutine;
    HEAP_REF(Array) requests;     /* of ModuleRequest, in source order */
    HEAP_REF(Array) links;        /* of ModuleLink */
    HEAP_REF(Collection) exports; /* by name: a Binding, or a ModuleLink that is not resolved yet */
    HEAP_REF(Binding) namespace;
    HEAP_REF(Object) meta;
    HEAP_REF(Module) cycle_root;
    HEAP_REF(Array) async_parents;
    HEAP_REF(Promise) promise; /* of the evaluation that started here */
    HeapValue error;           /* what its evaluation threw, or the hole */
    uint64_t async_order;      /* nonzero while it waits or runs asynchronously */
    uint32_t ancestor_index, pending_count;
    uint8_t status; /* ModuleStatus */
    bool is_visited;
};

/* Set vm->module_loader to allow imports. Each function answers NULL or false after throwing. */
typedef struct ModuleLoader {
    void *data;
    /* The URL that a specifier means in the script or module at `referrer`, which may be empty. */
    String *(*resolve)(Vm *vm, void *data, String *specifier, String *referrer);
    /* Called once for each URL and type that loads; uses one of the constructors below. */
    Module *(*load)(Vm *vm, void *data, String *url, ModuleType type);
    /* Fills a new import.meta. May be NULL. */
    bool (*fill_meta)(Vm *vm, void *data, Module *module, Object *meta);
} ModuleLoader;

/* Modules of the current realm. The first two may throw a SyntaxError. */
Module *module_from_source(Vm *vm, String *source, String *url);
Module *module_from_json(Vm *vm, String *text, String *url);
Module *module_new_synthetic(Vm *vm, String *url);
bool module_set_export(Vm *vm, Module *synthetic, String *name, Value value);

/* Makes imports of its URL find a module that did not come from the loader: a program's entry. */
bool module_register(Vm *vm, Module *module);

/* The module that an import would find, from the loader unless the realm has it already. */
Module *module_find(Vm *vm, String *specifier, String *referrer, ModuleType type);

/* Loads all that the module depends on, and binds their imports. Runs no script. */
bool module_link(Vm *vm, Module *module);

/* Runs a linked graph. An exception rejects the promise, which counts as unhandled like any other.
 * NULL only on termination. */
Promise *module_evaluate(Vm *vm, Module *module);

/* Of a linked module. */
Object *module_namespace(Vm *vm, Module *module);

/* What the compiler reports of a module's text. */

typedef struct ModuleRequest {
    Cell cell;
    HEAP_REF(String) specifier;
    HEAP_REF(String) type;              /* the value of that attribute, or NULL */
    HEAP_REF(String) unknown_attribute; /* the key of any other, or NULL */
    HEAP_REF(Module) module;            /* once loaded */
    uint32_t position;
} ModuleRequest;

/* An imported or exported variable is a slot of the body's context that holds a Binding. Linking
 * fills these slots before the body is first called. Names are interned.
 *
 *                            request   import_name   export_name   slot
 *   import { a as v }        yes       a                           v's
 *   import * as v            yes                                   v's
 *   export { v as b }                                b             v's, even if v is an import
 *   export { a as b } from   yes       a             b
 *   export * as b from       yes                     b
 *   export * from            yes */
typedef struct ModuleLink {
    Cell cell;
    HEAP_REF(ModuleRequest) request;
    HEAP_REF(String) import_name;
    HEAP_REF(String) export_name;
    int32_t slot; /* or -1 */
    uint32_t position;
} ModuleLink;

ModuleRequest *module_add_request(Vm *vm, Module *module, String *specifier, uint32_t position);
void module_request_add_attribute(Vm *vm, ModuleRequest *request, String *key, String *value);
bool module_add_link(Vm *vm, Module *module, ModuleRequest *request, String *import_name,
                     String *export_name, int32_t slot, uint32_t position);

/* Reports the module's requests and links, sets its script's `module`, and gives its body: a
 * closure over a new context for the module's scope. Calling that, which linking does, initializes
 * the functions and vars and suspends like a generator. Resuming it runs the statements, as an
 * async function if it has FUNCTION_ASYNC. */
Function *compile_module(Vm *vm, Module *module, String *source, String *url);
