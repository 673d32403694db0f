/* DisposableStack and AsyncDisposableStack. Each builtin's variant is its class's cell kind. */
#include "vm/core/runtime/builtin.h"
#include "vm/core/runtime/disposal.h"
#include "vm/core/runtime/promise.h"

typedef struct DisposableStack {
    Object object;
    HEAP_REF(Disposal) disposal; /* NULL once disposed */
} DisposableStack;

const CellClass disposable_stack_class = {
    .name = "DisposableStack",
    CELL_FIELDS(DisposableStack, disposal, disposal),
};

static bool is_async(const Args *args)
{
    return args_variant(args) == KIND_ASYNC_DISPOSABLE_STACK;
}

static Value new_stack(Vm *vm, const Args *args, Value new_target, Disposal *disposal)
{
    IntrinsicId fallback = is_async(args) ? INTRINSIC_ASYNC_DISPOSABLE_STACK_PROTOTYPE
                                          : INTRINSIC_DISPOSABLE_STACK_PROTOTYPE;
    Object *prototype = NEED(prototype_from_constructor(vm, new_target, fallback));
    DisposableStack *stack = OBJECT_NEW(vm, DisposableStack, args_variant(args), prototype);
    HEAP_SET(vm, stack, disposal, disposal);
    return VALUE(stack);
}

static Value stack_constructor(Vm *vm, const Args *args)
{
    NEED(require_new(vm, args));
    return new_stack(vm, args, args_new_target(args), disposal_new(vm));
}

static DisposableStack *receiver_stack(Vm *vm, const Args *args)
{
    return receiver_of_kind(vm, args, args_variant(args));
}

static Disposal *open_disposal(Vm *vm, const Args *args)
{
    Disposal *disposal = NEED_OR(receiver_stack(vm, args), NULL)->disposal;
    if (!disposal)
        throw_reference_error(vm, "The stack is already disposed");
    return disposal;
}

/* Marks the receiver as disposed and gives its resources, or undefined. */
static Value take_disposal(Vm *vm, const Args *args)
{
    DisposableStack *stack = NEED(receiver_stack(vm, args));
    Disposal *disposal = stack->disposal;
    HEAP_SET(vm, stack, disposal, NULL);
    return disposal ? VALUE(disposal) : VALUE_UNDEFINED;
}

static Value stack_disposed(Vm *vm, const Args *args)
{
    return value_from_bool(!NEED(receiver_stack(vm, args))->disposal);
}

static Value stack_use(Vm *vm, const Args *args)
{
    Disposal *disposal = NEED(open_disposal(vm, args));
    TRY(op_add_disposable(vm, VALUE(disposal), arg(args, 0), value_from_bool(is_async(args))));
    return arg(args, 0);
}

static Value add_callback(Vm *vm, const Args *args, Value callback, Value argument)
{
    Disposal *disposal = NEED(open_disposal(vm, args));
    NEED(require_callable(vm, callback));
    disposal_push(vm, disposal, callback, VALUE_UNDEFINED, argument,
                  is_async(args) ? DISPOSE_ASYNC : DISPOSE_SYNC);
    return argument ? argument : VALUE_UNDEFINED;
}

static Value stack_adopt(Vm *vm, const Args *args)
{
    return add_callback(vm, args, arg(args, 1), arg(args, 0));
}

static Value stack_defer(Vm *vm, const Args *args)
{
    return add_callback(vm, args, arg(args, 0), VALUE_HOLE);
}

static Value stack_move(Vm *vm, const Args *args)
{
    NEED(open_disposal(vm, args));
    return new_stack(vm, args, VALUE_UNDEFINED, AS(Disposal, take_disposal(vm, args)));
}

static Value stack_dispose(Vm *vm, const Args *args)
{
    TRY(op_dispose(vm, TRY(take_disposal(vm, args)), VALUE_HOLE));
    return VALUE_UNDEFINED;
}

static bool run_disposal(Vm *vm, Job *job);

static bool continue_disposal(Vm *vm, Promise *promise, Value disposal, Value error)
{
    static const JobType disposal_job = { run_disposal, "await", true };
    do {
        Value awaited = op_dispose(vm, disposal, error);
        if (!awaited || awaited == VALUE_EXCEPTION)
            return promise_complete(vm, promise, awaited ? awaited : VALUE_UNDEFINED);
        if (promise_await(vm, awaited,
                          job_new(vm, &disposal_job, VALUE(promise), disposal, VALUE_HOLE)))
            return true;
    } while (vm_catch(vm, &error));
    return false;
}

static bool run_disposal(Vm *vm, Job *job)
{
    Value error = job_is_rejection(job) ? job->argument : VALUE_HOLE;
    return continue_disposal(vm, AS(Promise, job->data[0]), job->data[1], error);
}

static Value stack_dispose_async(Vm *vm, const Args *args)
{
    Promise *promise = promise_new(vm);
    Value disposal = take_disposal(vm, args);
    NEED(disposal == VALUE_EXCEPTION ? promise_complete(vm, promise, disposal)
                                     : continue_disposal(vm, promise, disposal, VALUE_HOLE));
    return VALUE(promise);
}

#define STACK_METHODS(kind)                                      \
    METHOD("adopt", stack_adopt, 2, ANY, .variant = (kind)),     \
        METHOD("defer", stack_defer, 1, ANY, .variant = (kind)), \
        GETTER("disposed", stack_disposed, .variant = (kind)),   \
        METHOD("move", stack_move, 0, ANY, .variant = (kind)),   \
        METHOD("use", stack_use, 1, ANY, .variant = (kind))

void build_disposable_stack(Vm *vm)
{
    static const Builtin methods[] = {
        STACK_METHODS(KIND_DISPOSABLE_STACK),
        METHOD("dispose", stack_dispose, 0, ANY, .variant = KIND_DISPOSABLE_STACK),
        { 0 },
    };
    static const ClassSpec spec = {
        CONSTRUCTOR("DisposableStack", stack_constructor, 0, .variant = KIND_DISPOSABLE_STACK),
        .methods = methods,
        .tag = "DisposableStack",
    };
    install_class(vm, &spec, INTRINSIC_DISPOSABLE_STACK, NULL);
    install_alias(vm, INTRINSIC(vm, DISPOSABLE_STACK_PROTOTYPE), SYMBOL(vm, dispose),
                  key_from_text(vm, "dispose"));
}

void build_async_disposable_stack(Vm *vm)
{
    static const Builtin methods[] = {
        STACK_METHODS(KIND_ASYNC_DISPOSABLE_STACK),
        METHOD("disposeAsync", stack_dispose_async, 0, ANY, .variant = KIND_ASYNC_DISPOSABLE_STACK),
        { 0 },
    };
    static const ClassSpec spec = {
        CONSTRUCTOR("AsyncDisposableStack", stack_constructor, 0,
                    .variant = KIND_ASYNC_DISPOSABLE_STACK),
        .methods = methods,
        .tag = "AsyncDisposableStack",
    };
    install_class(vm, &spec, INTRINSIC_ASYNC_DISPOSABLE_STACK, NULL);
    install_alias(vm, INTRINSIC(vm, ASYNC_DISPOSABLE_STACK_PROTOTYPE), SYMBOL(vm, asyncDispose),
                  key_from_text(vm, "disposeAsync"));
}
