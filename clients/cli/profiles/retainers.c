/* Dominators are found by the Semi-NCA method, which takes nearly linear time on any graph. Nothing
 * here recurses: a linked list may be millions of nodes deep. */
#include "clients/cli/profiles/retainers.h"

/* The links that count, with the nodes numbered in depth-first order from 1. 0 is no node. */
typedef struct Search {
    const HeapGraph *graph;
    const bool *is_programs; /* by node: the program's globals reach it */
    uint32_t count;
    uint32_t *numbers; /* by node; the others are by number */
    uint32_t *nodes, *parents;
    uint32_t *first_source, *sources; /* of the links that come in */
} Search;

static uint32_t *new_numbers(size_t count)
{
    return mem_zeroed((count + 2) * sizeof(uint32_t));
}

/* A shortcut repeats a longer path, but the root has nothing else to its globals. */
static bool is_strong(uint32_t from, const HeapLink *link)
{
    return link->kind != LINK_WEAK && (link->kind != LINK_SHORTCUT || from == 0);
}

/* Breadth first, from queue[head]. Returns the queue's new length. */
static uint32_t spread(const HeapGraph *graph, uint32_t *holders, uint32_t *queue, uint32_t head,
                       uint32_t tail)
{
    for (; head < tail; head++) {
        FOR_EACH_LINK (link, graph, queue[head]) {
            if (link->target && holders[link->target] == NO_NODE && is_strong(queue[head], link)) {
                holders[link->target] = queue[head];
                queue[tail++] = link->target;
            }
        }
    }
    return tail;
}

static void find_holders(const HeapGraph *graph, uint32_t *holders, bool *is_programs)
{
    uint32_t *queue = new_numbers(graph->node_count), count = 0;
    FOR_EACH_LINK (link, graph, 0) {
        if (link->target && holders[link->target] == NO_NODE && is_strong(0, link) &&
            !text_equals(heap_node_type(graph, link->target), "synthetic")) {
            holders[link->target] = 0;
            queue[count++] = link->target;
        }
    }
    count = spread(graph, holders, queue, 0, count);
    for (uint32_t i = 0; i < count; i++)
        is_programs[queue[i]] = true;
    queue[0] = 0;
    spread(graph, holders, queue, 0, 1);
    free(queue);
}

/* As in DevTools, what the program can reach is not also counted as held by the engine or a
 * debugger. That would hide which of the program's objects keeps it. */
static bool counts(const Search *search, uint32_t from, const HeapLink *link)
{
    return is_strong(from, link) &&
           (from == 0 || search->is_programs[from] || !search->is_programs[link->target]);
}

static void number_depth_first(Search *search)
{
    const HeapGraph *graph = search->graph;
    uint32_t *next_links = new_numbers(graph->node_count);
    search->count = search->numbers[0] = 1;
    for (uint32_t current = 1; current;) {
        uint32_t node = search->nodes[current];
        if (next_links[current] == graph->nodes[node + 1].first_link) {
            current = search->parents[current];
            continue;
        }
        const HeapLink *link = &graph->links[next_links[current]++];
        if (search->numbers[link->target] || !counts(search, node, link))
            continue;
        uint32_t child = search->numbers[link->target] = ++search->count;
        search->nodes[child] = link->target;
        search->parents[child] = current;
        next_links[child] = graph->nodes[link->target].first_link;
        current = child;
    }
    free(next_links);
}

/* A counting sort of the links by their targets. */
static void reverse_links(Search *search)
{
    const HeapGraph *graph = search->graph;
    uint32_t *firsts = search->first_source = new_numbers(search->count);
    for (uint32_t from = 1; from <= search->count; from++) {
        FOR_EACH_LINK (link, graph, search->nodes[from])
            firsts[search->numbers[link->target]] += counts(search, search->nodes[from], link);
    }
    for (uint32_t i = 1; i <= search->count + 1; i++)
        firsts[i] += firsts[i - 1];
    search->sources = new_numbers(firsts[search->count]);
    for (uint32_t from = 1; from <= search->count; from++) {
        FOR_EACH_LINK (link, graph, search->nodes[from]) {
            if (counts(search, search->nodes[from], link))
                search->sources[--firsts[search->numbers[link->target]]] = from;
        }
    }
}

