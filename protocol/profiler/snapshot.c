/* Streams a heap snapshot. No graph is built: beside the census it keeps two numbers for each cell,
 * and it walks the edges twice, to count them and to write them. */
#include "protocol/profiler/profiler.h"
#include "vm/base/buffer.h"
#include "vm/debug/retention.h"
#include "vm/profiler/heap_edges.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/realm.h"

enum { CHUNK_BYTES = 256 << 10, PROGRESS_STEP = 1 << 16, NAME_LENGTH_MAX = 1024 };
enum { NODE_FIELDS = 5, ROOT_NODES = 2 };

/* clang-format off */
typedef enum NodeType {
    TYPE_HIDDEN, TYPE_ARRAY, TYPE_TEXT, TYPE_INSTANCE, TYPE_CODE, TYPE_CLOSURE, TYPE_REGEXP,
    TYPE_HEAP_NUMBER, TYPE_NATIVE, TYPE_SYNTHETIC, TYPE_ROPE, TYPE_SLICE, TYPE_UNIQUE, TYPE_BIG,
    TYPE_SHAPE,
} NodeType;

static const char meta[] =
    "{\"node_fields\":[\"type\",\"name\",\"id\",\"self_size\",\"edge_count\"],"
    "\"node_types\":[[\"hidden\",\"array\",\"string\",\"object\",\"code\",\"closure\",\"regexp\","
    "\"number\",\"native\",\"synthetic\",\"concatenated string\",\"sliced string\",\"symbol\","
    "\"bigint\",\"object shape\"],\"string\",\"number\",\"number\",\"number\"],"
    "\"edge_fields\":[\"type\",\"name_or_index\",\"to_node\"],"
    "\"edge_types\":[[\"context\",\"element\",\"property\",\"internal\",\"hidden\",\"shortcut\","
    "\"weak\"],\"string_or_number\",\"node\"],"
    "\"location_fields\":[\"object_index\",\"script_id\",\"line\",\"column\"]}";
/* clang-format on */

/* An entry of the string table: a String, a Symbol, or else a constant with a prefix. */
typedef struct Name {
    const void *source;
    const char *prefix; /* NULL for a cell */
} Name;

typedef struct Snapshot {
    Vm *vm;
    Census *census;
    SnapshotSink sink;
    Buffer text;
    bool needs_comma;
    uint32_t *node_names; /* 0, the empty name, until chosen */
    uint32_t *edge_counts;
    uint32_t edge_count; /* of the node under way */
    VEC(Name) names;
    IndexMap name_indexes, class_names;
    uint32_t store_name;
} Snapshot;

static void flush_if_full(Snapshot *s)
{
    if (s->text.size >= CHUNK_BYTES) {
        s->sink.write(s->sink.data, s->text.bytes, s->text.size);
        s->text.size = 0;
    }
}

static void begin_section(Snapshot *s, const char *text)
{
    buffer_append_text(&s->text, text);
    s->needs_comma = false;
}

static void begin_item(Snapshot *s)
{
    if (s->needs_comma)
        buffer_append_byte(&s->text, ',');
    s->needs_comma = true;
}

static void write_row(Snapshot *s, const uint32_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        begin_item(s);
        json_append_digits(&s->text, numbers[i]);
    }
    flush_if_full(s);
}

#define WRITE_ROW(s, ...) \
    write_row(s, (uint32_t[]){ __VA_ARGS__ }, COUNT_OF(((uint32_t[]){ __VA_ARGS__ })))

static uint32_t new_name(Snapshot *s, const void *source, const char *prefix)
{
    VEC_PUSH(&s->names, (Name){ source, prefix });
    return s->names.count - 1;
}

static uint32_t shared_name(Snapshot *s, const void *source, const char *prefix)
{
    uint32_t *index = index_map_at(&s->name_indexes, source, prefix && *prefix);
    return *index ? *index : (*index = new_name(s, source, prefix));
}

static uint32_t label(Snapshot *s, const char *text)
{
    return shared_name(s, text, "");
}

static uint32_t string_name(Snapshot *s, String *string)
{
    return shared_name(s, string_flat(s->vm, string), NULL);
}

static uint32_t class_name(Snapshot *s, Object *object)
{
    if (object == s->vm->realm->global)
        return label(s, "global");
    if (object == s->vm->realm->lexicals)
        return label(s, "system / Script scope");
    Object *prototype = object_shape(s->vm, object) ? object_prototype(s->vm, object) : NULL;
    if (!prototype)
        return string_name(s, ATOM(s->vm, Object));
    uint32_t *index = index_map_at(&s->class_names, prototype, 0);
    return *index ? *index : (*index = string_name(s, object_class_name(s->vm, prototype)));
}

