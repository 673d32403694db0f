/* stack_format.c: names a trace's frames, and prints them in the format that tools expect of V8. */
#include "vm/base/utf8.h"
#include "vm/core/runtime/builtin.h"
#include "vm/core/runtime/stack_trace.h"
#include "vm/unicode/unicode.h"

/* Printing a frame must stay cheap with a huge receiver, a huge name or deeply nested evals.
 */
enum { SEARCHED_PROPERTIES_MAX = 512, ORIGINS_MAX = 16, PART_MAX = 4096 };

static String *unless_empty(String *name)
{
    return name && name->length ? name : NULL;
}

static bool is_eval(const Script *script)
{
    return script && script->kind == SCRIPT_EVAL;
}

static String *script_url(const Script *script)
{
    return script ? unless_empty(script->source_url ?: script->url) : NULL;
}

String *trace_frame_url(const TraceFrame *frame)
{
    return script_url(frame->script);
}

/* "Promise.all" is the type and the name of a method. */
static String *combinator_part(Vm *vm, const TraceFrame *frame, bool wants_type)
{
    uint32_t dot = strlen("Promise");
    return wants_type ? string_slice(vm, frame->combinator, 0, dot)
                      : string_slice(vm, frame->combinator, dot + 1, frame->combinator->length);
}

String *trace_frame_function_name(Vm *vm, const TraceFrame *frame)
{
    if (frame->combinator)
        return combinator_part(vm, frame, false);
    String *name = unless_empty(function_debug_name(vm, frame->function));
    bool is_unnamed = !name || string_equals_text(vm, name, "anonymous");
    return is_eval(frame->script) && is_unnamed ? intern_text(vm, "eval") : name;
}

bool trace_frame_has_receiver(const TraceFrame *frame)
{
    if (frame->combinator || frame->is_constructing)
        return true;
    const FunctionInfo *info = frame->function->info;
    return !value_is_nullish(frame->receiver) && frame->receiver != VALUE(info->realm->global) &&
           !(info->cell.flags & FUNCTION_TOP_LEVEL);
}

static bool is_method_call(const TraceFrame *frame)
{
    return !frame->is_constructing && trace_frame_has_receiver(frame);
}

String *trace_frame_type_name(Vm *vm, const TraceFrame *frame)
{
    if (frame->combinator)
        return combinator_part(vm, frame, true);
    if (!is_method_call(frame))
        return NULL;
    Object *receiver = to_object(vm, frame->receiver);
    if (receiver->cell.kind == KIND_PROXY)
        return intern_text(vm, "Proxy");
    String *name = value_is_callable(frame->receiver)
                       ? unless_empty(function_debug_name(vm, (Function *)receiver))
                       : NULL;
    return name ?: unless_empty(object_class_name(vm, receiver));
}

static bool slot_holds(Vm *vm, const Object *holder, uint32_t slot, Value function)
{
    Value value = object_slot(vm, holder, slot);
    if (!(shape_property(object_shape(vm, holder), slot)->flags & PROPERTY_ACCESSOR))
        return value == function;
    return AS(Accessor, value)->getter == function || AS(Accessor, value)->setter == function;
}

/* The function's own name wins. Otherwise the key must be the only one that leads to it. */
String *trace_frame_method_name(Vm *vm, const TraceFrame *frame)
{
    if (frame->combinator)
        return combinator_part(vm, frame, false);
    if (!is_method_call(frame))
        return NULL;
    String *name = function_debug_name(vm, frame->function), *found = NULL;
    Object *holder = to_object(vm, frame->receiver);
    if (object_peek(vm, holder, key_from_string(vm, name)) == VALUE(frame->function))
        return name;
    for (uint32_t searched = 0; holder; holder = object_prototype(vm, holder)) {
        const Shape *shape = object_shape(vm, holder);
        if ((searched += shape->count + 1) > SEARCHED_PROPERTIES_MAX)
            break;
        for (uint32_t slot = 0; slot < shape->count; slot++) {
            Key key = shape_property(shape, slot)->key;
            if (!value_is_string(key) || !slot_holds(vm, holder, slot, VALUE(frame->function)))
                continue;
            if (found && VALUE(found) != key)
                return NULL;
            found = AS(String, key);
        }
    }
    return found;
}

static void append_text(Vm *vm, String *text, Buffer *out)
{
    buffer_append_chars(out, chars_slice(string_chars(vm, text), 0, MIN(text->length, PART_MAX)));
    buffer_append_text(out, text->length > PART_MAX ? "..." : "");
}

static void append_name(Vm *vm, String *name, Buffer *out)
{
    if (unless_empty(name))
        append_text(vm, name, out);
    else
        buffer_append_text(out, "<anonymous>");
}

static bool is_identifier(Vm *vm, String *name)
{
    Chars chars = string_chars(vm, name);
    for (uint32_t i = 0; i < MIN(chars.length, PART_MAX);) {
        if (!unicode_is_identifier_part(chars_next_code_point(chars, &i)))
            return false;
    }
    return true;
}

