#include "protocol/values.h"

#include "protocol/remote_object.h"
#include "vm/inspect/members.h"

enum { MAX_DEPTH = 1000, MAX_BYTES = 256 << 20 };

static Value array_from_json(Vm *vm, const cJSON *tree)
{
    Value array = TRY(inspect_new_array(vm));
    for (const cJSON *child = tree->child; child; child = child->next)
        NEED(inspect_append(vm, array, TRY(values_from_json(vm, child))));
    return array;
}

static Value object_from_json(Vm *vm, const cJSON *tree)
{
    Value object = inspect_new_object(vm);
    for (const cJSON *child = tree->child; child; child = child->next) {
        String *name = NEED(json_text_to_string(vm, child->string));
        NEED(inspect_define(vm, object, name, TRY(values_from_json(vm, child))));
    }
    return object;
}

Value values_from_json(Vm *vm, const cJSON *tree)
{
    if (!inspect_has_stack(vm))
        return inspect_throw(vm, "The value is nested too deeply for the stack that is left");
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

typedef struct Writer {
    Vm *vm;
    Buffer *out;
    int depth;
    const char *problem; /* should it fail */
} Writer;

static bool fail(Writer *writer, const char *problem)
{
    writer->problem = problem;
    return false;
}

static bool write_member(void *data, String *name, Value value);

static bool write_object(Writer *writer, Value object)
{
    bool is_array = inspect_is_array(object);
    json_raw(writer->out, NULL, is_array ? "[" : "{", 1);
    writer->depth++;
    NEED_OR(inspect_read_contents(writer->vm, object, write_member, writer), false);
    writer->depth--;
    buffer_append_byte(writer->out, is_array ? ']' : '}');
    return true;
}

static bool write_value(Writer *writer, Value value)
{
    Buffer *out = writer->out;
    if (writer->depth > MAX_DEPTH || !inspect_has_stack(writer->vm))
        return fail(writer, "Object reference chain is too long");
    if (out->size > MAX_BYTES || out->has_overflowed)
        return fail(writer, "Object is over the limit of 256 MB for returning by value");
    if (value_is_object(value))
        return write_object(writer, value);
    if (value_is_string(value))
        json_string(writer->vm, out, NULL, inspect_string(value));
    else if (value_is_number(value))
        json_number(out, NULL, value_number(value) + 0.0); /* -0 becomes 0 */
    else if (value_is_bool(value))
        json_bool(out, NULL, value == VALUE_TRUE);
    else if (value_is_nullish(value))
        JSON_LITERAL(out, NULL, "null");
    else
        return false;
    return true;
}

static bool write_member(void *data, String *name, Value value)
{
    Writer *writer = data;
    if (name && value == VALUE_UNDEFINED)
        return true;
    if (name) {
        json_string(writer->vm, writer->out, NULL, name);
        json_end_key(writer->out);
    }
    return write_value(writer, value);
}

const char *values_write_json(Vm *vm, Buffer *out, const char *key, Value value)
{
    Writer writer = { vm, out, .problem = "Object couldn't be returned by value" };
    json_key(out, key);
    return write_value(&writer, value) ? NULL : writer.problem;
}
