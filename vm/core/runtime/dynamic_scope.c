/* dynamic_scope.c: eval, and the names that only running code can find.
 * A holder is the object of a `with`, or the one that keeps the variables added by sloppy evals. */
#include "vm/core/compiler.h"
#include "vm/core/runtime/builtin.h"
#include "vm/core/runtime/debug_hooks.h"

const CellClass eval_variables_class = { .name = "EvalVariables" };

Value op_new_eval_variables(Vm *vm)
{
    return VALUE(OBJECT_NEW(vm, Object, KIND_EVAL_VARIABLES, NULL));
}

Value op_declare_eval_variable(Vm *vm, Value holder, Value name)
{
    if (!ASK(object_has_own(vm, AS(Object, holder), name)))
        object_add(vm, AS(Object, holder), name, VALUE_UNDEFINED, PROPERTY_DEFAULT);
    return VALUE_UNDEFINED;
}

/* `found` is what an inner scope has already given, or undefined. */
Value op_find_holder(Vm *vm, Value found, Value candidate, Value name)
{
    Object *object = AS(Object, candidate);
    if (found != VALUE_UNDEFINED || !ASK(object_has(vm, object, name)))
        return found;
    if (object->cell.kind == KIND_EVAL_VARIABLES)
        return candidate;
    Value hidden = TRY(object_get(vm, object, SYMBOL(vm, unscopables)));
    bool is_hidden =
        value_is_object(hidden) && to_boolean(TRY(object_get(vm, AS(Object, hidden), name)));
    return is_hidden ? VALUE_UNDEFINED : candidate;
}

/* The name may have been deleted since it was found. */
static int still_holds(Vm *vm, Value holder, Key name, Value is_strict)
{
    int has = object_has(vm, AS(Object, holder), name);
    if (has || is_strict == VALUE_FALSE)
        return has;
    throw_reference_error(vm, "%K is not defined", name);
    return -1;
}

Value op_get_from_holder(Vm *vm, Value holder, Value name, Value is_strict)
{
    return ASK(still_holds(vm, holder, name, is_strict)) ? object_get(vm, AS(Object, holder), name)
                                                         : VALUE_UNDEFINED;
}

Value op_set_in_holder(Vm *vm, Value holder, Value name, Value value, Value is_strict)
{
    ASK(still_holds(vm, holder, name, is_strict));
    ASK(object_set_for(vm, AS(Object, holder), name, value, holder, is_strict == VALUE_TRUE));
    return VALUE_UNDEFINED;
}

Value op_receiver_of_holder(Vm *vm, Value holder)
{
    return value_is_kind(holder, KIND_EVAL_VARIABLES) ? VALUE_UNDEFINED : holder;
}

/* Gives the function that a direct eval calls in place of `eval`. */
Value op_prepare_eval(Vm *vm, Value source, Value scope, Value context, Value is_strict)
{
    FunctionInfo *info = NEED(
        compile_direct_eval(vm, AS(String, source), AS(ScopeInfo, scope), is_strict == VALUE_TRUE));
    return VALUE(function_new(vm, info, AS(Context, context)));
}

static Value indirect_eval(Vm *vm, const Args *args)
{
    Value source = arg(args, 0);
    if (!value_is_string(source))
        return source;
    Function *body = NEED(compile_global_eval(vm, AS(String, source)));
    return CALL(vm, VALUE(body), VALUE_UNDEFINED);
}

void build_eval(Vm *vm)
{
    static const Builtin eval = METHOD("eval", indirect_eval, 1, NONE);
    realm_set_intrinsic(vm, INTRINSIC_EVAL, builtin_new(vm, &eval));
}

/* A closure made by a debugger's evaluation can outlive the debugger. */
static Value throw_frame_is_gone(Vm *vm)
{
    return throw_reference_error(vm, "A variable of a frame is no longer available");
}

Value op_get_frame_variable(Vm *vm, Value frame, Value scope, Value index)
{
    if (!vm->debug_hooks)
        return throw_frame_is_gone(vm);
    return vm->debug_hooks->read_variable(vm, frame, AS(ScopeInfo, scope), value_smi(index));
}

Value op_set_frame_variable(Vm *vm, Value frame, Value scope, Value index, Value value)
{
    if (!vm->debug_hooks)
        return throw_frame_is_gone(vm);
    NEED(vm->debug_hooks->write_variable(vm, frame, AS(ScopeInfo, scope), value_smi(index), value));
    return VALUE_UNDEFINED;
}
