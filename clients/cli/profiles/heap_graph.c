/* Only the small parts and the strings go through the JSON parser. The rest is rows of numbers,
 * which it would need 64 bytes apiece for. */
#include "clients/cli/profiles/heap_graph.h"

enum { COLUMNS_MAX = 16, LINK_TYPES_MAX = 16 };

/* One of the snapshot's arrays of numbers. */
typedef struct Table {
    const char *cursor;
    const cJSON *fields;
    int width;
    uint32_t row[COLUMNS_MAX];
    bool is_sound;
} Table;

static const char *after_key(const char *text, const char *key)
{
    const char *found = strstr(text, key);
    return found ? found + strlen(key) : "";
}

static Table table_open(const char *text, const char *key, const cJSON *fields)
{
    int width = cJSON_GetArraySize(fields);
    return (Table){ after_key(text, key), fields, width,
                    .is_sound = width > 0 && width <= COLUMNS_MAX };
}

static int table_column(Table *table, const char *name)
{
    for (int i = 0; table->is_sound && i < table->width; i++) {
        if (text_equals(cJSON_GetStringValue(cJSON_GetArrayItem(table->fields, i)), name))
            return i;
    }
    table->is_sound = false;
    return 0;
}

static bool table_next_row(Table *table)
{
    const char *at = table->cursor;
    NEED_OR(table->is_sound, false);
    for (int i = 0; i < table->width; i++) {
        while (*at == ',' || *at == '\n' || *at == ' ')
            at++;
        if (*at < '0' || *at > '9')
            return false;
        uint64_t number = 0;
        for (; *at >= '0' && *at <= '9'; at++)
            number = MIN(number * 10 + (uint64_t)(*at - '0'), (uint64_t)UINT32_MAX);
        table->row[i] = (uint32_t)number;
    }
    table->cursor = at;
    return true;
}

static void list_names(HeapNames *names, const cJSON *array)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, array)
        VEC_PUSH(names, cJSON_GetStringValue(item) ?: "");
}

static bool read_nodes(HeapGraph *graph, Table *table, uint32_t link_count)
{
    int type = table_column(table, "type"), name = table_column(table, "name");
    int id = table_column(table, "id"), size = table_column(table, "self_size");
    int links = table_column(table, "edge_count");
    const uint32_t *row = table->row;
    uint64_t first_link = 0;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        if (!table_next_row(table) || row[type] >= graph->types.count ||
            row[name] >= graph->strings.count)
            return false;
        graph->nodes[i] =
            (HeapNode){ row[id], row[type], row[name], (uint32_t)first_link, .size = row[size] };
        first_link += row[links];
    }
    graph->nodes[graph->node_count].first_link = link_count;
    return first_link == link_count;
}

static LinkKind link_kind_named(const char *name)
{
    static const char *const names[] = {
        [LINK_VARIABLE] = "context",  [LINK_PROPERTY] = "property", [LINK_ELEMENT] = "element",
        [LINK_INTERNAL] = "internal", [LINK_HIDDEN] = "hidden",     [LINK_SHORTCUT] = "shortcut",
        [LINK_WEAK] = "weak",
    };
    for (size_t kind = 0; kind < COUNT_OF(names); kind++) {
        if (text_equals(name, names[kind]))
            return (LinkKind)kind;
    }
    return LINK_HIDDEN;
}

/* The format names a node by the offset of its row, which has `node_width` numbers. */
static bool read_links(HeapGraph *graph, Table *table, uint32_t node_width)
{
    const cJSON *types = cJSON_GetArrayItem(json_get(graph->meta, "edge_types"), 0);
    LinkKind kinds[LINK_TYPES_MAX];
    for (int i = 0; i < LINK_TYPES_MAX; i++)
        kinds[i] = link_kind_named(cJSON_GetStringValue(cJSON_GetArrayItem(types, i)));
    int type = table_column(table, "type"), label = table_column(table, "name_or_index");
    int target = table_column(table, "to_node");
    for (uint32_t i = 0; i < graph->nodes[graph->node_count].first_link; i++) {
        if (!table_next_row(table) || table->row[type] >= LINK_TYPES_MAX)
            return false;
        HeapLink link = { table->row[target] / node_width, table->row[label],
                          kinds[table->row[type]] };
        if (link.target >= graph->node_count ||
            (!heap_link_is_numbered(&link) && link.label >= graph->strings.count))
            return false;
        graph->links[i] = link;
    }
    return true;
}

/* A snapshot may have none. */
static void read_sources(HeapGraph *graph, Table *table, uint32_t node_width)
{
    int object = table_column(table, "object_index"), script = table_column(table, "script_id");
    int line = table_column(table, "line"), column = table_column(table, "column");
    const uint32_t *row = table->row;
    while (table_next_row(table) && row[object] / node_width < graph->node_count) {
        HeapSource source = { row[object] / node_width, row[script], row[line] & INT32_MAX,
                              row[column] & INT32_MAX };
        VEC_PUSH(&graph->sources, source);
        graph->nodes[source.node].source = graph->sources.count;
    }
}

bool heap_graph_read(HeapGraph *graph, const char *text, size_t size)
{
    *graph = (HeapGraph){ 0 };
    graph->meta = cJSON_ParseWithOpts(after_key(text, "\"meta\":"), NULL, false);
    graph->string_table = cJSON_ParseWithOpts(after_key(text, "\"strings\":"), NULL, false);
    list_names(&graph->strings, graph->string_table);
    list_names(&graph->types, cJSON_GetArrayItem(json_get(graph->meta, "node_types"), 0));

    /* A row takes at least four characters, which bounds what a false count can cost. */
    unsigned long node_count = strtoul(after_key(text, "\"node_count\":"), NULL, 10);
    unsigned long link_count = strtoul(after_key(text, "\"edge_count\":"), NULL, 10);
    if (!node_count || MAX(node_count, link_count) > MIN(size / 4, (size_t)INT32_MAX))
        return false;
    graph->node_count = (uint32_t)node_count;
    graph->nodes = calloc(node_count + 1, sizeof *graph->nodes);
    graph->links = calloc(link_count + 1, sizeof *graph->links);

    Table nodes = table_open(text, "\"nodes\":[", json_get(graph->meta, "node_fields"));
    NEED_OR(graph->nodes && graph->links && read_nodes(graph, &nodes, (uint32_t)link_count), false);
    Table links = table_open(nodes.cursor, "\"edges\":[", json_get(graph->meta, "edge_fields"));
    NEED_OR(read_links(graph, &links, (uint32_t)nodes.width), false);
    Table sources =
        table_open(links.cursor, "\"locations\":[", json_get(graph->meta, "location_fields"));
    read_sources(graph, &sources, (uint32_t)nodes.width);
    return true;
}

void heap_graph_free(HeapGraph *graph)
{
    free(graph->nodes);
    free(graph->links);
    VEC_FREE(&graph->sources);
    VEC_FREE(&graph->strings);
    VEC_FREE(&graph->types);
    cJSON_Delete(graph->meta);
    cJSON_Delete(graph->string_table);
}

uint32_t heap_node_follow(const HeapGraph *graph, uint32_t node, LinkKind kind, const char *label)
{
    if (node == NO_NODE)
        return NO_NODE;
    FOR_EACH_LINK (link, graph, node) {
        if (link->kind == kind && text_equals(graph->strings.items[link->label], label))
            return link->target;
    }
    return NO_NODE;
}
