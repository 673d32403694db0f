#include "vm/core/runtime/private_members.h"

#include "vm/core/bytecode/scope_info.h"
#include "vm/core/objects/builtin_fields.h"
#include "vm/core/runtime/builtin.h"

/* The engine's own private symbols have no name that starts with #. */
static bool is_field(Vm *vm, Key key)
{
    Value name = key_is_private(key) ? AS(Symbol, key)->description : VALUE_UNDEFINED;
    return value_is_string(name) && AS(String, name)->length &&
           chars_at(string_chars(vm, AS(String, name)), 0) == '#';
}

bool private_fields_visit(Vm *vm, Object *object, PrivateVisitor *visit, void *data)
{
    if (!(object_shape(vm, object)->cell.flags & SHAPE_HAS_SPECIAL_PROPERTIES))
        return true;
    for (uint32_t slot = 0; slot < object_shape(vm, object)->count; slot++) {
        Key key = shape_property(object_shape(vm, object), slot)->key;
        Descriptor field;
        if (!is_field(vm, key) || !ordinary_get_own(vm, object, key, &field))
            continue;
        if (key_is_builtin_field(key))
            key = builtin_field_public_name(vm, object, key);
        NEED_OR(!key || visit(data, key, &field), false);
    }
    return true;
}

static Descriptor describe_method(const Context *context, const VariableInfo *variable)
{
    const Value *slots = &context->slots[variable->index];
    if (variable->kind == VARIABLE_PRIVATE_METHOD)
        return data_descriptor(slots[0], 0);
    Value getter = variable->kind == VARIABLE_PRIVATE_SETTER ? VALUE_HOLE : slots[0];
    Value setter = variable->kind == VARIABLE_PRIVATE_GETTER ? VALUE_HOLE : slots[1];
    return accessor_descriptor(getter ?: VALUE_UNDEFINED, setter ?: VALUE_UNDEFINED, 0);
}

/* The context of the class's body, if the object has been given its private methods; else NULL. */
static const Context *branding_context(Vm *vm, Object *object, Value constructor)
{
    const Context *context =
        value_is_kind(constructor, KIND_FUNCTION) ? AS(Function, constructor)->context : NULL;
    while (context && context->scope->kind == SCOPE_HOME)
        context = context->parent;
    if (!context || context->scope->kind != SCOPE_CLASS ||
        (AS(Function, constructor)->info->cell.flags & FUNCTION_BUILTIN))
        return NULL;
    const VariableInfo *brand = scope_info_find(
        context->scope, intern_text(vm, constructor == VALUE(object) ? ".staticBrand" : ".brand"));
    Key key =
        brand && brand->flags & VARIABLE_IN_CONTEXT ? context->slots[brand->index] : VALUE_HOLE;
    return key && shape_find(object_shape(vm, object), key) >= 0 ? context : NULL;
}

static bool visit_class(Vm *vm, Object *object, Value constructor, PrivateVisitor *visit,
                        void *data)
{
    const Context *context = branding_context(vm, object, constructor);
    bool is_static = constructor == VALUE(object);
    for (uint32_t i = 0; context && i < context->scope->cell.size; i++) {
        const VariableInfo *variable = &context->scope->variables[i];
        if (variable->kind < VARIABLE_PRIVATE_METHOD || !(variable->flags & VARIABLE_IN_CONTEXT) ||
            !(variable->flags & VARIABLE_IS_STATIC) == is_static)
            continue;
        Descriptor descriptor = describe_method(context, variable);
        NEED_OR(visit(data, VALUE(variable->name), &descriptor), false);
    }
    return true;
}

bool private_methods_visit(Vm *vm, Object *object, PrivateVisitor *visit, void *data)
{
    NEED_OR(visit_class(vm, object, VALUE(object), visit, data), false);
    Descriptor constructor;
    for (Object *above = object_prototype(vm, object); above; above = object_prototype(vm, above)) {
        if (ordinary_get_own(vm, above, KEY(vm, constructor), &constructor))
            NEED_OR(visit_class(vm, object, constructor.value, visit, data), false);
    }
    return true;
}

