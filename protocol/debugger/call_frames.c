/* Writes a pause's call frames. Most of a frame's text depends only on where in the source it is,
 * so that part is cached, with a gap wherever an id names the frame. */
#include "protocol/debugger/state.h"
#include "protocol/remote_object.h"
#include "protocol/stack_trace.h"

enum { FRAME_TEXTS = 1024 };

/* JSON never has this byte unescaped. */
#define GAP "\x01"

typedef struct FrameText {
    FrameKey key;
    Buffer text;
} FrameText;

typedef struct Composer {
    Vm *vm;
    Buffer *out;
} Composer;

static void write_scope(void *data, uint32_t number, const ScopeFacts *scope)
{
    Vm *vm = ((Composer *)data)->vm;
    Buffer *out = ((Composer *)data)->out;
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
    if (scope->function_name && inspect_chars(vm, scope->function_name).length)
        json_excerpt(vm, out, "name", scope->function_name, FRAME_TEXT_MAX);
    cdp_write_location(vm, out, "startLocation", scope->start);
    cdp_write_location(vm, out, "endLocation", scope->end);
    json_end_object(out);
}

static void compose(Vm *vm, Buffer *out, const DebugFrame *frame)
{
    SourcePlace place = debug_frame_place(frame);
    out->size = 0;
    JSON_LITERAL(out, NULL, "{\"callFrameId\":\"" GAP "\"");
    cdp_write_location(vm, out, "functionLocation",
                       inspect_function(debug_frame_function(frame)).place);
    cdp_write_location(vm, out, "location", place);
    json_excerpt(vm, out, "url", inspect_script_url(place.script), FRAME_TEXT_MAX);
    json_begin_array(out, "scopeChain");
    debug_visit_scopes(frame, write_scope, &(Composer){ vm, out });
    json_end_array(out);
}

static const Buffer *text_of(Inspector *inspector, const DebugFrame *frame)
{
    DebuggerState *state = debugger_state(inspector);
    FrameKey key = debug_frame_key(frame);
    if (!state->frame_texts)
        state->frame_texts = mem_zeroed(FRAME_TEXTS * sizeof(FrameText));
    uint32_t hash = (key.script_id * 7919 + key.position) * 0x9e3779b1U >> 16;
    FrameText *cached = &state->frame_texts[hash % FRAME_TEXTS];
    if (memcmp(&cached->key, &key, sizeof key) != 0) {
        cached->key = key;
        compose(inspector->vm, &cached->text, frame);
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
    const Pause *pause = debug_current_pause(session->debugger);
    const char *obstacle;
    uint32_t restartable = debug_restartable_depth(session->debugger, &obstacle);
    WrittenThis last = { 0 };
    json_begin_array(out, "callFrames");
    for (uint32_t i = 0; i < pause->frames.count; i++) {
        const DebugFrame *frame = debug_pause_frame(pause, i);
        fill_gaps(session, out, text_of(session->inspector, frame), i);
        json_excerpt(session->vm, out, "functionName", debug_frame_name(frame), FRAME_TEXT_MAX);
        write_this(session, out, debug_frame_this(frame), &last);
        if (!i && debug_return_value(pause))
            remote_write(session, out, "returnValue", *debug_return_value(pause),
                         (RemoteOptions){ .group = PAUSE_GROUP, .text_limit = LISTED_TEXT_MAX });
        json_bool(out, "canBeRestarted",
                  i < restartable && !inspect_function(debug_frame_function(frame)).is_top_level);
        json_end_object(out);
    }
    json_end_array(out);
    if (pause->omitted_count)
        json_int(out, "omittedCount", pause->omitted_count);
}