/* The nodes whose semidominators are known, joined to their parents. Paths in it are shortened as
 * they are walked, and `least` has the least semidominator on the stretch that a step skips. */
typedef struct Forest {
    uint32_t *ancestors, *least, *path;
} Forest;

static uint32_t least_above(Forest *forest, uint32_t number)
{
    uint32_t *ancestors = forest->ancestors, depth = 0;
    if (!ancestors[number])
        return number;
    for (uint32_t at = number; ancestors[ancestors[at]]; at = ancestors[at])
        forest->path[depth++] = at;
    while (depth--) {
        uint32_t at = forest->path[depth];
        forest->least[at] = MIN(forest->least[at], forest->least[ancestors[at]]);
        ancestors[at] = ancestors[ancestors[at]];
    }
    return forest->least[number];
}

static uint32_t *find_semidominators(const Search *search)
{
    uint32_t *semis = new_numbers(search->count);
    Forest forest = { new_numbers(search->count), new_numbers(search->count),
                      new_numbers(search->count) };
    for (uint32_t number = search->count; number > 1; number--) {
        uint32_t semi = number;
        for (uint32_t i = search->first_source[number]; i < search->first_source[number + 1]; i++) {
            uint32_t candidate = least_above(&forest, search->sources[i]);
            semi = MIN(semi, candidate);
        }
        semis[number] = forest.least[number] = semi;
        forest.ancestors[number] = search->parents[number];
    }
    free(forest.ancestors);
    free(forest.least);
    free(forest.path);
    return semis;
}

/* Turns each parent into the dominator: the nearest one above it that is not below the
 * semidominator. Dominators have lower numbers, so they are final by then. */
static void climb_to_dominators(Search *search, const uint32_t *semis)
{
    uint32_t *above = search->parents;
    for (uint32_t number = 2; number <= search->count; number++) {
        while (above[number] > semis[number])
            above[number] = above[above[number]];
    }
}

static uint32_t *new_nodes(uint32_t count)
{
    return memset(new_numbers(count), 0xff, count * sizeof(uint32_t));
}

Retainers retainers_find(const HeapGraph *graph)
{
    uint32_t count = graph->node_count;
    Retainers result = { new_nodes(count), new_nodes(count), mem_alloc(count * sizeof(uint64_t)) };
    bool *is_programs = mem_zeroed(count);
    find_holders(graph, result.holders, is_programs);

    Search search = { graph, is_programs, .numbers = new_numbers(count),
                      .nodes = new_numbers(count), .parents = new_numbers(count) };
    number_depth_first(&search);
    reverse_links(&search);
    uint32_t *semis = find_semidominators(&search);
    climb_to_dominators(&search, semis);

    for (uint32_t node = 0; node < count; node++)
        result.sizes[node] = graph->nodes[node].size;
    for (uint32_t number = search.count; number > 1; number--) {
        uint32_t node = search.nodes[number], dominator = search.nodes[search.parents[number]];
        result.dominators[node] = dominator;
        result.sizes[dominator] += result.sizes[node];
    }
    free(semis);
    free(is_programs);
    free(search.numbers);
    free(search.nodes);
    free(search.parents);
    free(search.first_source);
    free(search.sources);
    return result;
}

void retainers_free(Retainers *retainers)
{
    free(retainers->holders);
    free(retainers->dominators);
    free(retainers->sizes);
}

const HeapLink *retainers_link_to(const Retainers *retainers, const HeapGraph *graph, uint32_t node)
{
    uint32_t holder = retainers->holders[node];
    const HeapLink *link = &graph->links[graph->nodes[holder].first_link];
    while (link->target != node || !is_strong(holder, link))
        link++;
    return link;
}
