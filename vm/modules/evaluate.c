/* Runs a linked graph depth first, one strongly connected component at a time. A module that has
 * top-level await, or depends on one that is waiting, finishes later, from a job. */
#include "vm/core/runtime/call.h"
#include "vm/modules/graph.h"

typedef struct Evaluation {
    ValueList stack; /* modules whose component is not complete */
    uint64_t start;  /* the clock when it began */
} Evaluation;

static Value run_body(Vm *vm, Module *module)
{
    NEED(!module->exporter || module_run_exporter(vm, module));
    NEED(!module->has_late_imports || module_check_late_imports(vm, module));
    return module->body ? CALL(vm, VALUE(module->body), VALUE_UNDEFINED) : VALUE_UNDEFINED;
}

static void finish(Vm *vm, Module *module, Value error)
{
    module->status = MODULE_EVALUATED;
    module->async_order = 0;
    HEAP_SET(vm, module, error, error);
    if (module->promise && error)
        promise_pass_rejection(vm, module->promise, error);
    else if (module->promise)
        promise_fulfill(vm, module->promise, VALUE_UNDEFINED);
}

static uint32_t parent_count(const Module *module)
{
    return module->async_parents ? module->async_parents->length : 0;
}

static Module *parent_at(const Module *module, uint32_t index)
{
    return AS(Module, module->async_parents->object.elements->values[index]);
}

/* Fails a module and, depth first, all that wait for it. */
static bool fail_with_ancestors(Vm *vm, Module *origin, Value error)
{
    ValueList stack = { 0 };
    NEED_OR(value_list_push(vm, &stack, VALUE(origin)), false);
    while (stack.count) {
        Module *module = AS(Module, stack.array->values[--stack.count]);
        if (module->status == MODULE_EVALUATED)
            continue;
        finish(vm, module, error);
        for (uint32_t i = parent_count(module); i--;)
            NEED_OR(value_list_push(vm, &stack, VALUE(parent_at(module, i))), false);
    }
    return true;
}

static bool release_parents(Vm *vm, const Module *module, ValueList *ready)
{
    for (uint32_t i = 0; i < parent_count(module); i++) {
        Module *parent = parent_at(module, i);
        if (!parent->error && !parent->cycle_root->error && !--parent->pending_count)
            NEED_OR(value_list_push(vm, ready, VALUE(parent)), false);
    }
    return true;
}

static int compare_order(const void *left, const void *right)
{
    const Module *a = *(Module *const *)left, *b = *(Module *const *)right;
    return (a->async_order > b->async_order) - (a->async_order < b->async_order);
}

/* The modules that can run now that this one is done, in the order in which they began to wait. */
static bool gather_ready(Vm *vm, const Module *done, ValueList *ready)
{
    NEED_OR(release_parents(vm, done, ready), false);
    for (uint32_t i = 0; i < ready->count; i++) {
        const Module *module = AS(Module, value_list_get(ready, i));
        NEED_OR(module_has_await(module) || release_parents(vm, module, ready), false);
    }
    value_list_sort(vm, ready, compare_order);
    return true;
}

static bool start_async_body(Vm *vm, Module *module);

static bool run_released(Vm *vm, Module *module)
{
    if (module->status == MODULE_EVALUATED)
        return true;
    if (module_has_await(module) ? !start_async_body(vm, module)
                                 : run_body(vm, module) == VALUE_EXCEPTION) {
        Value error;
        return vm_catch(vm, &error) && fail_with_ancestors(vm, module, error);
    }
    if (!module_has_await(module))
        finish(vm, module, VALUE_HOLE);
    return true;
}

static bool run_body_settled(Vm *vm, Job *job)
{
    Module *module = AS(Module, job->data[1]);
    if (job_is_rejection(job))
        return fail_with_ancestors(vm, module, job->argument);
    if (module->status == MODULE_EVALUATED)
        return true;
    finish(vm, module, VALUE_HOLE);
    ValueList ready = { 0 };
    NEED_OR(gather_ready(vm, module, &ready), false);
    for (uint32_t i = 0; i < ready.count; i++)
        NEED_OR(run_released(vm, AS(Module, value_list_get(&ready, i))), false);
    return true;
}

