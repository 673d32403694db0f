/* Writes a pause's call frames. Most of a frame's text depends only on where in the source it is,
 * so that part is cached, with a gap wherever an id names the frame. */
#include "protocol/debugger/state.h"
#include "protocol/remote_object.h"
#include "protocol/stack_trace.h"
#include "vm/core/runtime/realm.h"
#include "vm/debug/pause.h"

enum { FRAME_TEXTS = 1024 };

/* JSON never has this byte unescaped. */
#define GAP "\x01"

/* Names no cell, so that it cannot go stale. */
typedef struct FrameKey {
    uint32_t script_id, function_start, function_form;
    uint32_t offset, position;
    uint32_t has_script_scope;
} FrameKey;

typedef struct FrameText {
    FrameKey key;
    Buffer text;
} FrameText;

String *debugger_function_name(const FunctionInfo *info)
{
    return info->name->length || !info->inferred_name ? info->name : info->inferred_name;
}

static void write_extent(Vm *vm, Buffer *out, const DebugScope *scope)
{
    const ScopeInfo *info = scope->first.info;
    const FunctionInfo *function = info->function;
    bool is_function = scope->kind == DEBUG_SCOPE_LOCAL || scope->kind == DEBUG_SCOPE_CLOSURE;
    if (debugger_function_name(function)->length)
        json_excerpt(vm, out, "name", debugger_function_name(function), FRAME_TEXT_MAX);
    debugger_write_location(vm, out, "startLocation", function->script,
                            is_function ? function->position : info->start);
    debugger_write_location(vm, out, "endLocation", function->script,
                            is_function ? function->body_end : info->end);
}

static void write_scope(Vm *vm, Buffer *out, const DebugScope *scope, uint32_t number)
{
    static const char *const types[] = {
        [DEBUG_SCOPE_BLOCK] = "block",     [DEBUG_SCOPE_CATCH] = "catch",
        [DEBUG_SCOPE_WITH] = "with",       [DEBUG_SCOPE_LOCAL] = "local",
        [DEBUG_SCOPE_CLOSURE] = "closure", [DEBUG_SCOPE_EVAL] = "eval",
        [DEBUG_SCOPE_MODULE] = "module",   [DEBUG_SCOPE_SCRIPT] = "script",
        [DEBUG_SCOPE_GLOBAL] = "global",
    };
    bool is_global = scope->kind == DEBUG_SCOPE_GLOBAL;
    const char *class_name = is_global ? "global" : "Object";
    json_begin_object(out, NULL);
    json_text(out, "type", types[scope->kind]);
    json_begin_object(out, "object");
    JSON_LITERAL(out, "type", "\"object\"");
    json_text(out, "className", class_name);
    json_text(out, "description", class_name);
    JSON_LITERAL(out, "objectId", "\"");
    buffer_append_byte(out, is_global || scope->kind == DEBUG_SCOPE_WITH ? OBJECT_SCOPE_ID
                                                                         : VARIABLE_SCOPE_ID);
    buffer_append_text(out, GAP ".");
    json_append_digits(out, number);
    buffer_append_text(out, "\"}");
    if (scope->link_count)
        write_extent(vm, out, scope);
    json_end_object(out);
}

static void compose(Vm *vm, Buffer *out, const DebugFrame *frame)
{
    const FunctionInfo *info = frame->it.info;
    out->size = 0;
    JSON_LITERAL(out, NULL, "{\"callFrameId\":\"" GAP "\"");
    debugger_write_location(vm, out, "functionLocation", info->script, info->position);
    debugger_write_location(vm, out, "location", info->script, frame->position);
    json_excerpt(vm, out, "url", cdp_script_url(info->script), FRAME_TEXT_MAX);
    json_begin_array(out, "scopeChain");
    uint32_t number = 0;
    for (DebugScope scope = debug_scopes_begin(frame); scope.kind; debug_scopes_next(&scope))
        write_scope(vm, out, &scope, number++);
    json_end_array(out);
}

