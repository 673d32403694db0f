/* The lower half of scopes.h: finds where one variable lives. */
#include "vm/core/runtime/conversions.h"
#include "vm/core/runtime/debug_hooks.h"
#include "vm/core/runtime/operations.h"
#include "vm/core/runtime/realm.h"
#include "vm/debug/scopes.h"

static bool has_context(const ScopeInfo *scope)
{
    return scope->cell.flags & SCOPE_HAS_CONTEXT;
}

Context *scope_context(const FrameIterator *it, const ScopeInfo *scope)
{
    for (; scope != it->info->outer_scope && scope->kind != SCOPE_MODULE; scope = scope->parent) {
        Value context = has_context(scope)
                            ? frame_read_register(it, (int32_t)scope->context_register)
                            : VALUE_UNDEFINED;
        if (context != VALUE_UNDEFINED)
            return AS(Context, context);
    }
    return frame_function(it)->context;
}

void scope_chain_next(ScopeLink *link)
{
    if (scope_link_has_context(link))
        link->context = link->context->parent;
    link->info = link->info->parent;
    link->is_own &= link->info != link->frame->it.info->outer_scope;
}

Context *scope_complete_contexts(const ScopeLink *innermost)
{
    Vm *vm = innermost->frame->it.vm;
    Context *first = innermost->context, *last = NULL;
    for (ScopeLink link = *innermost; link.is_own && !scope_link_has_context(&link);
         scope_chain_next(&link)) {
        if (!has_context(link.info))
            continue;
        /* A deferred context has a slot for each variable, and at most one more. */
        Context *stand_in = context_new(vm, link.context, link.info, link.info->cell.size + 1);
        if (last)
            HEAP_SET(vm, last, parent, stand_in);
        else
            first = stand_in;
        last = stand_in;
    }
    return first;
}

static bool runs_scope(const DebugFrame *frame, const ScopeLink *wanted)
{
    for (ScopeLink link = scope_chain_begin(frame); link.is_own; scope_chain_next(&link)) {
        if (link.info == wanted->info)
            return link.context == wanted->context;
    }
    return false;
}

/* Only a context can tell one run of an enclosing function's scope from another. */
const DebugFrame *scope_find_owner(const ScopeLink *link, DebugFrame *found)
{
    if (link->is_own)
        return link->frame;
    if (!has_context(link->info))
        return NULL;
    for (FrameIterator it = frames_begin_all(link->frame->it.vm); it.frame; frames_next(&it)) {
        if (it.info != link->info->function)
            continue;
        *found = debug_frame_at(&it);
        if (runs_scope(found, link))
            return found;
    }
    return NULL;
}

static Value read_copy(const ScopeLink *link, uint16_t copy)
{
    Value value = copy ? link->context->slots[copy - 1] : VALUE_HOLE;
    return value == VALUE_HOLE ? VALUE_NOT_RETAINED : value;
}

/* Saved registers descend, as on the stack. */
static const Value *saved_register(const Coroutine *coroutine, uint32_t index)
{
    uint32_t last = coroutine->function->info->bytecode->register_count - 1;
    return &coroutine->registers->values[last - index];
}

const Coroutine *scope_awaiting_module(const ScopeLink *link)
{
    if (link->info->kind != SCOPE_MODULE || !link->info->receiver_copy)
        return NULL;
    const Coroutine *coroutine = AS(Coroutine, link->context->slots[link->info->receiver_copy - 1]);
    return coroutine && coroutine->is_suspended ? coroutine : NULL;
}

/* For a register of a frame that is not on the stack. */
static Value read_retained(const ScopeLink *link, const VariableInfo *variable)
{
    const Coroutine *module = scope_awaiting_module(link);
    if (!module)
        return read_copy(link, variable->copy);
    uint32_t position = function_position_at(module->function->info, module->resume_offset - 1);
    return variable_register_is_stale(variable, position)
               ? VALUE_HOLE
               : *saved_register(module, variable->index);
}

static Value as_this(Vm *vm, const FunctionInfo *info, Value receiver)
{
    if (info->cell.flags & FUNCTION_STRICT || receiver == VALUE_NOT_RETAINED)
        return receiver;
    return value_is_nullish(receiver) ? VALUE(info->realm->global) : VALUE(to_object(vm, receiver));
}

static Value make_arguments(const FrameIterator *it)
{
    Vm *vm = it->vm;
    ValueList values = { 0 };
    for (uint32_t i = 0; i < frame_argument_count(it); i++)
        NEED(value_list_push(vm, &values, frame_argument(it, i)));
    return value_or_exception(
        arguments_object_new(vm, frame_function(it), value_list_values(&values), values.count));
}

static Value read_implicit(const ScopeLink *link, const DebugFrame *owner, ImplicitVariable which)
{
    if (which == IMPLICIT_THIS)
        return as_this(link->frame->it.vm, link->info->function,
                       owner ? frame_receiver(&owner->it)
                             : read_copy(link, link->info->receiver_copy));
    if (!owner)
        return VALUE_NOT_RETAINED;
    if (which == IMPLICIT_ARGUMENTS)
        return make_arguments(&owner->it);
    return which == IMPLICIT_CALLEE ? VALUE(frame_function(&owner->it))
                                    : frame_get_new_target(&owner->it);
}

