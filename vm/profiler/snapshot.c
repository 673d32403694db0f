/* Streams a heap snapshot. No graph is built: beside the census it keeps two numbers for each cell,
 * and it walks the edges twice, to count them and to write them. */
#include "vm/base/number_format.h"
#include "vm/core/runtime/errors.h"
#include "vm/core/runtime/realm.h"
#include "vm/debug/retention.h"
#include "vm/profiler/allocations.h"
#include "vm/profiler/census.h"
#include "vm/profiler/heap_edges.h"

enum { CHUNK_BYTES = 256 << 10, PROGRESS_STEP = 1 << 16, NAME_LENGTH_MAX = 1024 };
enum { PLAIN_NODE_FIELDS = 5, ROOT_NODES = 2 };

/* clang-format off */
typedef enum NodeType {
    TYPE_HIDDEN, TYPE_ARRAY, TYPE_TEXT, TYPE_INSTANCE, TYPE_CODE, TYPE_CLOSURE, TYPE_REGEXP,
    TYPE_HEAP_NUMBER, TYPE_NATIVE, TYPE_SYNTHETIC, TYPE_ROPE, TYPE_SLICE, TYPE_UNIQUE, TYPE_BIG,
    TYPE_SHAPE,
} NodeType;

/* The two gaps are for the field of a node's allocation stack. */
#define META \
    "{\"node_fields\":[\"type\",\"name\",\"id\",\"self_size\",\"edge_count\"%s]," \
    "\"node_types\":[[\"hidden\",\"array\",\"string\",\"object\",\"code\",\"closure\",\"regexp\"," \
    "\"number\",\"native\",\"synthetic\",\"concatenated string\",\"sliced string\",\"symbol\"," \
    "\"bigint\",\"object shape\"],\"string\",\"number\",\"number\",\"number\"%s]," \
    "\"edge_fields\":[\"type\",\"name_or_index\",\"to_node\"]," \
    "\"edge_types\":[[\"context\",\"element\",\"property\",\"internal\",\"hidden\",\"shortcut\"," \
    "\"weak\"],\"string_or_number\",\"node\"]," \
    "\"trace_function_info_fields\":[\"function_id\",\"name\",\"script_name\",\"script_id\"," \
    "\"line\",\"column\"]," \
    "\"trace_node_fields\":[\"id\",\"function_info_index\",\"count\",\"size\",\"children\"]," \
    "\"sample_fields\":[\"timestamp_us\",\"last_assigned_id\"]," \
    "\"location_fields\":[\"object_index\",\"script_id\",\"line\",\"column\"]}"
/* clang-format on */

/* An entry of the string table: a String, a Symbol, or else a constant with a prefix. */
typedef struct Name {
    const void *source;
    const char *prefix; /* NULL for a cell */
} Name;

typedef struct Snapshot {
    Vm *vm;
    Census *census;
    const Timeline *timeline;        /* may be NULL */
    const AllocationProfile *stacks; /* NULL unless the timeline has them */
    VEC(ProfileFrame) functions;     /* those in `stacks` */
    IndexMap function_places;        /* one more than an index */
    uint32_t node_fields;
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

static void write_row(Snapshot *s, const uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        begin_item(s);
        char *digits = buffer_reserve(&s->text, NUMBER_TEXT_SIZE);
        s->text.size += number_format_integer((int64_t)numbers[i], digits);
    }
    flush_if_full(s);
}

#define WRITE_ROW(s, ...) \
    write_row(s, (uint64_t[]){ __VA_ARGS__ }, COUNT_OF(((uint64_t[]){ __VA_ARGS__ })))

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

