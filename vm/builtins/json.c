/* The JSON object. */
#include "vm/core/runtime/builtin.h"
#include "vm/json/syntax.h"

const CellClass raw_json_class = { .name = "RawJSON", CELL_FIELDS(RawJson, text, text) };

static Value json_parse(Vm *vm, const Args *args)
{
    String *text = NEED(to_string(vm, arg(args, 0)));
    Value reviver = arg(args, 1);
    return value_is_callable(reviver) ? json_revive(vm, text, reviver) : json_to_value(vm, text);
}

static Value json_stringify(Vm *vm, const Args *args)
{
    return json_from_value(vm, arg(args, 0), arg(args, 1), arg(args, 2));
}

static Value json_raw(Vm *vm, const Args *args)
{
    String *text = NEED(to_string(vm, arg(args, 0)));
    if (value_is_object(TRY(json_to_value(vm, text))) || json_is_space(string_unit(text, 0)) ||
        json_is_space(string_unit(text, text->length - 1)))
        return throw_syntax_error(vm, "JSON.rawJSON takes one primitive, with no space around it");
    RawJson *raw = OBJECT_NEW(vm, RawJson, KIND_RAW_JSON, NULL);
    HEAP_SET(vm, raw, text, text);
    object_add(vm, &raw->object, key_from_text(vm, "rawJSON"), VALUE(text), PROPERTY_ENUMERABLE);
    ordinary_set_integrity(vm, &raw->object, true);
    return VALUE(raw);
}

static Value json_is_raw(Vm *vm, const Args *args)
{
    return value_from_bool(value_is_kind(arg(args, 0), KIND_RAW_JSON));
}

static const Builtin functions[] = {
    METHOD("parse", json_parse, 2, NONE),
    METHOD("stringify", json_stringify, 3, NONE),
    METHOD("rawJSON", json_raw, 1, NONE),
    METHOD("isRawJSON", json_is_raw, 1, NONE),
    { 0 },
};

void build_json(Vm *vm)
{
    install_namespace(vm, INTRINSIC_JSON, INTRINSIC(vm, OBJECT_PROTOTYPE), functions, "JSON");
}