typedef struct Search {
    Vm *vm;
    String *name;
    PrivateMember found;
    bool is_ambiguous;
} Search;

/* Two prototypes may name one constructor, so the same method can be met twice. */
static bool match(void *data, Key key, const Descriptor *descriptor)
{
    Search *search = data;
    const Descriptor *earlier = &search->found.descriptor;
    Value name = value_is_string(key) ? key : AS(Symbol, key)->description;
    if (!string_equals(search->vm, AS(String, name), search->name))
        return true;
    search->is_ambiguous |=
        search->found.key &&
        (search->found.key != key || earlier->value != descriptor->value ||
         earlier->getter != descriptor->getter || earlier->setter != descriptor->setter);
    search->found = (PrivateMember){ key, *descriptor };
    return true;
}

static Search search_for(Vm *vm, Value object, String *name)
{
    Search search = { .vm = vm, .name = name };
    if (value_is_object(object)) {
        private_fields_visit(vm, AS(Object, object), match, &search);
        private_methods_visit(vm, AS(Object, object), match, &search);
    }
    return search;
}

bool private_member_exists(Vm *vm, Value object, String *name)
{
    return search_for(vm, object, name).found.key;
}

bool private_member_find(Vm *vm, Value object, String *name, PrivateMember *out)
{
    Search search = search_for(vm, object, name);
    *out = search.found;
    if (!out->key)
        return raised(throw_type_error(vm, "%V has no private member %S", object, name));
    if (search.is_ambiguous)
        return raised(throw_type_error(vm, "%S is ambiguous: more than one class of %V declares it",
                                       name, object));
    return true;
}

static Value get_member(Vm *vm, const Args *args)
{
    String *name = AS(String, arg(args, 0));
    PrivateMember member;
    NEED(private_member_find(vm, args->receiver, name, &member));
    if (!descriptor_is_accessor(&member.descriptor))
        return member.descriptor.value;
    if (member.descriptor.getter == VALUE_UNDEFINED)
        return throw_type_error(vm, "'%S' was defined without a getter", name);
    return CALL(vm, member.descriptor.getter, args->receiver);
}

static Value set_member(Vm *vm, const Args *args)
{
    String *name = AS(String, arg(args, 0));
    PrivateMember member;
    NEED(private_member_find(vm, args->receiver, name, &member));
    if (key_is_private(member.key))
        return value_from_answer(object_set_for(vm, AS(Object, args->receiver), member.key,
                                                arg(args, 1), args->receiver, true));
    if (!descriptor_is_accessor(&member.descriptor))
        return throw_type_error(vm, "Private method '%S' is not writable", name);
    if (member.descriptor.setter == VALUE_UNDEFINED)
        return throw_type_error(vm, "'%S' was defined without a setter", name);
    return CALL(vm, member.descriptor.setter, args->receiver, arg(args, 1));
}

static Value has_member(Vm *vm, const Args *args)
{
    if (!value_is_object(args->receiver))
        return throw_type_error(vm, "Cannot use 'in' operator to search for '%V' in %V",
                                arg(args, 0), args->receiver);
    return value_from_bool(private_member_exists(vm, args->receiver, AS(String, arg(args, 0))));
}

Value private_access_function(Vm *vm, PrivateAccess access)
{
    static const Builtin builtins[] = {
        [PRIVATE_GET] = METHOD("", get_member, 1, NONE, .flags = BUILTIN_HIDDEN),
        [PRIVATE_SET] = METHOD("", set_member, 2, WRITES_FIRST, .flags = BUILTIN_HIDDEN),
        [PRIVATE_HAS] = METHOD("", has_member, 1, NONE, .flags = BUILTIN_HIDDEN),
    };
    return VALUE(native_function_new(vm, &builtins[access]));
}
