/* Announces scripts, and gives and searches their text. */
#include <stdio.h>

#include "protocol/debugger/state.h"
#include "protocol/remote_object.h"
#include "protocol/stack_trace.h"

void debugger_hash_script(Vm *vm, Script *script, char hash[SCRIPT_HASH_SIZE])
{
    *hash = 0;
    if (!inspect_chars(vm, inspect_script_url(script)).length)
        snprintf(hash, SCRIPT_HASH_SIZE, "%08x%08x", inspect_script_hash(vm, script),
                 inspect_script(vm, script).length);
}

LineColumn debugger_script_end(Vm *vm, Script *script)
{
    return inspect_locate(vm, (SourcePlace){ script, inspect_script(vm, script).length });
}

void debugger_write_script_names(Vm *vm, Buffer *out, Script *script)
{
    json_int_text(out, "scriptId", inspect_script_id(script));
    json_string(vm, out, "url", inspect_script_url(script));
    json_string(vm, out, "sourceMapURL", inspect_script(vm, script).source_map_url);
}

void debugger_announce_script(CdpSession *session, Script *script)
{
    Vm *vm = session->vm;
    ScriptFacts facts = inspect_script(vm, script);
    LineColumn end = debugger_script_end(vm, script);
    char hash[SCRIPT_HASH_SIZE];
    debugger_hash_script(vm, script, hash);
    Buffer *out =
        cdp_event_begin(session, CDP_DEBUGGER,
                        facts.top_level ? DEBUGGER_SCRIPT_PARSED : DEBUGGER_SCRIPT_FAILED_TO_PARSE);
    debugger_write_script_names(vm, out, script);
    JSON_LITERAL(out, NULL, "\"startLine\":0,\"startColumn\":0,\"scriptLanguage\":\"JavaScript\"");
    json_int(out, "endLine", end.line);
    json_int(out, "endColumn", end.column);
    json_int(out, "length", facts.length);
    json_int(out, "executionContextId", CDP_CONTEXT_ID);
    JSON_LITERAL(out, "executionContextAuxData", "{\"isDefault\":true}");
    json_text(out, "hash", hash);
    json_string(vm, out, "buildId", facts.debug_id);
    json_bool(out, "hasSourceURL", facts.has_source_url);
    json_bool(out, "isModule", facts.is_module);
    json_string(vm, out, "embedderName", facts.host_url);
    cdp_event_send(session);
}

bool debugger_get_script_source(CdpRequest *request)
{
    Script *script = NEED_OR(debugger_read_script(request, request->params), false);
    json_string(request->vm, request->result, "scriptSource",
                inspect_script(request->vm, script).source);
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
    uint32_t last_line = debugger_script_end(vm, script).line;
    for (uint32_t line = 0; line <= last_line; line++) {
        Chars content = chars_slice(inspect_chars(vm, inspect_script(request->vm, script).source),
                                    inspect_position(vm, script, (LineColumn){ line, 0 }),
                                    inspect_position(vm, script, (LineColumn){ line, UINT32_MAX }));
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