/* "Point.move" and "get move" both say that they are the method "move". */
static bool names_method(Vm *vm, String *name, String *method)
{
    Chars chars = string_chars(vm, name);
    if (chars.length < method->length)
        return false;
    uint32_t start = chars.length - method->length;
    return chars_equal(chars_slice(chars, start, chars.length), string_chars(vm, method)) &&
           (!start || chars_at(chars, start - 1) == '.' || chars_at(chars, start - 1) == ' ');
}

static void append_method(Vm *vm, const TraceFrame *frame, String *name, Buffer *out)
{
    String *type = trace_frame_type_name(vm, frame), *method = trace_frame_method_name(vm, frame);
    if (type && (!name || (is_identifier(vm, name) && !string_equals(vm, name, type)))) {
        append_text(vm, type, out);
        buffer_append_byte(out, '.');
    }
    append_name(vm, name ?: method, out);
    if (name && method && !names_method(vm, name, method)) {
        buffer_append_text(out, " [as ");
        append_text(vm, method, out);
        buffer_append_byte(out, ']');
    }
}

static void append_place(Vm *vm, Script *script, uint32_t position, Buffer *out)
{
    OriginalPlace original;
    if (script_find_original(vm, script, position, false, &original))
        return buffer_printf(out, "%s:%u:%u", original.url, original.where.line + 1,
                             original.where.column + 1);
    append_name(vm, script_url(script), out);
    if (script) {
        LineColumn where = script_locate(vm, script, position);
        buffer_printf(out, ":%u:%u", where.line + 1, where.column + 1);
    }
}

static void append_origin(Vm *vm, const Script *eval, int depth, Buffer *out)
{
    const FunctionInfo *caller = eval->origin;
    if (eval->source_url)
        return append_text(vm, eval->source_url, out);
    buffer_append_text(out, "eval at ");
    append_name(vm, caller ? unless_empty(caller->name) ?: caller->inferred_name : NULL, out);
    if (!caller || depth == ORIGINS_MAX)
        return;
    buffer_append_text(out, " (");
    if (is_eval(caller->script))
        append_origin(vm, caller->script, depth + 1, out);
    else
        append_place(vm, caller->script, function_position_at(caller, eval->origin_offset), out);
    buffer_append_byte(out, ')');
}

void script_format_origin(Vm *vm, const Script *eval, Buffer *out)
{
    append_origin(vm, eval, 0, out);
}

static void append_location(Vm *vm, const TraceFrame *frame, Buffer *out)
{
    if (frame->combinator)
        return buffer_printf(out, "index %u", frame->element);
    if (is_eval(frame->script) && !trace_frame_url(frame)) {
        script_format_origin(vm, frame->script, out);
        buffer_append_text(out, ", ");
    }
    append_place(vm, frame->script, frame->position, out);
}

/* A source map names identifiers, not functions. So look for the function's name where it is
 * declared: just before its start, as in `f = () =>`, or just after, as in `function f`. */
static String *original_name(Vm *vm, const TraceFrame *frame, String *name)
{
    Script *script = frame->script;
    if (!name || !script || !script->source_mapping_url)
        return name;
    Chars source = string_chars(vm, script->source), wanted = string_chars(vm, name);
    uint32_t start = frame->function->info->start;
    uint32_t first = start - MIN(start, wanted.length + (uint32_t)strlen(" = "));
    uint32_t last = start + (uint32_t)strlen("async function* ");
    for (uint32_t at = first; at <= last && at + wanted.length < source.length; at++) {
        OriginalPlace original;
        uint32_t end = at + wanted.length;
        if (chars_equal(chars_slice(source, at, end), wanted) &&
            !unicode_is_identifier_part(chars_at(source, end)) &&
            script_find_original(vm, script, at, false, &original) && original.name)
            return string_from_text(vm, original.name) ?: name;
    }
    return name;
}

void trace_frame_format(Vm *vm, const TraceFrame *frame, Buffer *out)
{
    buffer_append_text(out, frame->is_awaiting ? "async " : frame->is_constructing ? "new " : "");
    String *name = original_name(vm, frame, trace_frame_function_name(vm, frame));
    if (is_method_call(frame))
        append_method(vm, frame, name, out);
    else if (name || frame->is_constructing)
        append_name(vm, name, out);
    else
        return append_location(vm, frame, out);
    buffer_append_text(out, " (");
    append_location(vm, frame, out);
    buffer_append_byte(out, ')');
}

void stack_trace_format(Vm *vm, const ValueArray *trace, Buffer *out)
{
    for (uint32_t i = 0; i < stack_trace_length(trace); i++) {
        TraceFrame frame = stack_trace_frame(trace, i);
        buffer_append_text(out, "\n    at ");
        trace_frame_format(vm, &frame, out);
    }
}
