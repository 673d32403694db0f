/* The `heap` command: what fills the heap, what has grown, and what keeps an object alive. */
#include <inttypes.h>

#include "clients/cli/commands/handlers.h"
#include "clients/cli/commands/heap_path.h"

enum { ROWS = 10 };

/* The items with the greatest amounts, greatest first. */
typedef struct Leaders {
    uint32_t items[ROWS + 1];
    double amounts[ROWS + 1];
    int count;
} Leaders;

static void leaders_offer(Leaders *leaders, uint32_t item, double amount)
{
    int place = leaders->count;
    for (; place && leaders->amounts[place - 1] < amount; place--) {
        leaders->items[place] = leaders->items[place - 1];
        leaders->amounts[place] = leaders->amounts[place - 1];
    }
    leaders->items[place] = item;
    leaders->amounts[place] = amount;
    leaders->count += leaders->count < ROWS;
}

/* The roots retain everything, and the engine's own cells are not the user's to free. */
static bool is_worth_listing(const char *class_name)
{
    return !text_starts_with(class_name, "system / ") && !text_equals(class_name, "(synthetic)") &&
           !text_equals(class_name, "(hidden)");
}

static void say_classes(Record *result, const Snapshot *snapshot)
{
    char *const *names = snapshot->classes.names.items;
    Leaders leaders = { 0 };
    for (uint32_t i = 0; i < snapshot->classes.names.count; i++) {
        if (is_worth_listing(names[i]))
            leaders_offer(&leaders, i, (double)snapshot->totals[i].retained);
    }
    double whole = MAX((double)snapshot->retainers.sizes[0], 1);
    say_styled(result, STYLE_FAINT, "%6s %12s %12s %9s  class\n", "share", "retained", "bytes",
               "count");
    json_begin_array(&result->json, "top");
    for (int row = 0; row < leaders.count; row++) {
        const ClassTotal *total = &snapshot->totals[leaders.items[row]];
        say(result, "%5.1f%% %12" PRIu64 " %12" PRIu64 " %9u  %s\n",
            100 * leaders.amounts[row] / whole, total->retained, total->bytes, total->count,
            names[leaders.items[row]]);
        json_begin_object(&result->json, NULL);
        json_text(&result->json, "class", names[leaders.items[row]]);
        json_number(&result->json, "retained", (double)total->retained);
        json_number(&result->json, "bytes", (double)total->bytes);
        json_number(&result->json, "count", total->count);
        json_end_object(&result->json);
    }
    json_end_array(&result->json);
}

typedef struct Growth {
    double retained, bytes, count;
} Growth;

static Growth growth_of(const Snapshot *before, const Snapshot *after, uint32_t class)
{
    int old = heap_class_named(&before->classes, after->classes.names.items[class]);
    ClassTotal then = old < 0 ? (ClassTotal){ 0 } : before->totals[old], now = after->totals[class];
    return (Growth){ (double)now.retained - (double)then.retained,
                     (double)now.bytes - (double)then.bytes, (double)now.count - then.count };
}

/* Only classes with more instances are listed: the others merely hold those. */
static void say_growth(Record *result, const Snapshot *before, const Snapshot *after)
{
    char *const *names = after->classes.names.items;
    Leaders leaders = { 0 };
    for (uint32_t i = 0; i < after->classes.names.count; i++) {
        Growth growth = growth_of(before, after, i);
        if (is_worth_listing(names[i]) && (growth.count > 0 || growth.bytes > 0))
            leaders_offer(&leaders, i, growth.retained);
    }
    double change = (double)after->retainers.sizes[0] - (double)before->retainers.sizes[0];
    say(result, "The heap has %s by %.0f bytes.\n", change < 0 ? "shrunk" : "grown",
        change < 0 ? -change : change);
    json_number(&result->json, "growth", change);
    if (leaders.count)
        say_styled(result, STYLE_FAINT, "%12s %12s %9s  class\n", "retained", "bytes", "count");
    json_begin_array(&result->json, "top");
    for (int row = 0; row < leaders.count; row++) {
        Growth growth = growth_of(before, after, leaders.items[row]);
        say(result, "%+12.0f %+12.0f %+9.0f  %s\n", growth.retained, growth.bytes, growth.count,
            names[leaders.items[row]]);
        json_begin_object(&result->json, NULL);
        json_text(&result->json, "class", names[leaders.items[row]]);
        json_number(&result->json, "retained", growth.retained);
        json_number(&result->json, "bytes", growth.bytes);
        json_number(&result->json, "count", growth.count);
        json_end_object(&result->json);
    }
    json_end_array(&result->json);
}

