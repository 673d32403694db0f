#include "clients/cli/profiles/snapshot.h"

#include "clients/cli/core/target/requests.h"
#include "clients/cli/output/progress.h"

typedef struct Arrival {
    Output *output;
    Buffer *text;
} Arrival;

static void on_event(void *data, const Event *event)
{
    Arrival *arrival = data;
    if (event->kind != EVENT_MESSAGE)
        return;
    if (text_equals(event->name, "HeapProfiler.reportHeapSnapshotProgress")) {
        double total = MAX(json_get_number(event->json, "total", 1), 1);
        progress_draw(arrival->output, json_get_number(event->json, "done", 0) / total,
                      "walking the heap");
    } else if (text_equals(event->name, "HeapProfiler.addHeapSnapshotChunk")) {
        buffer_append_text(arrival->text, member_text(event->json, "chunk"));
        AUTO_TEXT *stage = text_format("received %zu MB", arrival->text->size >> 20);
        progress_draw(arrival->output, 1, stage);
    }
}

bool snapshot_take(Debugger *debugger, Output *output, Buffer *text)
{
    Listener listener = { on_event, &(Arrival){ output, text } };
    listener_add(debugger, listener);
    bool ok = request_done(debugger, "HeapProfiler.takeHeapSnapshot", "\"reportProgress\":true");
    listener_remove(debugger, listener);
    return ok;
}

/* The first array with this key. Only small ones go through the JSON parser: nodes do not. */
static cJSON *parse_array(const char *text, const char *key)
{
    const char *found = strstr(text, key);
    return found ? cJSON_ParseWithOpts(found + strlen(key), NULL, false) : NULL;
}

static int index_of(const cJSON *names, const char *name)
{
    int index = 0;
    const cJSON *item;
    cJSON_ArrayForEach (item, names) {
        if (text_equals(cJSON_GetStringValue(item), name))
            return index;
        index++;
    }
    return -1;
}

enum { FIELDS_MAX = 16 };

static bool read_row(const char **cursor, unsigned long *row, int field_count)
{
    for (int i = 0; i < field_count; i++) {
        char *end;
        const char *start = *cursor + strspn(*cursor, ", \n");
        row[i] = strtoul(start, &end, 10);
        if (end == start)
            return false;
        *cursor = end;
    }
    return true;
}

static void rank_totals(Ranking *ranking, const cJSON *names, const RankingEntry *totals,
                        bool are_types)
{
    const cJSON *name;
    cJSON_ArrayForEach (name, names) {
        if (totals->count && cJSON_IsString(name))
            ranking_add(ranking, text_format(are_types ? "(%s)" : "%s", name->valuestring),
                        totals->amount, totals->count);
        totals++;
    }
}

/* Objects are grouped by their class, and all else by its type. */
bool snapshot_rank(const char *text, Ranking *ranking)
{
    static const char nodes_key[] = "\"nodes\":[";
    AUTO_JSON *fields = parse_array(text, "\"node_fields\":");
    AUTO_JSON *types = parse_array(text, "\"node_types\":[");
    AUTO_JSON *strings = parse_array(text, "\"strings\":");
    const char *cursor = strstr(text, nodes_key);
    int field_count = cJSON_GetArraySize(fields), type = index_of(fields, "type");
    int name = index_of(fields, "name"), size = index_of(fields, "self_size");
    if (!cursor || !types || !strings || field_count > FIELDS_MAX || type < 0 || name < 0 ||
        size < 0)
        return false;
    unsigned long row[FIELDS_MAX], object = (unsigned long)index_of(types, "object");
    size_t type_count = (size_t)cJSON_GetArraySize(types),
           name_count = (size_t)cJSON_GetArraySize(strings);
    RankingEntry *totals = mem_zeroed((type_count + name_count + 1) * sizeof *totals);
    for (cursor += strlen(nodes_key); read_row(&cursor, row, field_count);) {
        if (row[type] >= type_count || row[name] >= name_count)
            continue;
        RankingEntry *total = &totals[row[type] == object ? type_count + row[name] : row[type]];
        total->amount += (double)row[size];
        total->count++;
    }
    rank_totals(ranking, types, totals, true);
    rank_totals(ranking, strings, totals + type_count, false);
    free(totals);
    return true;
}
