/* stack_trace.c: captures frames, and prints them in the format that tools expect of V8. */
#include "vm/core/runtime/stack_trace.h"

#include "vm/core/runtime/builtin.h"
#include "vm/core/runtime/promise.h"

enum { ENTRY_FUNCTION, ENTRY_RECEIVER, ENTRY_SITE, ENTRY_SIZE };

/* A site is a smi: the bytecode offset, above these bits. */
enum { SITE_CONSTRUCTS = 1, SITE_AWAITS = 2, SITE_BITS = 2 };

/* Awaits may form a cycle. */
enum { AWAITS_MAX = 1000 };

bool frame_is_shown(const FrameIterator *it)
{
    return it->info ||
           (it->type == FRAME_BUILTIN && !(frame_function(it)->builtin->flags & BUILTIN_HIDDEN));
}

static void advance_to_shown(FrameIterator *it)
{
    while (it->frame && !frame_is_shown(it))
        frames_next(it);
}

static FrameIterator first_shown(Vm *vm)
{
    FrameIterator it = frames_begin(vm);
    advance_to_shown(&it);
    return it;
}

static void next_shown(FrameIterator *it)
{
    frames_next(it);
    advance_to_shown(it);
}

/* A builtin that a host's own JavaScript calls is part of the builtin that the program called. */
static bool is_host_internal(const FrameIterator *it)
{
    if (it->info && !(it->info->cell.flags & FUNCTION_BUILTIN))
        return false;
    FrameIterator caller = *it;
    next_shown(&caller);
    return caller.frame && caller.info && caller.info->script->is_from_host;
}

static void advance_to_listed(FrameIterator *it)
{
    while (it->frame && is_host_internal(it))
        next_shown(it);
}

static void next_listed(FrameIterator *it)
{
    next_shown(it);
    advance_to_listed(it);
}

static void set_entry(Vm *vm, ValueArray *trace, uint32_t index, Function *function, Value receiver,
                      uint32_t site)
{
    value_array_set(vm, trace, index * ENTRY_SIZE + ENTRY_FUNCTION, VALUE(function));
    value_array_set(vm, trace, index * ENTRY_SIZE + ENTRY_RECEIVER, receiver);
    value_array_set(vm, trace, index * ENTRY_SIZE + ENTRY_SITE, value_from_smi((int32_t)site));
}

static ValueArray *capture(Vm *vm, uint32_t skipped, uint32_t limit, const Job *await)
{
    FrameIterator it = first_shown(vm);
    for (; it.frame && skipped; skipped--)
        next_shown(&it);
    advance_to_listed(&it);
    uint32_t frames = 0, count, index = 0;
    for (FrameIterator ahead = it; ahead.frame && frames < limit; next_listed(&ahead))
        frames++;
    count = frames;
    limit = MIN(limit, frames + AWAITS_MAX);
    for (const Job *ahead = await; ahead && count < limit; ahead = job_next_await(ahead))
        count++;
    ValueArray *trace = value_array_new(vm, count * ENTRY_SIZE);
    for (; index < frames; next_listed(&it))
        set_entry(vm, trace, index++, frame_function(&it), frame_receiver(&it),
                  (it.info ? it.offset << SITE_BITS : 0) | frame_is_constructing(&it));
    for (; index < count; await = job_next_await(await)) {
        const Coroutine *awaiter = job_awaiter(await);
        set_entry(vm, trace, index++, awaiter->function, awaiter->receiver,
                  (awaiter->resume_offset - 1) << SITE_BITS | SITE_AWAITS);
    }
    return trace;
}

ValueArray *stack_trace_capture(Vm *vm, uint32_t skipped, uint32_t limit)
{
    return capture(vm, skipped, limit, NULL);
}

ValueArray *stack_trace_capture_with_awaits(Vm *vm, uint32_t skipped, uint32_t limit)
{
    return capture(vm, skipped, limit, job_next_await(vm->jobs.running));
}

uint32_t stack_trace_depth_of(Vm *vm, Value function, bool constructors_only)
{
    uint32_t depth = 1;
    for (FrameIterator it = first_shown(vm); it.frame; next_shown(&it), depth++) {
        if (VALUE(frame_function(&it)) == function)
            return depth;
        if (constructors_only && !frame_is_constructing(&it))
            break;
    }
    return 0;
}

