/* symbol.c: Symbol, its prototype and the registry. */
#include "vm/core/objects/symbol_registry.h"
#include "vm/core/runtime/builtin.h"

static Value symbol_constructor(Vm *vm, const Args *args)
{
    if (args_new_target(args) != VALUE_UNDEFINED)
        return throw_type_error(vm, "Symbol is not a constructor");
    Value description = arg(args, 0);
    if (description != VALUE_UNDEFINED)
        description = VALUE(NEED(to_string(vm, description)));
    return VALUE(symbol_new(vm, description, 0));
}

static Value symbol_for(Vm *vm, const Args *args)
{
    return symbol_registered(vm, NEED(to_string(vm, arg(args, 0))));
}

static Value symbol_key_for(Vm *vm, const Args *args)
{
    if (!value_is_symbol(arg(args, 0)))
        return throw_is_not(vm, arg(args, 0), "a symbol");
    const Symbol *symbol = AS(Symbol, arg(args, 0));
    return symbol->cell.flags & SYMBOL_REGISTERED ? symbol->description : VALUE_UNDEFINED;
}

static Value symbol_value_of(Vm *vm, const Args *args)
{
    Value value = unwrap_primitive(args->receiver);
    return value_is_symbol(value) ? value : throw_incompatible_receiver(vm, args);
}

static Value symbol_description(Vm *vm, const Args *args)
{
    return AS(Symbol, TRY(symbol_value_of(vm, args)))->description;
}

static Value symbol_prototype_to_string(Vm *vm, const Args *args)
{
    return value_or_exception(symbol_to_string(vm, AS(Symbol, TRY(symbol_value_of(vm, args)))));
}

static const Builtin symbol_statics[] = {
    METHOD("for", symbol_for, 1, NONE),
    METHOD("keyFor", symbol_key_for, 1, NONE),
    { 0 },
};

static const Builtin symbol_methods[] = {
    METHOD("toString", symbol_prototype_to_string, 0, NONE),
    METHOD("valueOf", symbol_value_of, 0, NONE),
    GETTER("description", symbol_description),
    { 0 },
};

static const Builtin to_primitive_builtin =
    METHOD("[Symbol.toPrimitive]", symbol_value_of, 1, NONE);

static const ClassSpec symbol_spec = {
    .constructor = CONSTRUCTOR("Symbol", symbol_constructor, 0),
    .statics = symbol_statics,
    .methods = symbol_methods,
    .tag = "Symbol",
};

void build_symbol(Vm *vm)
{
    Object *constructor = install_class(vm, &symbol_spec, INTRINSIC_SYMBOL, NULL);
#define X(name) object_add(vm, constructor, key_from_text(vm, #name), SYMBOL(vm, name), 0);
    WELL_KNOWN_SYMBOLS(X)
#undef X
    object_add(vm, INTRINSIC(vm, SYMBOL_PROTOTYPE), SYMBOL(vm, toPrimitive),
               VALUE(builtin_new(vm, &to_primitive_builtin)), PROPERTY_CONFIGURABLE);
}
