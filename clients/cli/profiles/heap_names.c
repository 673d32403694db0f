#include "clients/cli/profiles/heap_names.h"

#include "clients/cli/core/sources/names.h"

static Location location_of(Debugger *debugger, const HeapSource *source)
{
    AUTO_TEXT *id = text_format("%u", source->script_id);
    return (Location){ script_with_id(debugger, id, ""), { source->line, source->column } };
}

static uint32_t prototype_of(const HeapGraph *graph, uint32_t node)
{
    return heap_node_follow(graph, node, LINK_PROPERTY, "__proto__");
}

bool heap_node_location(Debugger *debugger, const HeapGraph *graph, uint32_t node, Location *out)
{
    if (!graph->nodes[node].source)
        node = heap_node_follow(graph, prototype_of(graph, node), LINK_PROPERTY, "constructor");
    if (node == NO_NODE || !graph->nodes[node].source)
        return false;
    *out = location_of(debugger, &graph->sources.items[graph->nodes[node].source - 1]);
    return script_is_listed(out->script);
}

static char *class_name(Debugger *debugger, const HeapGraph *graph, uint32_t node)
{
    const char *name = heap_node_name(graph, node);
    Location definition;
    if (!text_equals(heap_node_type(graph, node), "object"))
        return text_format("(%s)", heap_node_type(graph, node));
    return heap_node_location(debugger, graph, node, &definition)
               ? definition_title(debugger, definition, name)
               : mem_copy_text(name);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

int heap_class_named(const HeapClasses *classes, const char *name)
{
    char **found = bsearch(&name, classes->names.items, classes->names.count,
                           sizeof *classes->names.items, compare_names);
    return found ? (int)(found - classes->names.items) : -1;
}

/* Nodes that share a type, or objects that share a name and a prototype, are named once. A minifier
 * may give two classes one name, so the name alone would not do. */
static TextList name_groups(Debugger *debugger, const HeapGraph *graph, uint32_t *groups)
{
    TextList names = { 0 };
    size_t first_string = graph->types.count, first_node = first_string + graph->strings.count;
    uint32_t *examples = mem_zeroed((first_node + graph->node_count) * sizeof *examples);
    for (uint32_t node = 0; node < graph->node_count; node++) {
        bool is_object = text_equals(heap_node_type(graph, node), "object");
        uint32_t prototype = is_object ? prototype_of(graph, node) : NO_NODE;
        uint32_t *example =
            &examples[!is_object             ? graph->nodes[node].type
                      : prototype == NO_NODE ? first_string + graph->nodes[node].name
                                             : first_node + prototype];
        if (*example && (!is_object || graph->nodes[*example].name == graph->nodes[node].name)) {
            groups[node] = groups[*example];
            continue;
        }
        *example = node;
        groups[node] = names.count;
        VEC_PUSH(&names, class_name(debugger, graph, node));
    }
    free(examples);
    return names;
}

HeapClasses heap_classes_find(Debugger *debugger, const HeapGraph *graph)
{
    HeapClasses classes = { .of_node = mem_alloc(graph->node_count * sizeof(uint32_t)) };
    AUTO_LIST(groups);
    groups = name_groups(debugger, graph, classes.of_node);

    char **sorted = mem_alloc(groups.count * sizeof *sorted);
    memcpy(sorted, groups.items, groups.count * sizeof *sorted);
    qsort(sorted, groups.count, sizeof *sorted, compare_names);
    for (uint32_t i = 0; i < groups.count; i++) {
        if (!i || !text_equals(sorted[i], sorted[i - 1]))
            VEC_PUSH(&classes.names, mem_copy_text(sorted[i]));
    }
    free(sorted);

    uint32_t *of_group = mem_alloc(groups.count * sizeof *of_group);
    for (uint32_t i = 0; i < groups.count; i++)
        of_group[i] = (uint32_t)heap_class_named(&classes, groups.items[i]);
    for (uint32_t node = 0; node < graph->node_count; node++)
        classes.of_node[node] = of_group[classes.of_node[node]];
    free(of_group);
    return classes;
}

void heap_classes_free(HeapClasses *classes)
{
    text_list_free(&classes->names);
    free(classes->of_node);
}

static bool closes_over(const HeapGraph *graph, uint32_t function, uint32_t context)
{
    enum { NESTING_MAX = 1000 }; /* ends a cycle in a faulty snapshot */
    uint32_t at = heap_node_follow(graph, function, LINK_INTERNAL, "context");
    for (int depth = 0; at != NO_NODE && at != context && depth < NESTING_MAX; depth++)
        at = heap_node_follow(graph, at, LINK_INTERNAL, "previous");
    return at == context;
}

/* A snapshot does not say which scope a context is for, only which functions close over it. The
 * variable is certain if just one scope around such a function declares its name. */
static Slice name_seen_from(Debugger *debugger, Location function, Slice generated)
{
    Viewpoint view;
    if (!viewpoint_at(debugger, function, &view))
        return (Slice){ 0 };
    const Outline *outline = view.generated.outline;
    const Binding *binding = outline_lookup(outline, view.generated.scope, generated);
    if (!binding)
        return (Slice){ 0 };
    const OutlineScope *outer =
        outline_scope(outline, outline_scope(outline, binding->scope)->parent);
    return outer && outline_lookup(outline, outer, generated) ? (Slice){ 0 }
                                                              : name_of_generated(&view, binding);
}

char *heap_variable_name(Debugger *debugger, const HeapGraph *graph, uint32_t context,
                         const char *generated)
{
    const HeapSource *tried = NULL;
    VEC_FOR_EACH (source, &graph->sources) {
        bool is_same_function = tried && tried->script_id == source->script_id &&
                                tried->line == source->line && tried->column == source->column;
        if (is_same_function || !closes_over(graph, source->node, context))
            continue;
        tried = source;
        Slice name = name_seen_from(debugger, location_of(debugger, source), slice_of(generated));
        if (name.length)
            return text_format("%.*s", SLICE_ARGUMENTS(name));
    }
    return mem_copy_text(generated);
}
