/* The walk that hands each parsed value, with its source text, to a reviver. */
#include "vm/core/objects/proxy.h"
#include "vm/core/runtime/call.h"
#include "vm/core/runtime/conversions.h"
#include "vm/core/runtime/properties.h"
#include "vm/json/syntax.h"

static Value revive(Vm *vm, Value reviver, Object *holder, Key key, Object *records);

static bool revive_member(Vm *vm, Value reviver, Object *holder, Key key, Object *records)
{
    Value value = TRY_OR(revive(vm, reviver, holder, key, records), false);
    if (value == VALUE_UNDEFINED)
        return object_delete(vm, holder, key, false) >= 0;
    Descriptor descriptor = data_descriptor(value, PROPERTY_DEFAULT);
    return object_define_own(vm, holder, key, &descriptor, false) >= 0;
}

static bool revive_members(Vm *vm, Value reviver, Object *object, Object *records)
{
    NEED_OR(vm_check_recursion(vm), false);
    if (ASK_OR(value_is_array(vm, VALUE(object)), false)) {
        uint64_t length;
        NEED_OR(length_of_array_like(vm, object, &length), false);
        for (uint64_t i = 0; i < length; i++)
            NEED_OR(vm_poll(vm) &&
                        revive_member(vm, reviver, object, key_from_index(vm, i), records),
                    false);
        return true;
    }
    ValueList names = { 0 };
    NEED_OR(list_enumerable(vm, object, LIST_KEYS, &names), false);
    for (uint32_t i = 0; i < names.count; i++) {
        Key key = key_from_string(vm, AS(String, value_list_get(&names, i)));
        NEED_OR(revive_member(vm, reviver, object, key, records), false);
    }
    return true;
}

/* The source in the value's record, or the hole if the reviver has since put the value there. */
static Value recorded_source(Vm *vm, Object *records, Key key, Value value)
{
    Descriptor entry;
    if (!records || !ordinary_get_own(vm, records, key, &entry))
        return VALUE_HOLE;
    const ValueArray *record = AS(ValueArray, entry.value);
    return same_value(vm, record->values[RECORD_VALUE], value) ? record->values[RECORD_SOURCE]
                                                               : VALUE_HOLE;
}

static Value revive(Vm *vm, Value reviver, Object *holder, Key key, Object *records)
{
    Value value = TRY(object_get(vm, holder, key));
    Value source = recorded_source(vm, records, key, value);
    Object *context = object_new(vm);
    if (value_is_object(value))
        NEED(revive_members(vm, reviver, AS(Object, value), AS(Object, source)));
    else if (source)
        object_add(vm, context, KEY(vm, source), source, PROPERTY_DEFAULT);
    return CALL(vm, reviver, VALUE(holder), key_to_value(vm, key), value, VALUE(context));
}

Value json_revive(Vm *vm, String *text, Value reviver)
{
    Object *records = object_new_with_prototype(vm, NULL), *root = object_new(vm);
    object_add(vm, root, KEY(vm, empty), TRY(json_parse_recording(vm, text, records)),
               PROPERTY_DEFAULT);
    return revive(vm, reviver, root, KEY(vm, empty), records);
}
