#include "protocol/remote_object.h"

#include "protocol/debugger.h"
#include "protocol/description.h"
#include "protocol/preview.h"
#include "protocol/runtime.h"
#include "protocol/stack_trace.h"
#include "protocol/synthetic.h"
#include "protocol/values.h"
#include "vm/base/number_format.h"
#include "vm/base/utf8.h"
#include "vm/core/objects/bigint.h"
#include "vm/core/runtime/errors.h"

const CdpParam remote_argument_params[] = {
    CDP_OPTIONAL("value", CDP_ANY),
    CDP_OPTIONAL("unserializableValue", CDP_STRING),
    CDP_OPTIONAL("objectId", CDP_STRING),
    { 0 },
};

void json_string(Vm *vm, Buffer *out, const char *key, String *string)
{
    json_chars(out, key, string_chars(vm, string));
}

void json_excerpt(Vm *vm, Buffer *out, const char *key, String *string, uint32_t limit)
{
    Chars chars = string_chars(vm, string);
    if (!limit || chars.length <= limit)
        return json_chars(out, key, chars);
    limit -= is_lead_surrogate(chars_at(chars, limit - 1));
    json_chars(out, key, chars_slice(chars, 0, limit));
    out->size--; /* reopens the string */
    buffer_printf(out, "... %u more characters\"", chars.length - limit);
}

String *json_text_to_string(Vm *vm, const char *text)
{
    size_t size = strlen(text);
    if (utf8_ascii_prefix(text, size) == size)
        return string_from_latin1(vm, (const uint8_t *)text, size);
    uint16_t *units = mem_alloc(size * sizeof *units);
    String *string = string_from_utf16(vm, units, json_decode_text(text, size, units));
    free(units);
    return string;
}

Value remote_recover(Vm *vm)
{
    Value exception = VALUE_UNDEFINED;
    if (!vm_catch(vm, &exception)) {
        vm_cancel_termination(vm);
        vm_request_interrupt(vm, INTERRUPT_TERMINATE);
    }
    return exception;
}

bool remote_fail_with_exception(CdpRequest *request)
{
    bool is_terminated = request->vm->unwinding != UNWIND_EXCEPTION;
    Value exception = remote_recover(request->vm);
    return is_terminated ? cdp_fail(request, "Execution was terminated")
                         : remote_fail_with(request, exception);
}

bool remote_fail_with(CdpRequest *request, Value exception)
{
    Buffer text = { 0 };
    describe_value(request->vm, exception, &text);
    cdp_fail(request, "%s", buffer_text(&text));
    buffer_free(&text);
    return false;
}

static void write_unserializable(Vm *vm, Buffer *out, String *text)
{
    json_string(vm, out, "unserializableValue", text);
    json_string(vm, out, "description", text);
}

static void write_number(Inspector *inspector, Buffer *out, Value value)
{
    double number = value_number(value);
    JSON_LITERAL(out, "type", "\"number\"");
    if (!isfinite(number) || (number == 0 && signbit(number))) {
        write_unserializable(inspector->vm, out, description_of(inspector, value));
        return;
    }
    char text[NUMBER_TEXT_SIZE + 2] = "\"";
    size_t length = value_is_smi(value) ? number_format_integer(value_smi(value), text + 1)
                                        : number_format(number, text + 1);
    text[length + 1] = '"';
    json_raw(out, "value", text + 1, length);
    json_raw(out, "description", text, length + 2);
}

static void write_id(CdpSession *session, Buffer *out, Value value, const char *group)
{
    uint64_t id = object_table_add(session->vm, &runtime_session(session)->objects,
                                   &runtime_of(session->inspector)->next_object_id, value, group);
    json_int_text(out, "objectId", (int64_t)id);
}

static void write_object(CdpSession *session, Buffer *out, Object *object, RemoteOptions options)
{
    Inspector *inspector = session->inspector;
    Vm *vm = session->vm;
    const Synthetic *synthetic = synthetic_of(inspector, VALUE(object));
    String *class_name = description_class_name(inspector, object);
    String *description = description_of_object(inspector, object, class_name);
    if (synthetic && synthetic_kind(synthetic) == SYNTHETIC_LOCATION) {
        json_begin_object(out, "value");
        cdp_write_position(vm, out, AS(Script, synthetic->subject), value_smi(synthetic->detail));
        json_end_object(out);
    } else {
        json_excerpt(vm, out, "className", class_name, options.text_limit);
        write_id(session, out, VALUE(object), options.group);
    }
    json_excerpt(vm, out, "description", description, options.text_limit);
    if (options.preview && !synthetic &&
        (!value_is_callable(VALUE(object)) || object->cell.kind == KIND_PROXY))
        preview_write(inspector, out, VALUE(object), description, options);
}

