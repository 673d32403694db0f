#include "protocol/values.h"

#include "protocol/remote_object.h"
#include "vm/core/runtime/properties.h"

#define NOT_JSON "Object couldn't be returned by value"

enum { MAX_DEPTH = 1000, MAX_BYTES = 256 << 20 };

static Value array_from_json(Vm *vm, const cJSON *tree)
{
    Array *array = NEED(array_new(vm, 0));
    for (const cJSON *child = tree->child; child; child = child->next)
        NEED(array_append(vm, array, TRY(values_from_json(vm, child))));
    return VALUE(array);
}

static Value object_from_json(Vm *vm, const cJSON *tree)
{
    Object *object = object_new(vm);
    for (const cJSON *child = tree->child; child; child = child->next) {
        Key key = key_from_string(vm, NEED(json_text_to_string(vm, child->string)));
        NEED(object_create_data(vm, object, key, TRY(values_from_json(vm, child))));
    }
    return VALUE(object);
}

Value values_from_json(Vm *vm, const cJSON *tree)
{
    NEED(vm_check_recursion(vm));
    if (cJSON_IsArray(tree))
        return array_from_json(vm, tree);
    if (cJSON_IsObject(tree))
        return object_from_json(vm, tree);
    if (cJSON_IsString(tree))
        return value_or_exception(json_text_to_string(vm, tree->valuestring));
    if (cJSON_IsNumber(tree))
        return value_from_double(vm, tree->valuedouble);
    return cJSON_IsBool(tree) ? value_from_bool(cJSON_IsTrue(tree)) : VALUE_NULL;
}

static const char *write_value(Vm *vm, Buffer *out, Value value, int depth);

static const char *write_array(Vm *vm, Buffer *out, Array *array, int depth)
{
    json_begin_array(out, NULL);
    for (uint32_t i = 0; i < array->length; i++) {
        Value element = TRY_OR(object_get_index(vm, &array->object, i), NOT_JSON);
        const char *problem = write_value(vm, out, element, depth + 1);
        if (problem)
            return problem;
    }
    json_end_array(out);
    return NULL;
}

/* Undefined for a property that is left out. */
static Value listed_value(Vm *vm, Object *object, Key key)
{
    if (value_is_symbol(key) || !ASK(object_has_enumerable(vm, object, key)))
        return VALUE_UNDEFINED;
    return object_get(vm, object, key);
}

static const char *write_object(Vm *vm, Buffer *out, Object *object, int depth)
{
    ValueList keys = { 0 };
    NEED_OR(object_own_keys(vm, object, &keys), NOT_JSON);
    json_begin_object(out, NULL);
    for (uint32_t i = 0; i < keys.count; i++) {
        Key key = value_list_get(&keys, i);
        Value member = TRY_OR(listed_value(vm, object, key), NOT_JSON);
        if (member == VALUE_UNDEFINED)
            continue;
        json_string(vm, out, NULL, AS(String, key_to_value(vm, key)));
        json_end_key(out);
        const char *problem = write_value(vm, out, member, depth + 1);
        if (problem)
            return problem;
    }
    json_end_object(out);
    return NULL;
}

static const char *write_value(Vm *vm, Buffer *out, Value value, int depth)
{
    if (depth > MAX_DEPTH || native_stack_exhausted(vm))
        return "Object reference chain is too long";
    if (out->size > MAX_BYTES || out->has_overflowed)
        return "Object is over the limit of 256 MB for returning by value";
    NEED_OR(vm_poll(vm), NOT_JSON);
    if (value_is_kind(value, KIND_ARRAY))
        return write_array(vm, out, AS(Array, value), depth);
    if (value_is_object(value))
        return write_object(vm, out, AS(Object, value), depth);
    if (value_is_string(value))
        json_string(vm, out, NULL, AS(String, value));
    else if (value_is_number(value))
        json_number(out, NULL, value_number(value) + 0.0); /* -0 becomes 0 */
    else if (value_is_bool(value))
        json_bool(out, NULL, value == VALUE_TRUE);
    else if (value_is_nullish(value))
        JSON_LITERAL(out, NULL, "null");
    else
        return NOT_JSON;
    return NULL;
}

const char *values_write_json(Vm *vm, Buffer *out, const char *key, Value value)
{
    json_key(out, key);
    return write_value(vm, out, value, 0);
}
