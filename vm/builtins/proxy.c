/* proxy.c: the Proxy constructor. */
#include "vm/core/objects/proxy.h"

#include "vm/core/runtime/builtin.h"

static Value create_proxy(Vm *vm, const Args *args)
{
    if (!value_is_object(arg(args, 0)) || !value_is_object(arg(args, 1)))
        return throw_type_error(vm, "Cannot create proxy with a non-object as target or handler");
    return VALUE(proxy_new(vm, AS(Object, arg(args, 0)), AS(Object, arg(args, 1))));
}

static Value proxy_constructor(Vm *vm, const Args *args)
{
    NEED(require_new(vm, args));
    return create_proxy(vm, args);
}

static Value revoke(Vm *vm, const Args *args)
{
    proxy_revoke(vm, AS(Proxy, args_callee(args)->data[0]));
    return VALUE_UNDEFINED;
}

static const Builtin revoke_builtin = METHOD("", revoke, 0, ANY);

static Value proxy_revocable(Vm *vm, const Args *args)
{
    Value proxy = TRY(create_proxy(vm, args));
    Value revoker = native_closure(vm, &revoke_builtin, proxy, VALUE_UNDEFINED);
    Object *result = object_new(vm);
    object_add(vm, result, key_from_text(vm, "proxy"), proxy, PROPERTY_DEFAULT);
    object_add(vm, result, key_from_text(vm, "revoke"), revoker, PROPERTY_DEFAULT);
    return VALUE(result);
}

static const Builtin constructor_builtin = CONSTRUCTOR("Proxy", proxy_constructor, 2);

static const Builtin proxy_statics[] = {
    METHOD("revocable", proxy_revocable, 2, NONE),
    { 0 },
};

void build_proxy(Vm *vm)
{
    Function *constructor = builtin_new(vm, &constructor_builtin);
    function_materialize(vm, constructor);
    install_builtins(vm, &constructor->object, proxy_statics);
    realm_set_intrinsic(vm, INTRINSIC_PROXY, constructor);
}
