#include "protocol/debugger/script_index.h"

#include <search.h>

#include "protocol/stack_trace.h"
#include "vm/debug/scripts.h"

static int compare_targets(const void *left, const void *right)
{
    const Target *a = left, *b = right;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strcmp(a->name, b->name);
}

static Target *find(DebuggerState *state, TargetKind kind, const char *name)
{
    Target **found =
        tfind(&(Target){ .kind = kind, .name = name }, &state->targets, compare_targets);
    return found ? *found : NULL;
}

static Target *add(DebuggerState *state, TargetKind kind, const char *name)
{
    Target *target = MEM_NEW(Target);
    target->kind = kind;
    target->name = mem_copy_text(name);
    if (!tsearch(target, &state->targets, compare_targets))
        mem_fail();
    return target;
}

static void free_target(void *data)
{
    Target *target = data;
    pattern_free(&target->pattern);
    VEC_FREE(&target->script_ids);
    VEC_FREE(&target->breakpoints);
    free((char *)target->name);
    free(target);
}

static bool matches(Vm *vm, Target *target, Script *script)
{
    if (target->kind == TARGET_PATTERN) {
        String *url = cdp_script_url(script);
        return url->length && pattern_test(&target->pattern, string_chars(vm, url));
    }
    char hash[SCRIPT_HASH_SIZE];
    debugger_hash_script(vm, script, hash);
    return *hash && !strcmp(hash, target->name);
}

Target *script_index_target(CdpRequest *request, TargetKind kind, const char *name)
{
    DebuggerState *state = debugger_state(request->inspector);
    Target *target = find(state, kind, name);
    if (target)
        return target;
    Pattern pattern = { 0 };
    NEED_OR(kind != TARGET_PATTERN || pattern_init(request, &pattern, name, 0), NULL);
    target = add(state, kind, name);
    target->pattern = pattern;
    if (kind == TARGET_PATTERN)
        VEC_PUSH(&state->pattern_targets, target);
    if (kind != TARGET_PATTERN && kind != TARGET_HASH)
        return target;
    for (Script *script = debug_script_after(state->engine, 0); script;
         script = debug_script_after(state->engine, script->id)) {
        if (matches(request->vm, target, script))
            VEC_PUSH(&target->script_ids, script->id);
    }
    return target;
}

void script_index_release(DebuggerState *state, Target *target)
{
    if (target->breakpoints.count || (target->kind == TARGET_URL && target->script_ids.count))
        return;
    for (uint32_t i = 0; target->kind == TARGET_PATTERN && i < state->pattern_targets.count; i++) {
        if (state->pattern_targets.items[i] == target)
            VEC_REMOVE(&state->pattern_targets, i);
    }
    tdelete(target, &state->targets, compare_targets);
    free_target(target);
}

static Target *target_by_name(Inspector *inspector, Script *script)
{
    DebuggerState *state = debugger_state(inspector);
    String *url = cdp_script_url(script);
    if (!url->length) {
        char hash[SCRIPT_HASH_SIZE];
        debugger_hash_script(inspector->vm, script, hash);
        return find(state, TARGET_HASH, hash);
    }
    Buffer text = { 0 };
    json_encode_text(&text, string_chars(inspector->vm, url));
    Target *target = find(state, TARGET_URL, buffer_text(&text));
    if (!target)
        target = add(state, TARGET_URL, text.bytes);
    buffer_free(&text);
    return target;
}

static void join(Target *target, Script *script, void (*visit)(Target *, Script *))
{
    if (!target)
        return;
    if (target->kind != TARGET_INSTRUMENTATION)
        VEC_PUSH(&target->script_ids, script->id);
    visit(target, script);
}

void script_index_add(Inspector *inspector, Script *script, void (*visit)(Target *, Script *))
{
    DebuggerState *state = debugger_state(inspector);
    join(target_by_name(inspector, script), script, visit);
    VEC_FOR_EACH (target, &state->pattern_targets) {
        if (matches(inspector->vm, *target, script))
            join(*target, script, visit);
    }
    join(find(state, TARGET_INSTRUMENTATION, "beforeScriptExecution"), script, visit);
    if (script->source_mapping_url)
        join(find(state, TARGET_INSTRUMENTATION, "beforeScriptWithSourceMapExecution"), script,
             visit);
}

void script_index_clear(DebuggerState *state)
{
    tdestroy(state->targets, free_target);
    state->targets = NULL;
    VEC_FREE(&state->pattern_targets);
}
