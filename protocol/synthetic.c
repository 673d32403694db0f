#include "protocol/synthetic.h"

#include "protocol/members.h"
#include "protocol/remote_object.h"
#include "protocol/runtime.h"
#include "vm/core/bytecode/scope_info.h"

enum { MARK_SLOT };

Value synthetic_new(Inspector *inspector, SyntheticKind kind, Value subject, Value detail)
{
    Vm *vm = inspector->vm;
    Synthetic *mark = (Synthetic *)value_array_new(vm, 3);
    HEAP_SET(vm, mark, subject, subject);
    HEAP_SET(vm, mark, detail, detail);
    HEAP_SET(vm, mark, tag, value_from_smi(kind));
    bool is_list = kind == SYNTHETIC_ENTRIES || kind == SYNTHETIC_SCOPES;
    Object *object = is_list ? &OBJECT_NEW(vm, Array, KIND_ARRAY, NULL)->object
                             : object_new_with_prototype(vm, NULL);
    object_add(vm, object, runtime_of(inspector)->synthetic_key.value, VALUE(mark), 0);
    return VALUE(object);
}

const Synthetic *synthetic_of(Inspector *inspector, Value value)
{
    if (!value_is_object(value))
        return NULL;
    const Shape *shape = object_shape(inspector->vm, AS(Object, value));
    if (shape->prototype || !shape->count ||
        shape_property(shape, MARK_SLOT)->key != runtime_of(inspector)->synthetic_key.value)
        return NULL;
    return AS(Synthetic, object_slot(inspector->vm, AS(Object, value), MARK_SLOT));
}

Value synthetic_entries(Inspector *inspector, Object *source)
{
    return synthetic_new(inspector, SYNTHETIC_ENTRIES, VALUE(source),
                         value_from_int64(inspector->vm, members_entry_count(source)));
}

static bool fill_entries(Inspector *inspector, Array *list, Object *source)
{
    Value key, value;
    for (EntryWalk walk = members_walk_entries(source);
         list->length < LISTED_MEMBERS_MAX && members_next_entry(&walk, &key, &value);)
        NEED_OR(array_append(inspector->vm, list,
                             synthetic_new(inspector, SYNTHETIC_ENTRY, value, key)),
                false);
    return true;
}

static bool is_shown(const VariableInfo *variable)
{
    return variable_is_visible(variable) && variable->flags & VARIABLE_IN_CONTEXT;
}

static bool has_shown_variable(const Context *context)
{
    for (uint32_t i = 0; context->scope && i < context->scope->cell.size; i++)
        if (is_shown(&context->scope->variables[i]))
            return true;
    return false;
}

/* The subject of each scope, innermost first. */
static bool list_scopes(Vm *vm, Function *closure, ValueList *scopes)
{
    Realm *realm = closure->info->realm;
    for (Context *context = closure->context; context; context = context->parent)
        if (has_shown_variable(context))
            NEED_OR(value_list_push(vm, scopes, VALUE(context)), false);
    if (object_shape(vm, realm->lexicals)->count)
        NEED_OR(value_list_push(vm, scopes, VALUE(realm)), false);
    return value_list_push(vm, scopes, VALUE(realm->global));
}

Value synthetic_scopes(Inspector *inspector, Function *closure)
{
    ValueList scopes = { 0 };
    if (!list_scopes(inspector->vm, closure, &scopes))
        remote_recover(inspector->vm);
    return synthetic_new(inspector, SYNTHETIC_SCOPES, VALUE(closure),
                         value_from_smi((int32_t)scopes.count));
}

static bool fill_scopes(Inspector *inspector, Array *list, Function *closure)
{
    ValueList scopes = { 0 };
    NEED_OR(list_scopes(inspector->vm, closure, &scopes), false);
    for (uint32_t i = 0; i < scopes.count; i++) {
        Value scope =
            synthetic_new(inspector, SYNTHETIC_SCOPE, value_list_get(&scopes, i), VALUE_HOLE);
        NEED_OR(array_append(inspector->vm, list, scope), false);
    }
    return true;
}

/* Leaves out a variable that is not initialized. */
static bool add_variable(Vm *vm, Object *object, Key name, Value value)
{
    if (value_is_kind(value, KIND_BINDING))
        value = AS(Binding, value)->value;
    return value == VALUE_HOLE || object_create_data(vm, object, name, value);
}

static bool fill_context(Vm *vm, Object *object, const Context *context)
{
    for (uint32_t i = 0; i < context->scope->cell.size; i++) {
        const VariableInfo *variable = &context->scope->variables[i];
        if (is_shown(variable))
            NEED_OR(add_variable(vm, object, VALUE(variable->name),
                                 variable_peek(vm, context, variable)),
                    false);
    }
    return true;
}

static bool fill_lexicals(Vm *vm, Object *object, const Object *lexicals)
{
    const Shape *shape = object_shape(vm, lexicals);
    for (uint32_t slot = 0; slot < shape->count; slot++) {
        Key name = shape_property(shape, slot)->key;
        if (name != VALUE_HOLE)
            NEED_OR(add_variable(vm, object, name, object_slot(vm, lexicals, slot)), false);
    }
    return true;
}

static bool fill(Inspector *inspector, Object *object, const Synthetic *mark)
{
    Vm *vm = inspector->vm;
    Value subject = mark->subject;
    switch (synthetic_kind(mark)) {
    case SYNTHETIC_ENTRIES:
        return fill_entries(inspector, (Array *)object, AS(Object, subject));
    case SYNTHETIC_ENTRY:
        return add_variable(vm, object, key_from_text(vm, "key"), mark->detail) &&
               add_variable(vm, object, KEY(vm, value), subject);
    case SYNTHETIC_SCOPES:
        return fill_scopes(inspector, (Array *)object, AS(Function, subject));
    case SYNTHETIC_SCOPE:
        return value_is_kind(subject, KIND_CONTEXT)
                   ? fill_context(vm, object, AS(Context, subject))
                   : fill_lexicals(vm, object, AS(Realm, subject)->lexicals);
    default:
        return true;
    }
}

Value synthetic_open(Inspector *inspector, Value value)
{
    Vm *vm = inspector->vm;
    const Synthetic *mark = synthetic_of(inspector, value);
    if (!mark)
        return value;
    if (synthetic_kind(mark) == SYNTHETIC_SCOPE && value_is_object(mark->subject))
        return mark->subject;
    Object *object = AS(Object, value);
    bool is_empty = object->cell.kind == KIND_ARRAY ? !AS(Array, value)->length
                                                    : object_shape(vm, object)->count == 1;
    if (is_empty && !fill(inspector, object, mark))
        remote_recover(vm);
    return value;
}

bool synthetic_is_truncated(Inspector *inspector, Value value)
{
    const Synthetic *mark = synthetic_of(inspector, value);
    return mark && synthetic_kind(mark) == SYNTHETIC_ENTRIES &&
           value_number(mark->detail) > LISTED_MEMBERS_MAX;
}
