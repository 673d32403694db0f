/* module.h: module records, and the steps from source to a running graph: load, link, evaluate.
 * The host finds and reads modules. Each realm remembers them by URL and type. */
#pragma once
#include "vm/compiler/compile.h"
#include "vm/core/objects/collection.h"
#include "vm/core/runtime/promise.h"

typedef enum ModuleType { MODULE_JAVASCRIPT, MODULE_JSON } ModuleType;

typedef enum ModuleStatus {
    MODULE_UNLINKED,
    MODULE_LINKED,
    MODULE_EVALUATING,
    MODULE_EVALUATING_ASYNC,
    MODULE_EVALUATED,
} ModuleStatus;

typedef struct Module Module;

struct Module {
    Cell cell;
    HEAP_REF(String) url;
    HEAP_REF(Function) body; /* NULL in a synthetic module; its context is the module's scope */
    HEAP_REF(ValueArray) requests;     /* as compile_module gave them */
    HEAP_REF(ValueArray) links;        /* likewise */
    HEAP_REF(ValueArray) dependencies; /* the Module for each request, once loaded */
    HEAP_REF(Collection) exports;      /* by interned name: a Binding, or the number of a link */
    HEAP_REF(Bytes) visits;            /* marks on the links, for resolving exports */
    HEAP_REF(Binding) namespace;
    HEAP_REF(Object) meta;
    HEAP_REF(Object) exporter;    /* of a deferred module that has not run */
    HEAP_REF(Array) late_imports; /* that wait for it: a Module, its link's number, and so on */
    HEAP_REF(Module) cycle_root;
    HEAP_REF(Array) async_parents;
    HEAP_REF(Promise) promise; /* of an evaluation that was asked of this module */
    HEAP_REF(Promise) outcome; /* of the evaluation that reached it, to predict rejections by */
    HEAP_REF(Promise) arrival; /* only in a stand-in: fulfilled when its wait is over */
    HEAP_REF(Module) arrived;  /* what it stood for, unless that failed with `error` */
    HeapValue error;           /* what its evaluation threw, or the hole */
    uint64_t async_order;      /* nonzero while it waits or runs asynchronously */
    uint64_t ancestor_index;
    uint32_t request_count, link_count;
    uint32_t pending_count; /* dependencies that it waits for */
    uint8_t status;         /* ModuleStatus */
    bool has_stars, has_late_imports;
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
Module *module_from_source(Vm *vm, Source source);
Module *module_from_json(Vm *vm, String *text, String *url);
Module *module_new_synthetic(Vm *vm, String *url);
bool module_set_export(Vm *vm, Module *synthetic, String *name, Value value);
bool module_export_all(Vm *vm, Module *synthetic, Object *exports);

/* A synthetic module that calls `exporter` when its turn comes, and exports all of the result. */
Module *module_new_deferred(Vm *vm, String *url, Object *exporter);

/* A loader that must wait gives a stand-in, and later, in the same realm, its module; or NULL, with
 * the exception pending. False only on termination. */
Module *module_new_awaited(Vm *vm, String *url);
bool module_arrive(Vm *vm, Module *awaited, ModuleType type, Module *module);

/* Makes imports of its URL find a module that did not come from the loader: a program's entry. */
bool module_register(Vm *vm, Module *module);

/* Undoes that, or a loader's load, for both types. False if the realm had no such module. */
bool module_forget(Vm *vm, String *url);

/* The module that an import would find, from the loader unless the realm has it already. */
Module *module_find(Vm *vm, String *specifier, String *referrer, ModuleType type);
Module *module_at(Vm *vm, String *url, ModuleType type);

/* Loads all that the module depends on, and binds their imports. Runs no script, and fails if the
 * loader must wait for one. */
bool module_link(Vm *vm, Module *module);

/* Runs a linked graph. An exception rejects the promise, which counts as unhandled like any other.
 * NULL only on termination. */
Promise *module_evaluate(Vm *vm, Module *module);

/* Of a linked module. */
Object *module_namespace(Vm *vm, Module *module);

/* Links and evaluates, and settles `promise` with the namespace, as import() does. With a NULL
 * module it rejects it with the pending exception. False only on termination. */
bool module_run(Vm *vm, Module *module, Promise *promise);

/* Links and evaluates at once, as `require` does. */
Value module_require(Vm *vm, Module *module);