uint32_t stack_trace_length(const ValueArray *trace)
{
    return trace ? trace->cell.size / ENTRY_SIZE : 0;
}

TraceFrame stack_trace_frame(const ValueArray *trace, uint32_t index)
{
    const Value *entry = &trace->values[index * ENTRY_SIZE];
    uint32_t site = (uint32_t)value_smi(entry[ENTRY_SITE]);
    TraceFrame frame = {
        .function = AS(Function, entry[ENTRY_FUNCTION]),
        .receiver = entry[ENTRY_RECEIVER] ? entry[ENTRY_RECEIVER] : VALUE_UNDEFINED,
        .is_constructing = site & SITE_CONSTRUCTS,
        .is_awaiting = site & SITE_AWAITS,
    };
    const FunctionInfo *info = frame.function->info;
    if (!(info->cell.flags & (FUNCTION_NATIVE | FUNCTION_BUILTIN))) {
        frame.script = info->script;
        frame.position = function_position_at(info, site >> SITE_BITS);
    }
    return frame;
}

String *trace_frame_type_name(Vm *vm, const TraceFrame *frame)
{
    const FunctionInfo *info = frame->function->info;
    Value receiver = frame->receiver;
    if (frame->is_constructing || value_is_nullish(receiver) ||
        receiver == VALUE(info->realm->global) ||
        (info->cell.flags & (FUNCTION_ARROW | FUNCTION_TOP_LEVEL)))
        return NULL;
    if (value_is_kind(receiver, KIND_FUNCTION) &&
        (AS(Function, receiver)->info->cell.flags & FUNCTION_CLASS))
        return function_debug_name(vm, AS(Function, receiver));
    return object_class_name(vm, to_object(vm, receiver));
}

String *trace_frame_url(const TraceFrame *frame)
{
    const Script *script = frame->script;
    String *url = !script ? NULL : script->source_url ? script->source_url : script->url;
    return url && url->length ? url : NULL;
}

static void append_name(Vm *vm, String *name, Buffer *out)
{
    if (name && name->length)
        string_append_utf8(vm, name, out);
    else
        buffer_append_text(out, "<anonymous>");
}

/* An inferred name such as "Point.move" or "exports.run" already says whose method it is. */
static bool is_qualified(Vm *vm, String *name)
{
    string_flat(vm, name);
    for (uint32_t i = 0; i < name->length && string_unit(name, 0) != '['; i++)
        if (string_unit(name, i) == '.')
            return true;
    return false;
}

/* Writes nothing for a plain call of a function with no name. */
static void append_callee(Vm *vm, const TraceFrame *frame, Buffer *out)
{
    String *name = function_debug_name(vm, frame->function);
    String *type = trace_frame_type_name(vm, frame);
    if (frame->is_constructing) {
        buffer_append_text(out, "new ");
    } else if (type && type->length && !is_qualified(vm, name)) {
        string_append_utf8(vm, type, out);
        buffer_append_byte(out, '.');
    } else if (!name->length) {
        if (frame->script && frame->script->kind == SCRIPT_EVAL)
            buffer_append_text(out, "eval");
        return;
    }
    append_name(vm, name, out);
}

void trace_frame_format(Vm *vm, const TraceFrame *frame, Buffer *out)
{
    buffer_append_text(out, frame->is_awaiting ? "async " : "");
    size_t start = out->size;
    append_callee(vm, frame, out);
    bool is_named = out->size > start;
    buffer_append_text(out, is_named ? " (" : "");
    append_name(vm, trace_frame_url(frame), out);
    if (frame->script) {
        LineColumn where = script_locate(vm, frame->script, frame->position);
        buffer_printf(out, ":%u:%u", where.line + 1, where.column + 1);
    }
    buffer_append_text(out, is_named ? ")" : "");
}

void stack_trace_format(Vm *vm, const ValueArray *trace, Buffer *out)
{
    for (uint32_t i = 0; i < stack_trace_length(trace); i++) {
        TraceFrame frame = stack_trace_frame(trace, i);
        buffer_append_text(out, "\n    at ");
        trace_frame_format(vm, &frame, out);
    }
}
