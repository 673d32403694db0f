/* Announces scripts, and gives and searches their text. */
#include <stdio.h>

#include "protocol/debugger/state.h"
#include "protocol/remote_object.h"
#include "protocol/stack_trace.h"

void debugger_hash_script(Vm *vm, Script *script, char hash[SCRIPT_HASH_SIZE])
{
    *hash = 0;
    if (!script->url->length && !script->source_url)
        snprintf(hash, SCRIPT_HASH_SIZE, "%08x%08x", string_hash(vm, script->source),
                 script->source->length);
}

void debugger_write_script_names(Vm *vm, Buffer *out, Script *script)
{
    String *map = script->source_mapping_url;
    json_int_text(out, "scriptId", script->id);
    json_string(vm, out, "url", cdp_script_url(script));
    json_string(vm, out, "sourceMapURL", map ? map : ATOM(vm, empty));
}

void debugger_announce_script(CdpSession *session, Script *script)
{
    Vm *vm = session->vm;
    LineColumn end = script_locate(vm, script, script->source->length);
    char hash[SCRIPT_HASH_SIZE];
    debugger_hash_script(vm, script, hash);
    Buffer *out = cdp_event_begin(session, CDP_DEBUGGER,
                                  script->top_level ? DEBUGGER_SCRIPT_PARSED
                                                    : DEBUGGER_SCRIPT_FAILED_TO_PARSE);
    debugger_write_script_names(vm, out, script);
    JSON_LITERAL(out, NULL, "\"startLine\":0,\"startColumn\":0,\"scriptLanguage\":\"JavaScript\"");
    json_int(out, "endLine", end.line);
    json_int(out, "endColumn", end.column);
    json_int(out, "length", script->source->length);
    json_int(out, "executionContextId", CDP_CONTEXT_ID);
    JSON_LITERAL(out, "executionContextAuxData", "{\"isDefault\":true}");
    json_text(out, "hash", hash);
    json_string(vm, out, "buildId", script->debug_id ?: ATOM(vm, empty));
    json_bool(out, "hasSourceURL", script->source_url);
    json_bool(out, "isModule", script->kind == SCRIPT_MODULE);
    json_string(vm, out, "embedderName", script->url);
    cdp_event_send(session);
}

bool debugger_get_script_source(CdpRequest *request)
{
    Script *script = NEED_OR(debugger_read_script(request, request->params), false);
    json_string(request->vm, request->result, "scriptSource", script->source);
    return true;
}

static bool read_query(CdpRequest *request, Pattern *pattern)
{
    bool is_regex = json_get_bool(request->params, "isRegex");
    Buffer text = { 0 };
    for (const char *next = json_get_text(request->params, "query"); *next; next++) {
        if (!is_regex && strchr("\\^$.*+?()[]{}|", *next))
            buffer_append_byte(&text, '\\');
        buffer_append_byte(&text, *next);
    }
    bool is_valid =
        pattern_init(request, pattern, buffer_text(&text),
                     json_get_bool(request->params, "caseSensitive") ? 0 : REGEXP_IGNORE_CASE);
    buffer_free(&text);
    return is_valid;
}

bool debugger_search_in_content(CdpRequest *request)
{
    Vm *vm = request->vm;
    Script *script = NEED_OR(debugger_read_script(request, request->params), false);
    Pattern query;
    NEED_OR(read_query(request, &query), false);
    Buffer *out = request->result;
    json_begin_array(out, "result");
    uint32_t last_line = script_locate(vm, script, script->source->length).line;
    for (uint32_t line = 0; line <= last_line; line++) {
        Chars content = chars_slice(string_chars(vm, script->source),
                                    script_position(vm, script, (LineColumn){ line, 0 }),
                                    script_position(vm, script, (LineColumn){ line, UINT32_MAX }));
        if (!pattern_test(&query, content))
            continue;
        json_begin_object(out, NULL);
        json_int(out, "lineNumber", line);
        json_chars(out, "lineContent", content);
        json_end_object(out);
    }
    json_end_array(out);
    pattern_free(&query);
    return true;
}
