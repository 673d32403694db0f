#include "protocol/command_line.h"

#include <ctype.h>

#include "protocol/debugger.h"
#include "protocol/remote_object.h"
#include "protocol/runtime.h"
#include "vm/core/runtime/properties.h"

enum { HANDLE, SESSION_ID }; /* a function's data */

/* NULL if the function has outlived its client. */
static CdpSession *session_of(const Args *args)
{
    const NativeFunction *callee = args_callee(args);
    Inspector *inspector = runtime_from_handle(callee->data[HANDLE]);
    return inspector
               ? inspector_find_session(inspector, (uint32_t)value_number(callee->data[SESSION_ID]))
               : NULL;
}

static Value list_own(Vm *vm, const Args *args)
{
    ValueList list = { 0 };
    if (value_is_object(arg(args, 0)))
        NEED(list_enumerable(vm, AS(Object, arg(args, 0)), args_variant(args), &list));
    return value_or_exception(array_from_list(vm, &list));
}

static Value log_to_console(Vm *vm, const Args *args)
{
    CdpSession *session = session_of(args);
    if (session)
        console_report(session->inspector, args->callee->builtin->name, args->argument_count,
                       args->arguments);
    return VALUE_UNDEFINED;
}

/* `hints` is the JSON that tells the client what to do with the value. */
static void request_inspection(const Args *args, Value value, const char *hints)
{
    CdpSession *session = session_of(args);
    if (!session || !session->enabled[CDP_RUNTIME])
        return;
    Buffer *out = cdp_event_begin(session, CDP_RUNTIME, RUNTIME_INSPECT_REQUESTED);
    remote_write(session, out, "object", value, (RemoteOptions){ .group = CONSOLE_GROUP });
    json_raw(out, "hints", hints, strlen(hints));
    json_int(out, "executionContextId", CDP_CONTEXT_ID);
    cdp_event_send(session);
}

static Value inspect(Vm *vm, const Args *args)
{
    request_inspection(args, arg(args, 0), "{}");
    return arg(args, 0);
}

static Value copy(Vm *vm, const Args *args)
{
    request_inspection(args, arg(args, 0), "{\"copyToClipboard\":true}");
    return VALUE_UNDEFINED;
}

static Value query_objects(Vm *vm, const Args *args)
{
    Value prototype = arg(args, 0);
    if (value_is_callable(prototype))
        prototype = TRY(object_get(vm, AS(Object, prototype), KEY(vm, prototype)));
    request_inspection(args, prototype, "{\"queryObjects\":true}");
    return VALUE_UNDEFINED;
}

static Value command_debugger(Vm *vm, const Args *args)
{
    CdpSession *session = session_of(args);
    return session ? debugger_run_command(session, args->callee->builtin->name, args)
                   : VALUE_UNDEFINED;
}

static const Builtin functions[] = {
    METHOD("keys", list_own, 1, NONE, .variant = LIST_KEYS),
    METHOD("values", list_own, 1, NONE, .variant = LIST_VALUES),
    METHOD("clear", log_to_console, 0, ANY),
    METHOD("dir", log_to_console, 1, ANY),
    METHOD("dirxml", log_to_console, 1, ANY),
    METHOD("table", log_to_console, 1, ANY),
    METHOD("inspect", inspect, 1, ANY),
    METHOD("copy", copy, 1, ANY),
    METHOD("queryObjects", query_objects, 1, ANY),
    METHOD("debug", command_debugger, 1, ANY),
    METHOD("undebug", command_debugger, 1, ANY),
    METHOD("monitor", command_debugger, 1, ANY),
    METHOD("unmonitor", command_debugger, 1, ANY),
    METHOD("watch", command_debugger, 2, ANY),
    METHOD("unwatch", command_debugger, 2, ANY),
};

static bool is_name_part(uint16_t unit)
{
    return unit < 0x80 && (isalnum(unit) || unit == '_' || unit == '$');
}

/* As a whole word, and not as a property. A false alarm does no harm. */
static bool mentions(Chars source, const char *name)
{
    Chars word = chars_latin1(name, strlen(name));
    for (uint32_t start = 0; start + word.length <= source.length; start++) {
        uint32_t end = start + word.length;
        if (chars_at(source, start) != *name || !chars_equal(chars_slice(source, start, end), word))
            continue;
        uint16_t before = start ? chars_at(source, start - 1) : ' ';
        bool is_property = before == '.' && (start < 2 || chars_at(source, start - 2) != '.');
        if (!is_name_part(before) && !is_property &&
            (end == source.length || !is_name_part(chars_at(source, end))))
            return true;
    }
    return false;
}

static bool is_taken(Vm *vm, Key key)
{
    Descriptor unused;
    for (Object *object = vm->realm->global; object; object = object_prototype(vm, object))
        if (ordinary_get_own(vm, object, key, &unused))
            return true;
    return realm_find_lexical(vm, vm->realm, key);
}

static void lend(Vm *vm, const char *name, Value value, ValueList *lent)
{
    Key key = key_from_text(vm, name);
    Descriptor descriptor = data_descriptor(value, PROPERTY_HIDDEN);
    if (!is_taken(vm, key) &&
        (!value_list_push(vm, lent, key) || !value_list_push(vm, lent, value) ||
         object_define_own(vm, vm->realm->global, key, &descriptor, false) < 0))
        remote_recover(vm);
}

void command_line_lend(CdpSession *session, String *source, ValueList *lent)
{
    Vm *vm = session->vm;
    const struct DebugHooks *hooks = remote_hide_from_debugger(vm);
    Chars text = string_chars(vm, source);
    Value last_result = runtime_session(session)->last_result.value;
    if (mentions(text, "$_"))
        lend(vm, "$_", last_result ? last_result : VALUE_UNDEFINED, lent);
    for (int i = 0; i < INSPECTED_COUNT; i++) {
        const char name[] = { '$', (char)('0' + i), 0 };
        if (mentions(text, name))
            lend(vm, name, runtime_session(session)->inspected[i].value ?: VALUE_UNDEFINED, lent);
    }
    for (const Builtin *builtin = functions; builtin < functions + COUNT_OF(functions); builtin++) {
        if (!mentions(text, builtin->name))
            continue;
        NativeFunction *function = native_function_new(vm, builtin);
        HEAP_SET(vm, function, data[HANDLE], runtime_handle(session->inspector));
        HEAP_SET(vm, function, data[SESSION_ID], value_from_int64(vm, session->id));
        lend(vm, builtin->name, VALUE(function), lent);
    }
    vm->debug_hooks = hooks;
}

void command_line_take_back(Vm *vm, const ValueList *lent)
{
    const struct DebugHooks *hooks = remote_hide_from_debugger(vm);
    Object *global = vm->realm->global;
    for (uint32_t i = 0; i + 1 < lent->count; i += 2) {
        Key key = value_list_get(lent, i);
        if (object_peek(vm, global, key) == value_list_get(lent, i + 1))
            ordinary_delete(vm, global, key, false);
    }
    vm->debug_hooks = hooks;
}

void command_line_add_inspected(CdpSession *session, Value value)
{
    Root *inspected = runtime_session(session)->inspected;
    for (int i = INSPECTED_COUNT; i--;) {
        root_release(&inspected[i]);
        root_hold(session->vm, &inspected[i], i ? inspected[i - 1].value : value);
    }
}
