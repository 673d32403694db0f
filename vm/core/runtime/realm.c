/* realm.c: creates realms, and builds their intrinsics and assumptions on demand. */
#include "vm/core/runtime/realm.h"

#include "vm/core/runtime/call.h"

#define X(NAME, builder, global) void builder(Vm *vm);
INTRINSICS(X)
#undef X

#define X(NAME, check) bool check(Vm *vm, Validity *validity);
ASSUMPTIONS(X)
#undef X

static const struct {
    void (*build)(Vm *vm);
    const char *global_name;
} intrinsic_table[] = {
#define X(NAME, builder, global) { builder, global },
    INTRINSICS(X)
#undef X
};

static bool (*const assumption_checks[])(Vm *, Validity *) = {
#define X(NAME, check) check,
    ASSUMPTIONS(X)
#undef X
};

const CellClass realm_class = {
    .name = "Realm",
    CELL_FIELDS(Realm, global, intrinsics[INTRINSIC_COUNT - 1]),
};

/* What the slot of a global property holds until the property is first used. */
enum { TOKEN_REALM, TOKEN_INTRINSIC, TOKEN_SIZE };

static void add_lazy_global(Vm *vm, Realm *realm, IntrinsicId id)
{
    ValueArray *token = value_array_new(vm, TOKEN_SIZE);
    value_array_set(vm, token, TOKEN_REALM, VALUE(realm));
    value_array_set(vm, token, TOKEN_INTRINSIC, value_from_smi(id));
    object_add(vm, realm->global, key_from_text(vm, intrinsic_table[id].global_name), VALUE(token),
               PROPERTY_HIDDEN | PROPERTY_LAZY);
}

Value realm_build_lazy_global(Vm *vm, Object *global, Value token)
{
    const Value *fields = AS(ValueArray, token)->values;
    return VALUE(
        realm_intrinsic(vm, AS(Realm, fields[TOKEN_REALM]), value_smi(fields[TOKEN_INTRINSIC])));
}

Value realm_standard_global(Vm *vm, Realm *realm, Chars name)
{
    for (IntrinsicId id = 0; id < INTRINSIC_COUNT; id++) {
        const char *text = intrinsic_table[id].global_name;
        if (text && chars_equal(name, chars_latin1(text, strlen(text))))
            return VALUE(realm_intrinsic(vm, realm, id));
    }
    return VALUE_HOLE;
}

static void add_globals(Vm *vm, Realm *realm)
{
    Object *global = realm->global;
    for (IntrinsicId id = 0; id < INTRINSIC_COUNT; id++)
        if (intrinsic_table[id].global_name)
            add_lazy_global(vm, realm, id);
    object_add(vm, global, key_from_text(vm, "globalThis"), VALUE(global), PROPERTY_HIDDEN);
    object_add(vm, global, KEY(vm, undefined), VALUE_UNDEFINED, 0);
    object_add(vm, global, key_from_text(vm, "NaN"), value_box_double(vm, NAN), 0);
    object_add(vm, global, key_from_text(vm, "Infinity"), value_box_double(vm, INFINITY), 0);
}

Realm *realm_new(Vm *vm)
{
    Realm *realm = HEAP_NEW(vm, Realm, KIND_REALM);
    realm->id = ++vm->last_realm_id;
    HEAP_SET(vm, realm, native_info, function_info_new(vm, realm, FUNCTION_NATIVE));
    NEED_OR(vm_enter_realm(vm, realm, 0), NULL);
    HEAP_SET(vm, realm, lexicals, object_new_with_prototype(vm, NULL));
    object_make_dictionary(vm, realm->lexicals, 0);
    prototype_serve_arrays(vm, INTRINSIC(vm, OBJECT_PROTOTYPE));
    HEAP_SET(vm, realm, global, global_object_new(vm, INTRINSIC(vm, OBJECT_PROTOTYPE)));
    add_globals(vm, realm);
    vm_leave_realm(vm);
    return realm;
}

void build_pristine_realm(Vm *vm)
{
    realm_set_intrinsic(vm, INTRINSIC_PRISTINE_REALM, realm_new(vm));
    vm->last_realm_id--; /* debuggers number the program's realms with no gap */
}

bool realm_make_current(Vm *vm, Realm *realm)
{
    if (realm == vm_realm(vm))
        return false;
    if (!vm_enter_realm(vm, realm, 0))
        UNREACHABLE();
    return true;
}

void realm_build_intrinsic(Vm *vm, Realm *realm, IntrinsicId id)
{
    bool is_foreign = realm_make_current(vm, realm);
    intrinsic_table[id].build(vm);
    if (is_foreign)
        vm_leave_realm(vm);
    assert(realm->intrinsics[id]);
}

IntrinsicId intrinsic_named(const char *global_name)
{
    for (IntrinsicId id = 0; id < INTRINSIC_COUNT; id++) {
        if (intrinsic_table[id].global_name &&
            !strcmp(intrinsic_table[id].global_name, global_name))
            return id;
    }
    UNREACHABLE();
}

void realm_set_intrinsic(Vm *vm, IntrinsicId id, const void *cell)
{
    Realm *realm = vm_realm(vm);
    assert(!realm->intrinsics[id] || realm->intrinsics[id] == VALUE(cell));
    heap_store(vm, realm, &realm->intrinsics[id], VALUE(cell));
}

bool realm_check_assumption(Vm *vm, Realm *realm, AssumptionId id)
{
    bool is_foreign = realm_make_current(vm, realm);
    Validity *validity = validity_new(vm);
    bool answer = assumption_checks[id](vm, validity);
    if (is_foreign)
        vm_leave_realm(vm);
    heap_store(vm, realm, &realm->assumptions[id], VALUE(validity));
    realm->assumption_answers[id] = answer;
    return answer;
}
