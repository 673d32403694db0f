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

static bool receive(Debugger *debugger, Output *output, Buffer *text)
{
    Listener listener = { on_event, &(Arrival){ output, text } };
    listener_add(debugger, listener);
    bool ok = request_done(debugger, "HeapProfiler.takeHeapSnapshot", "\"reportProgress\":true");
    listener_remove(debugger, listener);
    return ok;
}

/* Walks the tree of dominators, knowing how many instances of each class lie above. */
static void total_retained(Snapshot *snapshot)
{
    uint32_t count = snapshot->graph.node_count;
    const uint32_t *dominators = snapshot->retainers.dominators,
                   *classes = snapshot->classes.of_node;
    uint32_t *next_child = mem_zeroed(count * sizeof(uint32_t));
    uint32_t *siblings = mem_zeroed(count * sizeof(uint32_t));
    uint32_t *above = mem_zeroed(snapshot->classes.names.count * sizeof(uint32_t));
    for (uint32_t node = 1; node < count; node++) {
        if (dominators[node] != NO_NODE) {
            siblings[node] = next_child[dominators[node]];
            next_child[dominators[node]] = node;
        }
    }
    for (uint32_t node = 0; node || next_child[0];) {
        uint32_t child = next_child[node];
        if (!child) {
            above[classes[node]]--;
            node = dominators[node];
            continue;
        }
        next_child[node] = siblings[child];
        if (!above[classes[child]]++)
            snapshot->totals[classes[child]].retained += snapshot->retainers.sizes[child];
        node = child;
    }
    free(next_child);
    free(siblings);
    free(above);
}

static void find_totals(Snapshot *snapshot)
{
    snapshot->totals = mem_zeroed(snapshot->classes.names.count * sizeof(ClassTotal));
    for (uint32_t node = 0; node < snapshot->graph.node_count; node++) {
        ClassTotal *total = &snapshot->totals[snapshot->classes.of_node[node]];
        total->count++;
        total->bytes += snapshot->graph.nodes[node].size;
    }
    total_retained(snapshot);
}

Snapshot *snapshot_take(Debugger *debugger, Output *output, Buffer *text)
{
    NEED_OR(receive(debugger, output, text), NULL);
    Snapshot *snapshot = mem_zeroed(sizeof *snapshot);
    progress_draw(output, 0, "reading the snapshot");
    if (!heap_graph_read(&snapshot->graph, buffer_text(text), text->size)) {
        snapshot_free(snapshot);
        fail(debugger, "The target's heap snapshot cannot be read");
        return NULL;
    }
    progress_draw(output, 0.4, "finding what retains what");
    snapshot->retainers = retainers_find(&snapshot->graph);
    progress_draw(output, 0.8, "naming classes");
    snapshot->classes = heap_classes_find(debugger, &snapshot->graph);
    find_totals(snapshot);
    return snapshot;
}

void snapshot_free(Snapshot *snapshot)
{
    if (!snapshot)
        return;
    heap_graph_free(&snapshot->graph);
    retainers_free(&snapshot->retainers);
    heap_classes_free(&snapshot->classes);
    free(snapshot->totals);
    free(snapshot);
}