static uint64_t node_offset(const Snapshot *s, uint32_t index)
{
    return (uint64_t)(index + ROOT_NODES) * s->node_fields;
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
    WRITE_ROW(s, edge->type, name, node_offset(s, target));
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

static uint32_t function_index(Snapshot *s, const ProfileFrame *frame)
{
    uint32_t *place = index_map_at(&s->function_places, profile_frame_identity(frame), 0);
    if (!*place) {
        VEC_PUSH(&s->functions, *frame);
        *place = s->functions.count;
    }
    return *place - 1;
}

/* For each cell the id of its stack, which is one more than its index, or 0. */
static uint32_t *find_stack_ids(Snapshot *s)
{
    uint32_t *ids = mem_zeroed(s->census->cells.count * sizeof *ids);
    VEC_FOR_EACH (sample, &s->stacks->samples) {
        uint32_t index = census_index_of(s->census, sample->cell);
        if (index != CENSUS_ABSENT)
            ids[index] = sample->node + 1;
    }
    VEC_FOR_EACH (node, &s->stacks->tree.nodes)
        function_index(s, &node->frame);
    return ids;
}

#define WRITE_NODE(s, ...) \
    write_row(s, (uint64_t[PLAIN_NODE_FIELDS + 1]){ __VA_ARGS__ }, (s)->node_fields)

static void write_header_and_nodes(Snapshot *s)
{
    const Census *census = s->census;
    uint32_t total = count_edges(s), *stack_ids = s->stacks ? find_stack_ids(s) : NULL;
    s->edge_count = 1;
    visit_entry_points(s, count_edge);
    uint32_t of_top = s->edge_count;
    heap_edges_visit(s->vm, NULL, count_edge, s);
    buffer_printf(&s->text,
                  "{\"snapshot\":{\"meta\":" META ",\"node_count\":%u,\"edge_count\":%u,"
                  "\"trace_function_count\":%u},\n",
                  stack_ids ? ",\"trace_node_id\"" : "", stack_ids ? ",\"number\"" : "",
                  census->cells.count + ROOT_NODES, total + s->edge_count, s->functions.count);
    begin_section(s, "\"nodes\":[");
    WRITE_NODE(s, TYPE_SYNTHETIC, 0, 1, 0, of_top);
    uint32_t roots_name = label(s, "(GC roots)");
    WRITE_NODE(s, TYPE_SYNTHETIC, roots_name, 1 + CENSUS_ID_STEP, 0, s->edge_count - of_top);
    for (uint32_t i = 0; i < census->cells.count; i++) {
        const Cell *cell = census->cells.items[i];
        WRITE_NODE(s, type_of(cell), s->node_names[i], census->ids[i],
                   MIN(heap_cell_size(cell), UINT32_MAX), s->edge_counts[i],
                   stack_ids ? stack_ids[i] : 0);
    }
    free(stack_ids);
}

static void write_edges(Snapshot *s)
{
    begin_section(s, "],\n\"edges\":[");
    WRITE_ROW(s, EDGE_ELEMENT, 1, s->node_fields);
    visit_entry_points(s, write_edge);
    heap_edges_visit(s->vm, NULL, write_edge, s);
    for (uint32_t i = 0; i < s->census->cells.count; i++)
        visit_node(s, i, write_edge);
}

/* Lines and columns count from 1 here. */
static void write_function(Snapshot *s, const ProfileFrame *frame)
{
    Vm *vm = s->vm;
    uint32_t id = (uint32_t)(frame - s->functions.items);
    uint32_t name =
        frame->label ? label(s, frame->label) : string_name(s, profile_frame_name(vm, frame));
    Script *script = profile_frame_place(frame).script;
    if (!script)
        return WRITE_ROW(s, id, name, 0, 0, 0, 0);
    LineColumn where = script_locate(vm, script, frame->info->position);
    WRITE_ROW(s, id, name, string_name(s, inspect_script_url(script)), script->id, where.line + 1,
              where.column + 1);
}

static void write_stack_tree(Snapshot *s, uint32_t index)
{
    const CallNode *nodes = s->stacks->tree.nodes.items;
    const AllocationTotal *total = &s->stacks->totals.items[index];
    WRITE_ROW(s, index + 1, function_index(s, &nodes[index].frame), total->count, total->size);
    begin_section(s, ",[");
    for (uint32_t child = nodes[index].first_child; child; child = nodes[child].next_sibling)
        write_stack_tree(s, child);
    buffer_append_byte(&s->text, ']');
    s->needs_comma = true;
}

static void write_timeline(Snapshot *s)
{
    begin_section(s, "],\n\"trace_function_infos\":[");
    VEC_FOR_EACH (frame, &s->functions)
        write_function(s, frame);
    begin_section(s, "],\n\"trace_tree\":[");
    if (s->stacks)
        write_stack_tree(s, 0);
    begin_section(s, "],\n\"samples\":[");
    for (uint32_t i = 0; s->timeline && i < s->timeline->spans.count; i++) {
        const TimelineSpan *spans = s->timeline->spans.items;
        WRITE_ROW(s, (uint64_t)((spans[i].end_time - spans[0].end_time) * 1e3), spans[i].last_id);
    }
}

static void write_locations(Snapshot *s)
{
    begin_section(s, "],\n\"locations\":[");
    for (uint32_t i = 0; i < s->census->cells.count; i++) {
        const Cell *cell = s->census->cells.items[i];
        const FunctionInfo *info = cell->kind == KIND_FUNCTION ? ((Function *)cell)->info : NULL;
        if (info && !(info->cell.flags & FUNCTION_BUILTIN)) {
            LineColumn where = script_locate(s->vm, info->script, info->position);
            WRITE_ROW(s, node_offset(s, i), info->script->id, where.line, where.column);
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

void heap_snapshot_write(Vm *vm, Census *census, const Timeline *timeline, SnapshotSink sink)
{
    debug_drop_retained(vm);
    census_update(vm, census);
    heap_defer_collection(vm);
    Snapshot s = { .vm = vm, .census = census, .timeline = timeline, .sink = sink };
    s.stacks = timeline && timeline->has_stacks ? vm->allocation_profile : NULL;
    s.node_fields = PLAIN_NODE_FIELDS + (s.stacks != NULL);
    allocation_profile_hold(vm, true);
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
    write_timeline(&s);
    write_locations(&s);
    write_strings(&s);
    allocation_profile_hold(vm, false);
    heap_allow_collection(vm);

    buffer_free(&s.text);
    free(s.node_names);
    free(s.edge_counts);
    VEC_FREE(&s.names);
    VEC_FREE(&s.functions);
    index_map_free(&s.function_places);
    index_map_free(&s.name_indexes);
    index_map_free(&s.class_names);
}