Value scope_read_register(const DebugFrame *frame, const VariableInfo *variable)
{
    return variable_register_is_stale(variable, frame->position)
               ? VALUE_HOLE
               : frame_read_register(&frame->it, (int32_t)variable->index);
}

Value scope_read(const ScopeLink *link, int32_t index)
{
    DebugFrame found;
    if (index < 0)
        return read_implicit(link, scope_find_owner(link, &found), index);
    const VariableInfo *variable = &link->info->variables[index];
    if (variable->flags & VARIABLE_IN_CONTEXT)
        return variable_peek(link->frame->it.vm, link->context, variable);
    const DebugFrame *owner = scope_find_owner(link, &found);
    return owner ? scope_read_register(owner, variable) : read_retained(link, variable);
}

/* Where a frame's return address is kept changes when more frames are pushed. */
static FrameIterator refreshed(const FrameIterator *old)
{
    FrameIterator it = frames_begin_all(old->vm);
    while (it.frame != old->frame || it.inline_depth != old->inline_depth)
        frames_next(&it);
    return it;
}

static void write_slot(Vm *vm, Context *context, const VariableInfo *variable, Value value)
{
    if (variable->flags & VARIABLE_IN_BINDING)
        binding_set(vm, AS(Binding, context->slots[variable->index]), value);
    else
        HEAP_SET(vm, context, slots[variable->index], value);
    if (variable->flags & VARIABLE_IS_FINAL)
        vm_discard_optimized_code(vm);
}

/* Only a data property, so that no script runs. */
static bool write_property(Vm *vm, const Context *context, const VariableInfo *variable,
                           Value value)
{
    if (variable_peek(vm, context, variable) == VALUE_HOLE)
        return false;
    Object *object = AS(Object, context->slots[variable->index]);
    Descriptor changed = { .value = value, .fields = HAS_VALUE };
    return object_define_own(vm, object, variable_property_key(vm, context, variable), &changed,
                             false) > 0;
}

typedef struct SavedWrite {
    const ScopeLink *link;
    const VariableInfo *variable;
    Value value;
} SavedWrite;

static void write_if_suspended(Cell *cell, void *data)
{
    const SavedWrite *write = data;
    const Coroutine *coroutine = (const Coroutine *)cell;
    const ScopeInfo *scope = write->link->info;
    if (cell->kind != KIND_COROUTINE || !coroutine->is_suspended || !coroutine->registers ||
        coroutine->function->info != scope->function)
        return;
    const ScopeInfo *in_force = function_scope_at(scope->function, coroutine->resume_offset);
    while (in_force && in_force != scope)
        in_force = in_force->parent;
    if (in_force &&
        *saved_register(coroutine, scope->context_register) == VALUE(write->link->context))
        heap_store(write->link->frame->it.vm, coroutine->registers,
                   saved_register(coroutine, write->variable->index), write->value);
}

/* The copy may be that of a coroutine which will resume, and only the heap knows which. */
static void write_copy(const ScopeLink *link, const VariableInfo *variable, Value value)
{
    Vm *vm = link->frame->it.vm;
    HEAP_SET(vm, link->context, slots[variable->copy - 1], value);
    if (link->info->function->cell.flags & (FUNCTION_GENERATOR | FUNCTION_ASYNC))
        heap_for_each_cell(vm, write_if_suspended, &(SavedWrite){ link, variable, value });
}

bool scope_write(const ScopeLink *link, int32_t index, Value value)
{
    if (index < 0)
        return false;
    Vm *vm = link->frame->it.vm;
    const VariableInfo *variable = &link->info->variables[index];
    DebugFrame found;
    const DebugFrame *owner;
    if (variable->flags & VARIABLE_IN_PROPERTY)
        return write_property(vm, link->context, variable, value);
    if (variable->flags & VARIABLE_IN_CONTEXT) {
        write_slot(vm, link->context, variable, value);
    } else if ((owner = scope_find_owner(link, &found))) {
        FrameIterator it = refreshed(&owner->it);
        frame_write_register(&it, (int32_t)variable->index, value);
    } else if (read_retained(link, variable) != VALUE_NOT_RETAINED) {
        write_copy(link, variable, value);
    } else {
        return false;
    }
    return true;
}

Value debug_frame_this(const DebugFrame *frame)
{
    Vm *vm = frame->it.vm;
    const FunctionInfo *info = frame->it.info;
    if (info->form != FORM_ARROW && info->form != FORM_PROGRAM &&
        info->form != FORM_DERIVED_CONSTRUCTOR)
        return as_this(vm, info, frame_receiver(&frame->it));
    for (ScopeLink link = scope_chain_begin(frame); link.info; scope_chain_next(&link)) {
        if (link.info->kind == SCOPE_MODULE)
            return VALUE_UNDEFINED;
        if (link.info->kind != SCOPE_FUNCTION || link.info->function->form == FORM_ARROW)
            continue;
        const VariableInfo *variable = scope_info_find(link.info, ATOM(vm, this));
        Value value = scope_read(&link, variable ? (int32_t)(variable - link.info->variables)
                                                 : IMPLICIT_THIS);
        return value == VALUE_HOLE || value == VALUE_NOT_RETAINED ? VALUE_UNDEFINED : value;
    }
    return VALUE(info->realm->global);
}
