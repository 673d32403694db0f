/* import() and import.meta. */
#include "vm/core/runtime/builtin.h"
#include "vm/core/runtime/properties.h"
#include "vm/modules/graph.h"

static bool run_evaluated(Vm *vm, Job *job)
{
    Value result = job_is_rejection(job) ? vm_rethrow(vm, job->argument)
                                         : VALUE(module_namespace(vm, AS(Module, job->data[1])));
    return promise_complete(vm, AS(Promise, job->data[0]), result);
}

/* The data: the promise, the module and its realm. */
static bool run_again(Vm *vm, Job *job)
{
    NEED_OR(vm_enter_realm(vm, AS(Realm, job->data[2]), 0), false);
    Module *module = module_follow_arrival(vm, AS(Module, job->data[1]));
    bool ok = module_run(vm, module, AS(Promise, job->data[0]));
    vm_leave_realm(vm);
    return ok;
}

bool module_run(Vm *vm, Module *module, Promise *promise)
{
    static const JobType evaluated_job = { run_evaluated, "import", true };
    static const JobType arrived_job = { run_again, "import", true };
    Module *awaited;
    if (!module || !module_try_link(vm, module, &awaited))
        return promise_complete(vm, promise, VALUE_EXCEPTION);
    if (awaited) {
        promise_add_reaction(
            vm, awaited->arrival,
            job_new(vm, &arrived_job, VALUE(promise), VALUE(module), VALUE(vm_realm(vm))));
        return true;
    }
    Promise *evaluation = NEED_OR(module_evaluate(vm, module), false);
    promise_add_reaction(vm, evaluation,
                         job_new(vm, &evaluated_job, VALUE(promise), VALUE(module), VALUE_HOLE));
    return true;
}

/* The data: the promise, the importing script and the specifier. The argument is the type. */
static bool run_import(Vm *vm, Job *job)
{
    const Script *script = AS(Script, job->data[1]);
    NEED_OR(vm_enter_realm(vm, script->realm, 0), false);
    Module *module =
        module_find(vm, AS(String, job->data[2]), script->referrer, value_smi(job->argument));
    bool ok = module_run(vm, module, AS(Promise, job->data[0]));
    vm_leave_realm(vm);
    return ok;
}

/* The ModuleType, as a smi. */
static Value read_options(Vm *vm, Value options)
{
    ModuleType type = MODULE_JAVASCRIPT;
    Value attributes =
        value_is_object(options) ? TRY(value_get(vm, options, key_from_text(vm, "with"))) : options;
    if (attributes == VALUE_UNDEFINED)
        return value_from_smi(type);
    if (!value_is_object(attributes))
        return throw_type_error(vm, "The options and attributes of import() must be objects");
    ValueList entries = { 0 };
    NEED(list_enumerable(vm, AS(Object, attributes), LIST_ENTRIES, &entries));
    for (uint32_t i = 0; i < entries.count; i++) {
        const Value *entry = AS(Object, value_list_get(&entries, i))->elements->values;
        if (!value_is_string(entry[1]))
            return throw_type_error(vm, "Import attribute %V must be a string", entry[0]);
        NEED(module_read_attribute(vm, AS(String, entry[0]), AS(String, entry[1]), ERROR_TYPE,
                                   &type));
    }
    return value_from_smi(type);
}

Value op_import(Vm *vm, Value script, Value specifier, Value options)
{
    static const JobType import_job = { run_import, "import", true };
    Promise *promise = promise_new(vm);
    String *text = to_string(vm, specifier);
    Value type = text ? read_options(vm, options) : VALUE_EXCEPTION;
    if (type == VALUE_EXCEPTION)
        return promise_complete(vm, promise, type) ? VALUE(promise) : VALUE_EXCEPTION;
    Job *job = job_new(vm, &import_job, VALUE(promise), script, VALUE(text));
    HEAP_SET(vm, job, argument, type);
    jobs_enqueue(vm, job);
    return VALUE(promise);
}

Value op_import_meta(Vm *vm, Value script)
{
    Module *module = AS(Module, AS(Script, script)->module);
    if (!module->meta) {
        const ModuleLoader *loader = vm->module_loader;
        Object *meta = object_new_with_prototype(vm, NULL);
        NEED(!loader || !loader->fill_meta || loader->fill_meta(vm, loader->data, module, meta));
        HEAP_SET(vm, module, meta, meta);
    }
    return VALUE(module->meta);
}