/* The edges of an array that stores an object's members are shown as the object's. */
static void claim_store(Snapshot *s, ValueArray *store)
{
    uint32_t index = store == s->vm->empty_array
                         ? CENSUS_ABSENT
                         : census_index_of(s->census, cell_or_window_base(&store->cell));
    if (index != CENSUS_ABSENT)
        s->node_names[index] = s->store_name;
}

/* It may flatten a string or make a lazy property real, so it comes before the edges are counted.
 */
static uint32_t choose_name(Snapshot *s, Cell *cell)
{
    if (cell->kind >= KIND_OBJECT) {
        claim_store(s, ((Object *)cell)->slots);
        claim_store(s, ((Object *)cell)->elements);
    }
    switch (cell->kind) {
    case KIND_FUNCTION:
    case KIND_NATIVE_FUNCTION:
    case KIND_BOUND_FUNCTION:
        return string_name(s, function_debug_name(s->vm, (Function *)cell));
    case KIND_PROXY:
        return label(s, "Proxy");
    case KIND_STRING:
        return ((String *)cell)->chars ? new_name(s, cell, NULL)
                                       : label(s, "(concatenated string)");
    case KIND_SYMBOL:
        return shared_name(s, cell, NULL);
    case KIND_CONTEXT:
        return label(s, "system / Context");
    default:
        return cell->kind >= KIND_OBJECT
                   ? class_name(s, (Object *)cell)
                   : shared_name(s, cell_classes[cell->kind]->name, "system / ");
    }
}

static NodeType type_of(const Cell *cell)
{
    static const uint8_t types[KIND_COUNT] = {
        [KIND_VALUE_ARRAY] = TYPE_ARRAY,
        [KIND_BYTES] = TYPE_NATIVE,
        [KIND_STRING_BUFFER] = TYPE_NATIVE,
        [KIND_SHAPE] = TYPE_SHAPE,
        [KIND_PROPERTY_TABLE] = TYPE_SHAPE,
        [KIND_CONTEXT] = TYPE_INSTANCE,
        [KIND_FEEDBACK_VECTOR] = TYPE_CODE,
        [KIND_CODE] = TYPE_CODE,
        [KIND_SCRIPT] = TYPE_CODE,
        [KIND_FUNCTION_INFO] = TYPE_CODE,
        [KIND_SCOPE_INFO] = TYPE_CODE,
        [KIND_HEAP_NUMBER] = TYPE_HEAP_NUMBER,
        [KIND_BIGINT] = TYPE_BIG,
        [KIND_SYMBOL] = TYPE_UNIQUE,
        [KIND_FUNCTION] = TYPE_CLOSURE,
        [KIND_NATIVE_FUNCTION] = TYPE_CLOSURE,
        [KIND_BOUND_FUNCTION] = TYPE_CLOSURE,
        [KIND_REGEXP] = TYPE_REGEXP,
    };
    if (cell->kind == KIND_STRING)
        return ((const String *)cell)->chars ? TYPE_TEXT : TYPE_ROPE;
    return types[cell->kind] ?: cell->kind >= KIND_OBJECT ? TYPE_INSTANCE : TYPE_HIDDEN;
}

/* Cells that were made after the census are left out. */
static void count_edge(const Edge *edge, void *data)
{
    Snapshot *s = data;
    s->edge_count += census_index_of(s->census, edge->target) != CENSUS_ABSENT;
}

static void write_edge(const Edge *edge, void *data)
{
    Snapshot *s = data;
    uint32_t target = census_index_of(s->census, edge->target);
    if (target == CENSUS_ABSENT)
        return;
    uint32_t name = edge->key     ? shared_name(s, edge->key, NULL)
                    : edge->label ? label(s, edge->label)
                                  : edge->index;
    WRITE_ROW(s, edge->type, name, (target + ROOT_NODES) * NODE_FIELDS);
}

static void visit_node(Snapshot *s, uint32_t index, EdgeVisitor *visit)
{
    s->edge_count = 0;
    if (s->node_names[index] != s->store_name)
        heap_edges_visit(s->vm, s->census->cells.items[index], visit, s);
}

/* Clients measure distances from these. */
static void visit_entry_points(Snapshot *s, EdgeVisitor *visit)
{
    const Realm *realm = s->vm->realm;
    visit(&(Edge){ EDGE_SHORTCUT, &realm->global->cell, .label = "global" }, s);
    visit(&(Edge){ EDGE_SHORTCUT, &realm->lexicals->cell, .label = "script scope" }, s);
}

static uint32_t count_edges(Snapshot *s)
{
    uint32_t count = s->census->cells.count, total = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (s->sink.progress && i % PROGRESS_STEP == 0)
            s->sink.progress(s->sink.data, i, count);
        visit_node(s, i, count_edge);
        total += s->edge_counts[i] = s->edge_count;
    }
    if (s->sink.progress)
        s->sink.progress(s->sink.data, count, count);
    return total;
}