static bool take_and_report(Call *call, bool compares, const char *file)
{
    Snapshot **latest = &call->session->recordings.heap;
    if (compares && !*latest)
        return fail(call->debugger,
                    "There is no snapshot to compare with. Take one with `heap` first");
    AUTO_TEXT *path = text_unquoted(file);
    AUTO_BUFFER(text);
    Snapshot *snapshot =
        NEED_OR(snapshot_take(call->debugger, &call->session->output, &text), false);
    if (compares && *latest)
        say_growth(call->result, *latest, snapshot);
    else
        say_classes(call->result, snapshot);
    snapshot_free(*latest);
    *latest = snapshot;
    return command_save_file(call, path, &text);
}

static const Snapshot *latest_snapshot(Call *call)
{
    Snapshot **latest = &call->session->recordings.heap;
    AUTO_BUFFER(text);
    return *latest ?: (*latest = snapshot_take(call->debugger, &call->session->output, &text));
}

static bool find_class(Call *call, const Snapshot *snapshot, const char *name, uint32_t *class)
{
    int index = heap_class_named(&snapshot->classes, name);
    *class = (uint32_t)index;
    return index >= 0 || fail(call->debugger, "The snapshot has no instance of %s", name);
}

static bool say_instances(Call *call, const Snapshot *snapshot, const char *name)
{
    Record *result = call->result;
    Leaders leaders = { 0 };
    uint32_t class;
    NEED_OR(find_class(call, snapshot, name, &class), false);
    for (uint32_t node = 0; node < snapshot->graph.node_count; node++) {
        if (snapshot->classes.of_node[node] == class)
            leaders_offer(&leaders, node, (double)snapshot->retainers.sizes[node]);
    }
    say_styled(result, STYLE_FAINT, "%12s %12s  instance\n", "retained", "bytes");
    json_number(&result->json, "count", snapshot->totals[class].count);
    json_begin_array(&result->json, "instances");
    for (int row = 0; row < leaders.count; row++) {
        uint32_t node = leaders.items[row];
        say(result, "%12.0f %12u  ", leaders.amounts[row], snapshot->graph.nodes[node].size);
        json_begin_object(&result->json, NULL);
        heap_say_node(call->debugger, result, snapshot, node);
        json_end_object(&result->json);
    }
    json_end_array(&result->json);
    if (snapshot->totals[class].count > ROWS)
        say_styled(result, STYLE_FAINT, "and %u more\n", snapshot->totals[class].count - ROWS);
    return true;
}

/* The one that retains the middle byte of them all. That is the giant if there is one, and
 * otherwise one of the crowd, where the first or the last is often an exception. */
static uint32_t typical_instance(const Snapshot *snapshot, uint32_t class)
{
    const uint32_t *classes = snapshot->classes.of_node;
    const uint64_t *sizes = snapshot->retainers.sizes;
    uint64_t total = 0, passed = 0;
    for (uint32_t node = 0; node < snapshot->graph.node_count; node++)
        total += classes[node] == class ? sizes[node] : 0;
    for (uint32_t node = 0;; node++) {
        if (classes[node] != class)
            continue;
        passed += sizes[node];
        if (2 * passed >= total)
            return node;
    }
}

static bool say_path(Call *call, const Snapshot *snapshot, const char *subject)
{
    uint32_t node = 0, class;
    int id;
    if (*subject != '@' || !text_to_number(subject + 1, &id)) {
        NEED_OR(find_class(call, snapshot, subject, &class), false);
        node = typical_instance(snapshot, class);
    } else {
        while (node < snapshot->graph.node_count && snapshot->graph.nodes[node].id != (uint32_t)id)
            node++;
        if (node == snapshot->graph.node_count)
            return fail(call->debugger, "The snapshot has no object %s", subject);
    }
    heap_say_path(call->debugger, call->result, snapshot, node);
    return true;
}

bool command_heap(Call *call)
{
    const char *rest = call->arguments;
    bool wants_instances = text_take_word(&rest, "instances");
    if (!wants_instances && !text_take_word(&rest, "path")) {
        bool compares = text_take_word(&rest, "diff");
        return take_and_report(call, compares, rest);
    }
    if (!*rest)
        return fail_usage(call);
    const Snapshot *snapshot = NEED_OR(latest_snapshot(call), false);
    return wants_instances ? say_instances(call, snapshot, rest) : say_path(call, snapshot, rest);
}