static void write_members(CdpSession *session, Buffer *out, Value value, RemoteOptions options)
{
    Inspector *inspector = session->inspector;
    Vm *vm = session->vm;
    description_write_type(inspector, out, value);
    if (value_is_object(value)) {
        write_object(session, out, AS(Object, value), options);
    } else if (value_is_string(value)) {
        json_excerpt(vm, out, "value", AS(String, value), options.text_limit);
    } else if (value_is_bool(value)) {
        json_bool(out, "value", value == VALUE_TRUE);
    } else if (value == VALUE_NULL) {
        JSON_LITERAL(out, "value", "null");
    } else if (value_is_bigint(value) && description_is_too_long(value, options.text_limit)) {
        json_text(out, "description", DESCRIPTION_OF_LONG_BIGINT);
    } else if (value_is_bigint(value)) {
        write_unserializable(vm, out, description_of(inspector, value));
    } else if (value_is_symbol(value)) {
        json_excerpt(vm, out, "description", description_of(inspector, value), options.text_limit);
        write_id(session, out, value, options.group);
    }
}

void remote_write(CdpSession *session, Buffer *out, const char *key, Value value,
                  RemoteOptions options)
{
    const struct DebugHooks *hooks = remote_hide_from_debugger(session->vm);
    json_begin_object(out, key);
    if (value_is_number(value))
        write_number(session->inspector, out, value);
    else
        write_members(session, out, value, options);
    json_end_object(out);
    session->vm->debug_hooks = hooks;
}

void remote_release_group(CdpSession *session, const char *group)
{
    RuntimeSession *state = runtime_session(session);
    if (*group)
        object_table_release_group(&state->objects, group, 0);
    if (!strcmp(group, CONSOLE_GROUP))
        state->last_result.value = VALUE_HOLE;
}

/* 0, which no object has, unless the text is all digits. */
static uint64_t parse_id(const char *object_id)
{
    return object_id[strspn(object_id, "0123456789")] ? 0 : strtoull(object_id, NULL, 10);
}

bool remote_find(CdpRequest *request, const char *object_id, Value *value)
{
    if (remote_id_is_debuggers(object_id))
        return debugger_find_object(request, object_id, value);
    uint64_t id = parse_id(object_id);
    if (!id)
        return cdp_fail(request, "Invalid remote object id");
    const char *group;
    *value = object_table_find(&runtime_session(request->session)->objects, id, &group);
    if (*value == VALUE_HOLE)
        return cdp_fail(request, "Could not find object with given id");
    *value = synthetic_open(request->inspector, *value);
    return true;
}

const char *remote_group_of(CdpSession *session, const char *object_id)
{
    const char *group = PAUSE_GROUP;
    object_table_find(&runtime_session(session)->objects, parse_id(object_id), &group);
    return (const char *)bytes_new(session->vm, group, strlen(group) + 1)->data;
}

/* Releasing twice is no error, and the debugger's ids hold nothing. */
bool remote_release(CdpRequest *request, const char *object_id)
{
    uint64_t id = parse_id(object_id);
    object_table_release(&runtime_session(request->session)->objects, id);
    return id || remote_id_is_debuggers(object_id) || cdp_fail(request, "Invalid remote object id");
}

/* Undefined if the text is none of the protocol's forms. */
static Value parse_unserializable(Vm *vm, const char *text)
{
    static const struct {
        const char *text;
        double number;
    } numbers[] = {
        { "-0", -0.0 }, { "NaN", NAN }, { "Infinity", INFINITY }, { "-Infinity", -INFINITY }
    };
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (!strcmp(text, numbers[i].text))
            return value_from_double(vm, numbers[i].number);
    size_t length = strlen(text);
    return length > 1 && text[length - 1] == 'n' ? bigint_parse(vm, text, length - 1)
                                                 : VALUE_UNDEFINED;
}

bool remote_read_argument(CdpRequest *request, const cJSON *call_argument, Value *value)
{
    const char *object_id = json_get_text(call_argument, "objectId");
    const char *unserializable = json_get_text(call_argument, "unserializableValue");
    const cJSON *tree = json_get(call_argument, "value");
    if (object_id)
        return remote_find(request, object_id, value);
    const struct DebugHooks *hooks = remote_hide_from_debugger(request->vm);
    *value = unserializable ? parse_unserializable(request->vm, unserializable)
             : tree         ? values_from_json(request->vm, tree)
                            : VALUE_UNDEFINED;
    request->vm->debug_hooks = hooks;
    if (*value == VALUE_EXCEPTION)
        return remote_fail_with_exception(request);
    return !unserializable || *value != VALUE_UNDEFINED ||
           cdp_fail(request, "Couldn't parse value object in call argument");
}

String *remote_read_text(CdpRequest *request, const char *key)
{
    const struct DebugHooks *hooks = remote_hide_from_debugger(request->vm);
    String *string = json_text_to_string(request->vm, json_get_text(request->params, key));
    request->vm->debug_hooks = hooks;
    if (!string)
        remote_fail_with_exception(request);
    return string;
}