static void write_header_and_nodes(Snapshot *s)
{
    const Census *census = s->census;
    uint32_t total = count_edges(s);
    s->edge_count = 1;
    visit_entry_points(s, count_edge);
    uint32_t of_top = s->edge_count;
    heap_edges_visit(s->vm, NULL, count_edge, s);
    buffer_printf(&s->text,
                  "{\"snapshot\":{\"meta\":%s,\"node_count\":%u,\"edge_count\":%u,"
                  "\"trace_function_count\":0},\n",
                  meta, census->cells.count + ROOT_NODES, total + s->edge_count);
    begin_section(s, "\"nodes\":[");
    WRITE_ROW(s, TYPE_SYNTHETIC, 0, 1, 0, of_top);
    uint32_t roots_name = label(s, "(GC roots)");
    WRITE_ROW(s, TYPE_SYNTHETIC, roots_name, 1 + CENSUS_ID_STEP, 0, s->edge_count - of_top);
    for (uint32_t i = 0; i < census->cells.count; i++) {
        const Cell *cell = census->cells.items[i];
        WRITE_ROW(s, type_of(cell), s->node_names[i], census->ids[i],
                  (uint32_t)MIN(heap_cell_size(cell), UINT32_MAX), s->edge_counts[i]);
    }
}

static void write_edges(Snapshot *s)
{
    begin_section(s, "],\n\"edges\":[");
    WRITE_ROW(s, EDGE_ELEMENT, 1, NODE_FIELDS);
    visit_entry_points(s, write_edge);
    heap_edges_visit(s->vm, NULL, write_edge, s);
    for (uint32_t i = 0; i < s->census->cells.count; i++)
        visit_node(s, i, write_edge);
}

static void write_locations(Snapshot *s)
{
    begin_section(s, "],\n\"locations\":[");
    for (uint32_t i = 0; i < s->census->cells.count; i++) {
        const Cell *cell = s->census->cells.items[i];
        const FunctionInfo *info = cell->kind == KIND_FUNCTION ? ((Function *)cell)->info : NULL;
        if (info && !(info->cell.flags & FUNCTION_BUILTIN)) {
            LineColumn where = script_locate(s->vm, info->script, info->position);
            WRITE_ROW(s, (i + ROOT_NODES) * NODE_FIELDS, info->script->id, where.line,
                      where.column);
        }
    }
}

/* Only ASCII is written, so that a chunk may end anywhere. */
static void append_escaped(Snapshot *s, String *string)
{
    string_flat(s->vm, string);
    for (uint32_t i = 0; i < MIN(string->length, NAME_LENGTH_MAX); i++) {
        uint16_t unit = string_unit(string, i);
        if (unit < ' ' || unit > '~' || unit == '"' || unit == '\\')
            buffer_printf(&s->text, "\\u%04x", unit);
        else
            buffer_append_byte(&s->text, (char)unit);
    }
}

static void append_name(Snapshot *s, const Name *name)
{
    if (name->prefix)
        return buffer_printf(&s->text, "%s%s", name->prefix, (const char *)name->source);
    const Symbol *symbol = name->source;
    if (symbol->cell.kind == KIND_STRING)
        return append_escaped(s, (String *)name->source);
    bool is_public = !(symbol->cell.flags & SYMBOL_PRIVATE);
    buffer_append_text(&s->text, is_public ? "<symbol " : "");
    if (value_is_string(symbol->description))
        append_escaped(s, AS(String, symbol->description));
    buffer_append_text(&s->text, is_public ? ">" : "");
}

static void write_strings(Snapshot *s)
{
    begin_section(s, "],\n\"strings\":[");
    VEC_FOR_EACH (name, &s->names) {
        begin_item(s);
        buffer_append_byte(&s->text, '"');
        append_name(s, name);
        buffer_append_byte(&s->text, '"');
        flush_if_full(s);
    }
    begin_section(s, "]}\n");
    s->sink.write(s->sink.data, s->text.bytes, s->text.size);
}

void heap_snapshot_write(Vm *vm, Census *census, SnapshotSink sink)
{
    debug_drop_retained(vm);
    census_update(vm, census);
    heap_defer_collection(vm);
    Snapshot s = { .vm = vm, .census = census, .sink = sink };
    s.node_names = mem_zeroed(census->cells.count * sizeof(uint32_t));
    s.edge_counts = mem_alloc(census->cells.count * sizeof(uint32_t));
    new_name(&s, "", "");
    s.store_name = label(&s, "(object storage)");
    for (uint32_t i = 0; i < census->cells.count; i++) {
        if (!s.node_names[i])
            s.node_names[i] = choose_name(&s, census->cells.items[i]);
    }
    write_header_and_nodes(&s);
    write_edges(&s);
    write_locations(&s);
    write_strings(&s);
    heap_allow_collection(vm);

    buffer_free(&s.text);
    free(s.node_names);
    free(s.edge_counts);
    VEC_FREE(&s.names);
    index_map_free(&s.name_indexes);
    index_map_free(&s.class_names);
}
