/* typed_array_callbacks.c: the methods of typed arrays that loop over a callback. */
#include "vm/builtins/callback_methods.h"
#include "vm/builtins/privates.h"
#include "vm/builtins/typed_array.h"

static Value private_length(Vm *vm, const Args *args)
{
    return value_from_int64(vm, NEED(typed_array_validate(vm, arg(args, 0)))->length);
}

static Value private_species_create(Vm *vm, const Args *args)
{
    uint32_t length = (uint32_t)value_number(args->arguments[1]);
    return value_or_exception(typed_array_species_create(vm, AS(TypedArray, arg(args, 0)), length));
}

const Builtin typed_array_privates[] = {
    PRIVATE("$typedLength", private_length, NONE),
    PRIVATE("$typedSpeciesCreate", private_species_create, NONE),
    { 0 },
};

/* clang-format off */
#define OPEN_TYPED(name) "const array = this, length = $typedLength(array);" CHECK_CALLBACK

const Builtin typed_array_callback_methods[] = {
    CALLBACK_METHODS(OPEN_TYPED, "true"),
    LOOP_METHOD("map", OPEN_TYPED,
                "const result = $typedSpeciesCreate(array, length);"
                ASCENDING "result[i] = " VISIT("array[i]") ";"
                "return result;"),
    LOOP_METHOD("filter", OPEN_TYPED,
                "const kept = [];"
                ASCENDING "{"
                "  const item = array[i];"
                "  if (" VISIT("item") ") $define(kept, kept.length, item);"
                "}"
                "const result = $typedSpeciesCreate(array, kept.length);"
                "for (let i = 0; i < kept.length; i++) result[i] = kept[i];"
                "return result;"),
    { 0 },
};
/* clang-format on */
