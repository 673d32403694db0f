#include "clients/cli/commands/heap_path.h"

#include "clients/cli/core/sources/viewpoint.h"

/* A longer path is shown by its two ends. */
enum { STEPS_MAX = 40, STRING_SHOWN = 40 };

static char *describe(Debugger *debugger, const Snapshot *snapshot, uint32_t node,
                      const Location *definition)
{
    const char *type = heap_node_type(&snapshot->graph, node);
    const char *name = heap_node_name(&snapshot->graph, node);
    if (text_equals(type, "closure")) {
        AUTO_TEXT *title =
            definition ? definition_title(debugger, *definition, name) : mem_copy_text(name);
        return text_format("function %s", *title ? title : "(anonymous)");
    }
    if (text_equals(type, "string")) {
        int length = (int)strnlen(name, STRING_SHOWN);
        while (length && (name[length] & 0xc0) == 0x80)
            length--;
        return text_format("\"%.*s%s\"", length, name, name[length] ? "..." : "");
    }
    return mem_copy_text(text_equals(type, "synthetic")
                             ? name
                             : snapshot->classes.names.items[snapshot->classes.of_node[node]]);
}

void heap_say_node(Debugger *debugger, Record *result, const Snapshot *snapshot, uint32_t node)
{
    const HeapNode *cell = &snapshot->graph.nodes[node];
    Location definition;
    bool is_located = heap_node_location(debugger, &snapshot->graph, node, &definition);
    AUTO_TEXT *description = describe(debugger, snapshot, node, is_located ? &definition : NULL);
    say(result, "%s", description);
    say_styled(result, STYLE_FAINT, " @%u", cell->id);
    json_text(&result->json, "description", description);
    json_number(&result->json, "id", cell->id);
    json_number(&result->json, "bytes", cell->size);
    json_number(&result->json, "retained", (double)snapshot->retainers.sizes[node]);
    if (is_located) {
        Place place = place_of(debugger, definition);
        say(result, " at ");
        say_styled(result, STYLE_FILE, "%s", file_label(debugger, place.file));
        say(result, ":%d", place.position.line + 1);
        json_text(&result->json, "file", file_label(debugger, place.file));
        json_int(&result->json, "line", place.position.line + 1);
    }
    say(result, "\n");
}

static bool is_plumbing(const HeapGraph *graph, uint32_t node)
{
    return slice_is_among(slice_of(heap_node_type(graph, node)), "hidden array code") ||
           text_starts_with(heap_node_name(graph, node), "system / ");
}

static char *describe_link(Debugger *debugger, const Snapshot *snapshot, uint32_t node)
{
    const HeapGraph *graph = &snapshot->graph;
    uint32_t holder = snapshot->retainers.holders[node];
    const HeapLink *link = retainers_link_to(&snapshot->retainers, graph, node);
    if (!holder || text_equals(heap_node_type(graph, holder), "synthetic"))
        return mem_copy_text("root");
    if (is_plumbing(graph, holder) && link->kind != LINK_VARIABLE && link->kind != LINK_PROPERTY)
        return mem_copy_text("entry");
    if (heap_link_is_numbered(link))
        return text_format("[%u]", link->label);
    const char *label = graph->strings.items[link->label];
    if (link->kind == LINK_VARIABLE || is_plumbing(graph, holder)) {
        AUTO_TEXT *name = heap_variable_name(debugger, graph, holder, label);
        return text_format("variable %s", name);
    }
    return text_format(link->kind == LINK_PROPERTY ? ".%s" : "(%s)", label);
}

void heap_say_path(Debugger *debugger, Record *result, const Snapshot *snapshot, uint32_t node)
{
    const uint32_t *holders = snapshot->retainers.holders;
    VEC(uint32_t) steps = { 0 };
    for (uint32_t at = node; holders[at] != NO_NODE; at = holders[at]) {
        if (at == node || !is_plumbing(&snapshot->graph, at))
            VEC_PUSH(&steps, at);
    }
    if (!steps.count)
        say(result, "Nothing holds @%u strongly.\n", snapshot->graph.nodes[node].id);
    json_begin_array(&result->json, "path");
    for (uint32_t left = steps.count; left > 0; left--) {
        if (steps.count > STEPS_MAX && left == steps.count - STEPS_MAX / 2) {
            say_styled(result, STYLE_FAINT, "... %u more steps\n", steps.count - STEPS_MAX);
            left = STEPS_MAX / 2;
        }
        AUTO_TEXT *link = describe_link(debugger, snapshot, steps.items[left - 1]);
        say_styled(result, STYLE_NAME, "%-24s ", link);
        json_begin_object(&result->json, NULL);
        json_text(&result->json, "link", link);
        heap_say_node(debugger, result, snapshot, steps.items[left - 1]);
        json_end_object(&result->json);
    }
    json_end_array(&result->json);
    json_number(&result->json, "steps", steps.count);
    VEC_FREE(&steps);
}
