/* Promise.all, allSettled, any and race. A plain promise gets one reaction and no functions. */
#include "vm/core/runtime/capability.h"
#include "vm/core/runtime/iteration.h"

typedef struct Combination {
    Cell cell;
    HEAP_REF(Capability) capability;
    ValueList outcomes; /* a hole for each that is not known yet */
    uint32_t remaining; /* one more while the input is being read */
    uint8_t combinator;
} Combination;

const CellClass combination_class = {
    .name = "Combination",
    CELL_FIELDS(Combination, capability, outcomes.array),
};

/* Is such an outcome kept for later? Any other settles the combined promise at once. */
static bool collects(const Combination *combination, bool is_rejection)
{
    return combination->combinator == COMBINE_ALL_SETTLED ||
           combination->combinator == (is_rejection ? COMBINE_ANY : COMBINE_ALL);
}

/* What the combined promise is settled with, once every outcome is in. */
static Value combined_result(Vm *vm, Combination *combination)
{
    Array *outcomes = NEED(array_from_list(vm, &combination->outcomes));
    if (combination->combinator != COMBINE_ANY)
        return VALUE(outcomes);
    return VALUE(aggregate_error_new(vm, outcomes, intern_text(vm, "All promises were rejected")));
}

static Value describe_outcome(Vm *vm, Value value, bool is_rejection)
{
    Object *outcome = object_new(vm);
    Value status = is_rejection ? KEY(vm, rejected) : KEY(vm, fulfilled);
    object_add(vm, outcome, KEY(vm, status), status, PROPERTY_DEFAULT);
    object_add(vm, outcome, is_rejection ? KEY(vm, reason) : KEY(vm, value), value,
               PROPERTY_DEFAULT);
    return VALUE(outcome);
}

static Value collect(Vm *vm, Combination *combination, Value index, Value value, bool is_rejection)
{
    if (!combination->remaining || value_list_get(&combination->outcomes, value_smi(index)))
        return VALUE_UNDEFINED;
    if (combination->combinator == COMBINE_ALL_SETTLED)
        value = describe_outcome(vm, value, is_rejection);
    value_array_set(vm, combination->outcomes.array, value_smi(index), value);
    if (--combination->remaining)
        return VALUE_UNDEFINED;
    Value capability = VALUE(combination->capability);
    Value result = TRY(combined_result(vm, combination));
    return combination->combinator == COMBINE_ANY ? capability_reject(vm, capability, result)
                                                  : capability_resolve(vm, capability, result);
}

static Value element_function(Vm *vm, const Args *args)
{
    const Value *data = args_callee(args)->data;
    return collect(vm, AS(Combination, data[0]), data[1], arg(args, 0), args_variant(args));
}

static Value element_handler(Vm *vm, Combination *combination, Value index, bool is_rejection)
{
    static const Builtin builtins[] = {
        METHOD("", element_function, 1, ANY),
        METHOD("", element_function, 1, ANY, .variant = true),
    };
    if (collects(combination, is_rejection))
        return native_closure(vm, &builtins[is_rejection], VALUE(combination), index);
    return is_rejection ? combination->capability->reject : combination->capability->resolve;
}

static bool run_element(Vm *vm, Job *job)
{
    Combination *combination = AS(Combination, job->data[1]);
    Value result;
    if (collects(combination, job_is_rejection(job)))
        result = collect(vm, combination, job->data[2], job->argument, job_is_rejection(job));
    else if (job_is_rejection(job))
        result = capability_pass_rejection(vm, job->data[0], job->argument);
    else
        result = capability_resolve(vm, job->data[0], job->argument);
    return result != VALUE_EXCEPTION;
}

static const JobType element_jobs[] = {
    [COMBINE_ALL] = { run_element, "Promise.all", true },
    [COMBINE_ALL_SETTLED] = { run_element, "Promise.allSettled", false },
    [COMBINE_ANY] = { run_element, "Promise.any", false },
    [COMBINE_RACE] = { run_element, "Promise.race", true },
};

static Value add_element(Vm *vm, Combination *combination, Value constructor, Value resolve,
                         Value item)
{
    ValueList outcomes = combination->outcomes;
    Value index = value_from_smi((int32_t)outcomes.count);
    NEED(value_list_push(vm, &outcomes, VALUE_HOLE));
    combination->outcomes = outcomes;
    heap_barrier(vm, combination, &combination->outcomes.array, VALUE(outcomes.array));

    bool is_original = constructor == VALUE(INTRINSIC(vm, PROMISE)) &&
                       resolve == VALUE(INTRINSIC(vm, PROMISE_RESOLVE));
    Value promise = TRY(is_original ? promise_coerce(vm, constructor, item)
                                    : CALL(vm, resolve, constructor, item));
    combination->remaining++;
    if (is_original && promise_is_plain(vm, promise)) {
        promise_add_reaction(vm, AS(Promise, promise),
                             job_new(vm, &element_jobs[combination->combinator],
                                     VALUE(combination->capability), VALUE(combination),
                                     combination->combinator == COMBINE_RACE ? VALUE_HOLE : index));
        return VALUE_UNDEFINED;
    }
    Value handlers[] = { element_handler(vm, combination, index, false),
                         element_handler(vm, combination, index, true) };
    return promise_invoke_then(vm, promise, COUNT_OF(handlers), handlers);
}

static Value add_elements(Vm *vm, Combination *combination, Value constructor, Value iterable)
{
    Value resolve = TRY(object_get(vm, AS(Object, constructor), KEY(vm, resolve)));
    NEED(require_callable(vm, resolve));
    Iterator iterator;
    NEED(iterator_open(vm, iterable, &iterator));
    for (Value item; (item = TRY(iterator_step(vm, &iterator)));)
        if (add_element(vm, combination, constructor, resolve, item) == VALUE_EXCEPTION)
            return iterator_abort(vm, &iterator);
    if (--combination->remaining || combination->combinator == COMBINE_RACE)
        return VALUE_UNDEFINED;
    Value result = TRY(combined_result(vm, combination));
    return combination->combinator == COMBINE_ANY
               ? vm_throw(vm, result)
               : capability_resolve(vm, VALUE(combination->capability), result);
}

Value promise_combine(Vm *vm, Combinator combinator, Value constructor, Value iterable)
{
    Capability *capability = NEED(capability_with_functions(vm, constructor));
    Combination *combination = HEAP_NEW(vm, Combination, KIND_COMBINATION);
    HEAP_INIT(combination, capability, capability);
    combination->combinator = combinator;
    combination->remaining = 1;
    if (add_elements(vm, combination, constructor, iterable) == VALUE_EXCEPTION)
        TRY(capability_complete(vm, VALUE(capability), VALUE_EXCEPTION));
    return capability->promise;
}