static const Buffer *text_of(DebuggerState *state, const DebugFrame *frame)
{
    Vm *vm = frame->it.vm;
    const FunctionInfo *info = frame->it.info;
    FrameKey key = { info->script->id, info->start,
                     info->form,       frame->it.offset,
                     frame->position,  object_shape(vm, info->realm->lexicals)->count > 0 };
    if (!state->frame_texts)
        state->frame_texts = mem_zeroed(FRAME_TEXTS * sizeof(FrameText));
    uint32_t hash = (key.script_id * 7919 + key.position) * 0x9e3779b1U >> 16;
    FrameText *cached = &state->frame_texts[hash % FRAME_TEXTS];
    if (memcmp(&cached->key, &key, sizeof key) != 0) {
        cached->key = key;
        compose(vm, &cached->text, frame);
    }
    return &cached->text;
}

void debugger_free_frame_texts(DebuggerState *state)
{
    for (uint32_t i = 0; state->frame_texts && i < FRAME_TEXTS; i++)
        buffer_free(&state->frame_texts[i].text);
    free(state->frame_texts);
    state->frame_texts = NULL;
}

static void append_frame_name(CdpSession *session, Buffer *out, uint32_t index)
{
    json_append_digits(out, (int64_t)debugger_session(session)->serial);
    buffer_append_byte(out, '.');
    json_append_digits(out, index);
}

void debugger_write_frame_id(CdpSession *session, Buffer *out, uint32_t index)
{
    JSON_LITERAL(out, "callFrameId", "\"");
    append_frame_name(session, out, index);
    buffer_append_byte(out, '"');
}

static void fill_gaps(CdpSession *session, Buffer *out, const Buffer *text, uint32_t index)
{
    const char *next = text->bytes, *end = next + text->size;
    json_key(out, NULL);
    for (const char *gap; (gap = memchr(next, *GAP, end - next)); next = gap + 1) {
        buffer_append(out, next, gap - next);
        append_frame_name(session, out, index);
    }
    buffer_append(out, next, end - next);
}

/* The last `this` that was written, and where: neighbouring frames often share one. */
typedef struct WrittenThis {
    Value value;
    size_t start, size;
} WrittenThis;

static void write_this(CdpSession *session, Buffer *out, Value value, WrittenThis *last)
{
    if (value == last->value) {
        buffer_reserve(out, out->has_overflowed ? 0 : last->size);
        if (!out->has_overflowed)
            buffer_append(out, out->bytes + last->start, last->size);
        return;
    }
    size_t start = out->size;
    remote_write(session, out, "this", value,
                 (RemoteOptions){ .group = PAUSE_GROUP, .text_limit = FRAME_TEXT_MAX });
    *last = (WrittenThis){ value, start, out->size - start };
}

void debugger_write_call_frames(CdpSession *session, Buffer *out)
{
    Vm *vm = session->vm;
    const Pause *pause = vm->debugger->pause;
    const char *obstacle;
    uint32_t restartable = debug_restartable_depth(vm->debugger, &obstacle);
    WrittenThis last = { 0 };
    json_begin_array(out, "callFrames");
    for (uint32_t i = 0; i < pause->frames.count; i++) {
        const DebugFrame *frame = &pause->frames.items[i];
        fill_gaps(session, out, text_of(debugger_state(session->inspector), frame), i);
        json_excerpt(vm, out, "functionName", function_debug_name(vm, frame_function(&frame->it)),
                     FRAME_TEXT_MAX);
        write_this(session, out, debug_frame_this(frame), &last);
        if (!i && pause->site && pause->site->return_value)
            remote_write(session, out, "returnValue", *pause->site->return_value,
                         (RemoteOptions){ .group = PAUSE_GROUP, .text_limit = LISTED_TEXT_MAX });
        json_bool(out, "canBeRestarted",
                  i < restartable && !(frame->it.info->cell.flags & FUNCTION_TOP_LEVEL));
        json_end_object(out);
    }
    json_end_array(out);
}
