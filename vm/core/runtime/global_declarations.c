#include "vm/core/runtime/global_declarations.h"

#include "vm/core/runtime/errors.h"
#include "vm/core/runtime/realm.h"

static Value throw_redeclared(Vm *vm, Key name)
{
    return throw_syntax_error(vm, "Identifier '%K' has already been declared", name);
}

/* A console may repeat a declaration of the same kind. */
static bool may_redeclare(const Binding *binding, GlobalKind kind, GlobalSource source)
{
    GlobalKind earlier = binding->cell.flags & BINDING_READ_ONLY ? GLOBAL_CONST : GLOBAL_LET;
    return source == GLOBALS_OF_REPL && kind == earlier;
}

static Value check_declaration(Vm *vm, Realm *realm, Key name, GlobalKind kind, GlobalSource source)
{
    enum { REPLACEABLE = PROPERTY_WRITABLE | PROPERTY_ENUMERABLE };
    const Binding *lexical = realm_find_lexical(vm, realm, name);
    if (kind == GLOBAL_HOISTED)
        return VALUE_UNDEFINED;
    if (lexical)
        return may_redeclare(lexical, kind, source) ? VALUE_UNDEFINED : throw_redeclared(vm, name);
    Descriptor own;
    bool exists = ASK(object_get_own(vm, realm->global, name, &own));
    bool is_fixed = exists && !(own.attributes & PROPERTY_CONFIGURABLE);
    if (kind >= GLOBAL_LET)
        return is_fixed ? throw_redeclared(vm, name) : VALUE_UNDEFINED;
    if (!exists && !ASK(object_is_extensible(vm, realm->global)))
        return throw_type_error(vm, "Cannot define property %K, object is not extensible", name);
    if (kind == GLOBAL_FUNCTION && is_fixed && (own.attributes & REPLACEABLE) != REPLACEABLE)
        return throw_type_error(vm, "Cannot redefine property: %K", name);
    return VALUE_UNDEFINED;
}

static Descriptor variable_descriptor(Value value, bool is_deletable)
{
    return data_descriptor(value, PROPERTY_WRITABLE | PROPERTY_ENUMERABLE |
                                      (is_deletable ? PROPERTY_CONFIGURABLE : 0));
}

static bool declare(Vm *vm, Realm *realm, Key name, GlobalKind kind, GlobalSource source)
{
    if (realm_find_lexical(vm, realm, name))
        return true;
    if (kind >= GLOBAL_LET)
        return realm_declare_lexical(vm, realm, name, kind == GLOBAL_CONST);
    Descriptor fresh = variable_descriptor(VALUE_UNDEFINED, source == GLOBALS_OF_EVAL);
    return ASK_OR(object_has_own(vm, realm->global, name), false) ||
           object_define_own(vm, realm->global, name, &fresh, false) >= 0;
}

/* Nothing is declared unless everything can be. */
Value op_declare_globals(Vm *vm, Value list, Value count, Value source)
{
    Realm *realm = vm_realm(vm);
    const Value *first = AS(ValueArray, list)->values, *end = first + 2 * value_smi(count);
    for (const Value *entry = first; entry != end; entry += 2)
        TRY(check_declaration(vm, realm, entry[0], value_smi(entry[1]), value_smi(source)));
    for (const Value *entry = first; entry != end; entry += 2)
        NEED(declare(vm, realm, entry[0], value_smi(entry[1]), value_smi(source)));
    return VALUE_UNDEFINED;
}

Value op_define_global_function(Vm *vm, Value name, Value function, Value is_deletable)
{
    Object *global = vm_realm(vm)->global;
    Descriptor own, wanted = variable_descriptor(function, is_deletable == VALUE_TRUE);
    if (ASK(object_get_own(vm, global, name, &own)) && !(own.attributes & PROPERTY_CONFIGURABLE))
        wanted = (Descriptor){ .value = function, .fields = HAS_VALUE };
    ASK(object_define_own(vm, global, name, &wanted, true));
    return VALUE_UNDEFINED;
}

Value op_initialize_global(Vm *vm, Value name, Value value)
{
    binding_set(vm, realm_find_lexical(vm, vm_realm(vm), name), value);
    return VALUE_UNDEFINED;
}

Value op_set_hoisted_global(Vm *vm, Value name, Value function)
{
    Realm *realm = vm_realm(vm);
    if (!realm_find_lexical(vm, realm, name))
        ASK(object_set_for(vm, realm->global, name, function, VALUE(realm->global), false));
    return VALUE_UNDEFINED;
}

Value op_has_global(Vm *vm, Value name)
{
    Realm *realm = vm_realm(vm);
    return value_from_bool(realm_find_lexical(vm, realm, name) ||
                           ASK(object_has(vm, realm->global, name)));
}

Value op_delete_global(Vm *vm, Value name)
{
    Realm *realm = vm_realm(vm);
    return value_from_bool(!realm_find_lexical(vm, realm, name) &&
                           ASK(object_delete(vm, realm->global, name, false)));
}
