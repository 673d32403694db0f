/* The prototype of async iterators, and the async view of a sync iterator. */
#include "vm/builtins/iterator.h"
#include "vm/core/runtime/promise.h"

/* Returns a promise, which `start` either arranges to settle or throws the reason for. */
static Value promise_started_by(Vm *vm, const Args *args,
                                Value (*start)(Vm *, const Args *, Promise *))
{
    Promise *promise = promise_new(vm);
    if (start(vm, args, promise) == VALUE_EXCEPTION)
        NEED(promise_complete(vm, promise, VALUE_EXCEPTION));
    return VALUE(promise);
}

static bool run_disposed(Vm *vm, Job *job)
{
    Value result = job_is_rejection(job) ? vm_rethrow(vm, job->argument) : VALUE_UNDEFINED;
    return promise_complete(vm, AS(Promise, job->data[0]), result);
}

static Value start_dispose(Vm *vm, const Args *args, Promise *promise)
{
    static const JobType disposed_job = { run_disposed, "await", true };
    Value result = TRY(iterator_call_return(vm, args->receiver));
    if (result)
        NEED(promise_await(vm, result,
                           job_new(vm, &disposed_job, VALUE(promise), VALUE_HOLE, VALUE_HOLE)));
    else
        promise_fulfill(vm, promise, VALUE_UNDEFINED);
    return VALUE_UNDEFINED;
}

static Value async_iterator_dispose(Vm *vm, const Args *args)
{
    return promise_started_by(vm, args, start_dispose);
}

void build_async_iterator(Vm *vm)
{
    static const Builtin methods[] = {
        METHOD("[Symbol.asyncIterator]", builtin_return_receiver, 0, NONE),
        METHOD("[Symbol.asyncDispose]", async_iterator_dispose, 0, ANY),
        { 0 },
    };
    Object *prototype = object_new(vm);
    install_builtins(vm, prototype, methods);
    realm_set_intrinsic(vm, INTRINSIC_ASYNC_ITERATOR_PROTOTYPE, prototype);
}

/* Closes `object`, unless it is the hole, for the pending exception. */
static Value abort_object(Vm *vm, Value object)
{
    return iterator_abort(vm, &(Iterator){ object, VALUE_UNDEFINED, .is_done = !object });
}

/* The data: the promise, whether the result is the last, and what to close on a rejection. */
static bool run_unwrap(Vm *vm, Job *job)
{
    Value result;
    if (job_is_rejection(job)) {
        vm_rethrow(vm, job->argument);
        result = abort_object(vm, job->data[2]);
    } else {
        result = iterator_result(vm, job->argument, job->data[1] == VALUE_TRUE);
    }
    return promise_complete(vm, AS(Promise, job->data[0]), result);
}

static Value await_result(Vm *vm, Value result, Value to_close, Promise *promise)
{
    static const JobType unwrap_job = { run_unwrap, "await", true };
    NEED(iterator_check_result(vm, result));
    bool done = to_boolean(TRY(value_get(vm, result, KEY(vm, done))));
    Value value = TRY(value_get(vm, result, KEY(vm, value)));
    if (done)
        to_close = VALUE_HOLE;
    Job *job = job_new(vm, &unwrap_job, VALUE(promise), value_from_bool(done), to_close);
    return promise_await(vm, value, job) ? VALUE_UNDEFINED : abort_object(vm, to_close);
}

static Value start_forward(Vm *vm, const Args *args, Promise *promise)
{
    const IteratorWrapper *wrapper = NEED(receiver_of_kind(vm, args, KIND_ASYNC_FROM_SYNC));
    ResumeMode mode = args_variant(args);
    Value object = wrapper->iterator, method = wrapper->next;
    if (mode != RESUME_NEXT)
        method = TRY(
            value_get_method(vm, object, mode == RESUME_THROW ? KEY(vm, throw) : KEY(vm, return )));
    if (mode == RESUME_RETURN && method == VALUE_UNDEFINED) {
        NEED(promise_resolve(vm, promise, iterator_result(vm, arg(args, 0), true)));
        return VALUE_UNDEFINED;
    }
    if (mode == RESUME_THROW && method == VALUE_UNDEFINED) {
        NEED(iterator_close(vm, &(Iterator){ .object = object, .next = VALUE_UNDEFINED }));
        return throw_type_error(vm, "The iterator does not provide a 'throw' method");
    }
    Value result = TRY(vm_call(vm, method, object, MIN(args->argument_count, 1), args->arguments));
    return await_result(vm, result, mode == RESUME_RETURN ? VALUE_HOLE : object, promise);
}

static Value forward(Vm *vm, const Args *args)
{
    return promise_started_by(vm, args, start_forward);
}

void build_async_from_sync(Vm *vm)
{
    static const Builtin methods[] = {
        METHOD("next", forward, 1, ANY, .flags = BUILTIN_HIDDEN, .variant = RESUME_NEXT),
        METHOD("return", forward, 1, ANY, .flags = BUILTIN_HIDDEN, .variant = RESUME_RETURN),
        METHOD("throw", forward, 1, ANY, .flags = BUILTIN_HIDDEN, .variant = RESUME_THROW),
        { 0 },
    };
    Object *prototype = object_new_with_prototype(vm, INTRINSIC(vm, ASYNC_ITERATOR_PROTOTYPE));
    install_builtins(vm, prototype, methods);
    realm_set_intrinsic(vm, INTRINSIC_ASYNC_FROM_SYNC_PROTOTYPE, prototype);
}
