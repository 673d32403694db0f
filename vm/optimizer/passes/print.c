/* Prints a graph, for a contributor. Nodes are named by their positions, and a phi by its block. */
#include <stdio.h>

#include "vm/core/bytecode/disassemble.h"
#include "vm/optimizer/passes/passes.h"

#ifdef NDEBUG

void graph_print_if_asked(const Graph *graph)
{
}

#else

static const char *const op_names[] = {
#define X(NAME, ...) #NAME,
    NODE_OPS(X)
#undef X
};

static const char *const test_names[] = {
#define X(NAME) #NAME,
    TEST_KINDS(X)
#undef X
};

static void print_constant(const Node *node)
{
    if (node->rep == REP_INT)
        fprintf(stderr, " %d", (int32_t)node->aux);
    else if (node->rep == REP_DOUBLE)
        fprintf(stderr, " %g", node->number);
    else if (value_is_cell(node->value))
        fprintf(stderr, " <%s>", cell_classes[AS(Cell, node->value)->kind]->name);
    else
        fprintf(stderr, " <0x%zx>", (size_t)node->value);
}

static void print_name(const Node *node)
{
    if (node->op == N_CONSTANT) {
        print_constant(node);
    } else if (node_is_floating(node)) {
        fprintf(stderr, " %s(%d)", op_names[node->op], (int)node->aux);
    } else if (node->op == N_PHI) {
        uint32_t index = 0;
        while (node->block->phis.items[index] != node)
            index++;
        fprintf(stderr, " b%u.%u", node->block->index, index);
    } else {
        fprintf(stderr, " v%u", node->position);
    }
}

static void print_node(const Node *node)
{
    static const char *const reps[] = { [REP_INT] = ":int =",
                                        [REP_DOUBLE] = ":double =",
                                        [REP_TAGGED] = ":tagged =",
                                        [REP_RAW] = ":raw =" };
    fputc(' ', stderr);
    if (node->rep != REP_NONE) {
        print_name(node);
        fputs(reps[node->rep], stderr);
    }
    fprintf(stderr, " %s", op_names[node->op]);
    if (node->op == N_CHECK || node->op == N_BRANCH)
        fprintf(stderr, " %s", test_names[node->detail]);
    if (node->aux)
        fprintf(stderr, "[%zd]", (ptrdiff_t)node->aux);
    VEC_FOR_EACH (input, &node->inputs)
        print_name(*input);
    if (node->state)
        fprintf(stderr, "   state at %u", node->state->offset);
    fputc('\n', stderr);
}

static void print_block(const Block *block)
{
    fprintf(stderr, "b%u%s", block->index, block_is_loop_header(block) ? ", a loop" : "");
    VEC_FOR_EACH (next, &block->successors)
        fprintf(stderr, " -> b%u", (*next)->index);
    fputc('\n', stderr);
    VEC_FOR_EACH (phi, &block->phis)
        print_node(*phi);
    VEC_FOR_EACH (node, &block->nodes)
        print_node(*node);
    print_node(block->end);
}

void graph_print_if_asked(const Graph *graph)
{
    const char *wanted = getenv("VITRO_PRINT_GRAPH");
    if (!wanted || !graph->info->name || !string_equals_text(graph->vm, graph->info->name, wanted))
        return;
    Buffer bytecode = { 0 };
    bytecode_disassemble(graph->vm, &bytecode, graph->info);
    fputs(buffer_text(&bytecode), stderr);
    buffer_free(&bytecode);
    VEC_FOR_EACH (block, &graph->blocks)
        print_block(*block);
}

#endif