static bool start_async_body(Vm *vm, Module *module)
{
    static const JobType settled_job = { run_body_settled, "await", true };
    Promise *promise = AS(Promise, TRY_OR(run_body(vm, module), false));
    promise_add_reaction(
        vm, promise, job_new(vm, &settled_job, VALUE(module->outcome), VALUE(module), VALUE_HOLE));
    return true;
}

static bool rethrow_error(Vm *vm, const Module *module)
{
    return !module->error || vm_rethrow(vm, module->error) != VALUE_EXCEPTION;
}

/* Takes account of a dependency that has been visited. */
static bool depend_on(Vm *vm, Module *module, Module *dependency)
{
    if (dependency->status == MODULE_EVALUATING) {
        module->ancestor_index = MIN(module->ancestor_index, dependency->ancestor_index);
    } else {
        dependency = dependency->cycle_root;
        NEED_OR(rethrow_error(vm, dependency), false);
    }
    if (!dependency->async_order)
        return true;
    if (!dependency->async_parents)
        HEAP_SET(vm, dependency, async_parents, NEED_OR(array_new(vm, 1), false));
    module->pending_count++;
    return array_append(vm, dependency->async_parents, VALUE(module));
}

static void close_component(Vm *vm, Evaluation *evaluation, Module *root)
{
    Module *module;
    do {
        module = AS(Module, evaluation->stack.array->values[--evaluation->stack.count]);
        module->status = module->async_order ? MODULE_EVALUATING_ASYNC : MODULE_EVALUATED;
        HEAP_SET(vm, module, cycle_root, root);
    } while (module != root);
}

static bool visit(Vm *vm, Evaluation *evaluation, Module *module, Promise *outcome)
{
    if (module->status == MODULE_EVALUATING && module->ancestor_index <= evaluation->start)
        return throw_type_error(vm, "Module '%S' is still being evaluated", module->url) !=
               VALUE_EXCEPTION;
    if (module->status != MODULE_LINKED)
        return rethrow_error(vm, module);
    NEED_OR(vm_check_recursion(vm) && value_list_push(vm, &evaluation->stack, VALUE(module)),
            false);
    uint64_t index = module->ancestor_index = ++vm->module_clock;
    module->status = MODULE_EVALUATING;
    HEAP_SET(vm, module, outcome, outcome);
    for (uint32_t i = 0; i < module->request_count; i++) {
        Module *dependency = AS(Module, module->dependencies->values[i]);
        NEED_OR(visit(vm, evaluation, dependency, outcome) && depend_on(vm, module, dependency),
                false);
    }
    if (module->pending_count || module_has_await(module)) {
        module->async_order = ++vm->module_clock;
        NEED_OR(module->pending_count || start_async_body(vm, module), false);
    } else {
        TRY_OR(run_body(vm, module), false);
    }
    if (module->ancestor_index == index)
        close_component(vm, evaluation, module);
    return true;
}

/* After an exception or a termination, which stays pending, ends the modules that were under way.
 */
static bool evaluate(Vm *vm, Module *module, Promise *outcome)
{
    Evaluation evaluation = { .start = vm->module_clock };
    if (visit(vm, &evaluation, module, outcome))
        return true;
    Value error;
    bool is_caught = vm_catch(vm, &error);
    if (!is_caught)
        error = VALUE(error_new(vm, ERROR_PLAIN, intern_text(vm, "Evaluation was terminated")));
    for (uint32_t i = 0; i < evaluation.stack.count; i++)
        finish(vm, AS(Module, value_list_get(&evaluation.stack, i)), error);
    return is_caught && raised(vm_rethrow(vm, error));
}

bool module_evaluate_now(Vm *vm, Module *module)
{
    return evaluate(vm, module->cycle_root ? module->cycle_root : module, NULL);
}

Promise *module_evaluate(Vm *vm, Module *module)
{
    assert(module->status != MODULE_UNLINKED);
    if (module->cycle_root)
        module = module->cycle_root;
    if (module->promise)
        return module->promise;
    Promise *promise = promise_new(vm);
    if (!evaluate(vm, module, promise)) {
        Value error;
        NEED_OR(vm_catch(vm, &error), NULL);
        promise_pass_rejection(vm, promise, error);
        return promise;
    }
    HEAP_SET(vm, module, promise, promise);
    if (!module->async_order)
        promise_fulfill(vm, promise, VALUE_UNDEFINED);
    return promise;
}
