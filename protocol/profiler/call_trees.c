/* Writes CPU and allocation profiles. A node's id is one more than its index. */
#include "protocol/profiler/profiler.h"
#include "protocol/remote_object.h"
#include "protocol/stack_trace.h"

static void write_call_frame(Vm *vm, Buffer *out, ProfileFrame frame)
{
    json_begin_object(out, "callFrame");
    if (frame.label)
        json_text(out, "functionName", frame.label);
    else
        json_string(vm, out, "functionName", profile_frame_name(vm, &frame));
    SourcePlace place = profile_frame_place(&frame);
    if (place.script) {
        json_string(vm, out, "url", inspect_script_url(place.script));
        cdp_write_position(vm, out, place);
    } else {
        JSON_LITERAL(out, NULL,
                     "\"url\":\"\",\"scriptId\":\"0\",\"lineNumber\":-1,\"columnNumber\":-1");
    }
    json_end_object(out);
}

typedef struct Hit {
    uint32_t node, line;
} Hit;

static int compare_hits(const void *a, const void *b)
{
    const Hit *left = a, *right = b;
    return left->node != right->node ? (int)(left->node - right->node)
                                     : (int)(left->line - right->line);
}

/* One for each sample, by node and line, and then one that belongs to no node. */
static Hit *sorted_hits(Vm *vm, const CpuProfile *profile)
{
    Hit *hits = mem_alloc((profile->samples.count + 1) * sizeof(Hit)), *hit = hits;
    VEC_FOR_EACH (sample, &profile->samples) {
        Script *script = profile_frame_place(&profile->tree.nodes.items[sample->node].frame).script;
        *hit++ = (Hit){ sample->node,
                        script ? inspect_locate(vm, (SourcePlace){ script, sample->position }).line
                               : 0 };
    }
    *hit = (Hit){ UINT32_MAX, 0 };
    qsort(hits, profile->samples.count, sizeof(Hit), compare_hits);
    return hits;
}

static void write_line_ticks(Buffer *out, const Hit *hit, const Hit *end)
{
    json_begin_array(out, "positionTicks");
    for (const Hit *first = hit; first < end; first = hit) {
        while (hit < end && hit->line == first->line)
            hit++;
        json_begin_object(out, NULL);
        json_int(out, "line", first->line + 1);
        json_int(out, "ticks", hit - first);
        json_end_object(out);
    }
    json_end_array(out);
}

static void write_cpu_nodes(Vm *vm, Buffer *out, const CpuProfile *profile)
{
    const CallNode *nodes = profile->tree.nodes.items;
    Hit *hits = sorted_hits(vm, profile), *hit = hits;
    json_begin_array(out, "nodes");
    for (uint32_t i = 0; i < profile->tree.nodes.count; i++) {
        const Hit *first = hit;
        while (hit->node == i)
            hit++;
        json_begin_object(out, NULL);
        json_int(out, "id", i + 1);
        write_call_frame(vm, out, nodes[i].frame);
        json_int(out, "hitCount", hit - first);
        json_begin_array(out, "children");
        for (uint32_t child = nodes[i].first_child; child; child = nodes[child].next_sibling)
            json_int(out, NULL, child + 1);
        json_end_array(out);
        if (hit > first && profile_frame_place(&nodes[i].frame).script)
            write_line_ticks(out, first, hit);
        json_end_object(out);
    }
    json_end_array(out);
    free(hits);
}

static int64_t microseconds(double milliseconds)
{
    return (int64_t)(milliseconds * 1e3);
}

void cpu_profile_write(Vm *vm, Buffer *out, const char *key, const CpuProfile *profile)
{
    int64_t previous = microseconds(profile->start_time);
    json_begin_object(out, key);
    write_cpu_nodes(vm, out, profile);
    json_int(out, "startTime", previous);
    json_int(out, "endTime", microseconds(profile->end_time));
    json_begin_array(out, "samples");
    VEC_FOR_EACH (sample, &profile->samples)
        json_int(out, NULL, sample->node + 1);
    json_end_array(out);
    json_begin_array(out, "timeDeltas");
    VEC_FOR_EACH (sample, &profile->samples) {
        json_int(out, NULL, MIN(microseconds(sample->time) - previous, INT32_MAX));
        previous = microseconds(sample->time);
    }
    json_end_array(out);
    json_end_object(out);
}

static void write_allocation_node(Vm *vm, Buffer *out, const char *key, const CallNode *nodes,
                                  const uint64_t *sizes, uint32_t index)
{
    json_begin_object(out, key);
    write_call_frame(vm, out, nodes[index].frame);
    json_int(out, "selfSize", (int64_t)sizes[index]);
    json_int(out, "id", index + 1);
    json_begin_array(out, "children");
    for (uint32_t child = nodes[index].first_child; child; child = nodes[child].next_sibling)
        write_allocation_node(vm, out, NULL, nodes, sizes, child);
    json_end_array(out);
    json_end_object(out);
}

void allocation_profile_write(Vm *vm, Buffer *out, const char *key)
{
    const AllocationProfile *profile = allocation_profile_of(vm);
    allocation_profile_hold(vm, true);
    uint64_t *sizes = mem_zeroed(profile->tree.nodes.count * sizeof *sizes);
    json_begin_object(out, key);
    json_begin_array(out, "samples");
    VEC_FOR_EACH (sample, &profile->samples) {
        sizes[sample->node] += sample->size;
        json_begin_object(out, NULL);
        json_int(out, "size", (int64_t)sample->size);
        json_int(out, "nodeId", sample->node + 1);
        json_int(out, "ordinal", sample->ordinal);
        json_end_object(out);
    }
    json_end_array(out);
    write_allocation_node(vm, out, "head", profile->tree.nodes.items, sizes, 0);
    json_end_object(out);
    free(sizes);
    allocation_profile_hold(vm, false);
}
