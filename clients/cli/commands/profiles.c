/* The commands that measure: profile, coverage and heap. */
#include <errno.h>

#include "clients/cli/commands/handlers.h"
#include "clients/cli/places.h"
#include "clients/cli/profiles/cpu_tree.h"
#include "clients/cli/profiles/recordings.h"
#include "clients/cli/profiles/snapshot.h"
#include "clients/cli/requests.h"
#include "server/host/whole_file.h"

/* Does nothing without a name. */
static bool save(Call *call, const char *path, const Buffer *contents)
{
    if (!*path)
        return true;
    WholeFile file = whole_file_open(path);
    whole_file_write(&file, contents->bytes, contents->size);
    if (!whole_file_close(&file, true))
        return fail(call->session, "Cannot write %s: %s", path, strerror(errno));
    say(call->result, "Saved %s\n", path);
    json_text(&call->result->json, "file", path);
    return true;
}

typedef bool Finisher(Call *call, const cJSON *reply, const char *path);

/* The file is tried before the recording is given up. */
static bool start_or_stop(Call *call, RecordingKind kind, Finisher *finish)
{
    const char *rest = call->arguments;
    if (text_equals(rest, "start"))
        return recording_start(call->session, kind);
    if (!text_take_word(&rest, "stop"))
        return fail_usage(call);
    AUTO_TEXT *path = text_unquoted(rest);
    if (*path && !whole_file_is_possible(path))
        return fail(call->session, "Cannot write %s: %s", path, strerror(errno));
    AUTO_JSON *reply = recording_stop(call->session, kind);
    return reply && finish(call, reply, path);
}

static char *function_label(Session *session, const CpuNode *node)
{
    const cJSON *frame = json_get(node->json, "callFrame");
    if (!*member_text(frame, "url"))
        return mem_copy_text(cpu_node_name(node));
    Place place = place_of(session, location_read(session, frame));
    return text_format("%s at %s:%d", cpu_node_name(node), file_label(session, place.file),
                       place.position.line + 1);
}

static bool finish_profile(Call *call, const cJSON *reply, const char *path)
{
    const cJSON *profile = json_get(reply, "profile");
    if (!profile)
        return fail(call->session, "The target sent no profile");
    CpuTree tree = cpu_tree_read(profile);
    Ranking ranking = { 0 };
    VEC_FOR_EACH (node, &tree.nodes) {
        if (node->samples)
            ranking_add(&ranking, function_label(call->session, node), node->self, node->samples);
    }
    ranking_finish(&ranking, call->result,
                   (RankingColumns){ "microseconds", "samples", "function" });
    AUTO_BUFFER(text);
    if (text_ends_with(path, ".svg"))
        flame_graph_write(&tree, &text);
    else
        json_tree(&text, NULL, profile);
    cpu_tree_free(&tree);
    return save(call, path, &text);
}

bool command_profile(Call *call)
{
    return start_or_stop(call, RECORDING_CPU, finish_profile);
}

static void rank_unused_code(Session *session, Ranking *ranking, const cJSON *script_coverage)
{
    Script *script = location_read(session, script_coverage).script;
    const cJSON *function, *range;
    if (!script_is_listed(script))
        return;
    cJSON_ArrayForEach (function, json_get(script_coverage, "functions")) {
        const char *name = member_text(function, "functionName");
        cJSON_ArrayForEach (range, json_get(function, "ranges")) {
            if (json_get_number(range, "count", 0) == 0)
                ranking_add(ranking,
                            text_format("%s in %s", *name ? name : "(anonymous)",
                                        file_label(session, &script->file)),
                            json_get_number(range, "endOffset", 0) -
                                json_get_number(range, "startOffset", 0),
                            1);
        }
    }
}

static bool finish_coverage(Call *call, const cJSON *reply, const char *path)
{
    Ranking ranking = { 0 };
    const cJSON *script;
    cJSON_ArrayForEach (script, json_get(reply, "result"))
        rank_unused_code(call->session, &ranking, script);
    ranking_finish(&ranking, call->result, (RankingColumns){ "unused", "ranges", "function" });
    AUTO_BUFFER(text);
    json_tree(&text, NULL, reply);
    return save(call, path, &text);
}

bool command_coverage(Call *call)
{
    return start_or_stop(call, RECORDING_COVERAGE, finish_coverage);
}

bool command_heap(Call *call)
{
    Session *session = call->session;
    AUTO_TEXT *path = text_unquoted(call->arguments);
    AUTO_BUFFER(text);
    session->snapshot = &text;
    bool has_arrived =
        request_done(session, "HeapProfiler.takeHeapSnapshot", "\"reportProgress\":true");
    session->snapshot = NULL;
    Ranking ranking = { 0 };
    if (!has_arrived)
        return false;
    if (!snapshot_rank(buffer_text(&text), &ranking))
        return fail(session, "The target's heap snapshot cannot be read");
    ranking_finish(&ranking, call->result, (RankingColumns){ "bytes", "count", "class" });
    return save(call, path, &text);
}
