/* Walks the graph's blocks, emitting control flow, and installs the code with its tables. */
#include "vm/optimizer/generator.h"

#include "vm/optimizer/optimizer.h"

enum { LOOP_ALIGNMENT = 16 };

static Block *block_after(const Generator *g, const Block *block)
{
    return block->index + 1 < g->graph->blocks.count ? g->graph->blocks.items[block->index + 1]
                                                     : NULL;
}

static void emit_jump(Generator *g, Block *block)
{
    Moves moves = plan_edge(g, block);
    emit_moves(g, &moves);
    if (block->successors.items[0] != block_after(g, block))
        masm_jump(MASM, &block->successors.items[0]->label);
}

static bool only_jumps(const Block *block)
{
    return !block->nodes.count && block->end->op == N_JUMP;
}

/* The taken edge is the next block. If it has nothing to do, the branch goes straight past it. */
static void emit_branch(Generator *g, const Node *node)
{
    Block *taken = node->block->successors.items[0], *other = node->block->successors.items[1];
    TestOperands operands = prepare_test(g, node);
    pass_registers(g, other);
    if (only_jumps(taken) && !plan_edge(g, taken).count) {
        emit_test(g, node, operands, node->sense, &taken->successors.items[0]->label);
    } else {
        pass_registers(g, taken);
        emit_test(g, node, operands, !node->sense, &other->label);
    }
}

static void emit_switch(Generator *g, Node *node)
{
    Masm *m = MASM;
    const Block *block = node->block;
    Register from = use(g, INPUT(0)), index = take(g), temporary = take(g);
    uint32_t count = block->successors.count - 1;
    masm_branch_imm(m, W32, reg(from), IF_ABOVE_EQUAL, (int32_t)count,
                    &block->successors.items[count]->label);
    x86_mov(ASM, W32, reg(index), reg(from));
    masm_jump_table(m, index, temporary);
    for (uint32_t i = 0; i < count; i++) {
        Block *edge = block->successors.items[i];
        bool is_empty = only_jumps(edge) && !plan_edge(g, edge).count;
        masm_jump_table_entry(m, is_empty ? &edge->successors.items[0]->label : &edge->label);
        if (!is_empty)
            pass_registers(g, edge);
    }
    pass_registers(g, block->successors.items[count]);
}

static void emit_end(Generator *g, Node *node)
{
    Moves moves = { 0 };
    switch (node->op) {
    case N_JUMP:
        emit_jump(g, node->block);
        break;
    case N_BRANCH:
        emit_branch(g, node);
        break;
    case N_SWITCH:
        emit_switch(g, node);
        break;
    case N_RETURN:
        add_move(g, &moves, R_RESULT, NULL, INPUT(0));
        emit_moves(g, &moves);
        masm_return(MASM);
        break;
    default:
        x86_call_to(&g->masm.assembler, stub_address(MASM, STUB_DEOPTIMIZE_EAGER));
        add_safepoint(g, describe_point(g, true));
    }
}

static void note_origin(Generator *g, const Node *node)
{
    OptimizedTables *tables = g->tables;
    if (!node->origin || !g->is_final)
        return;
    while (tables->origins.count < node->origin)
        VEC_PUSH(&tables->origins, g->graph->origins.items[tables->origins.count]);
    if (!tables->origin_runs.count || VEC_LAST(&tables->origin_runs).origin != node->origin)
        VEC_PUSH(&tables->origin_runs, (OriginRun){ g->masm.assembler.size, node->origin });
}

static void emit_block(Generator *g, Block *block)
{
    if (block->index && !block->has_entry)
        return;
    if (block_is_loop_header(block))
        x86_align(&g->masm.assembler, LOOP_ALIGNMENT);
    masm_bind(MASM, &block->label);
    begin_block(g, block);
    VEC_FOR_EACH (node, &block->nodes) {
        note_origin(g, *node);
        emit_node(g, g->node = *node);
        finish_node(g);
    }
    note_origin(g, block->end);
    emit_end(g, g->node = block->end);
}

static void emit_deferred(Generator *g, Deferred *deferred)
{
    masm_bind(MASM, &deferred->entry);
    if (deferred->node)
        note_origin(g, deferred->node);
    if (!deferred->emit) {
        x86_call_to(&g->masm.assembler, stub_address(MASM, STUB_DEOPTIMIZE_EAGER));
        add_safepoint(g, deferred->safepoint);
        return;
    }
    deferred->emit(g, deferred);
    masm_jump(MASM, &deferred->back);
}

static void reset_nodes(NodeVec *nodes)
{
    VEC_FOR_EACH (node, nodes) {
        (*node)->reg = -1;
        (*node)->next_use = 0;
    }
}

static void walk(Generator *g)
{
    Masm *m = MASM;
    Graph *graph = g->graph;
    reset_nodes(&graph->floating);
    VEC_FOR_EACH (entry, &graph->blocks) {
        Block *block = *entry;
        reset_nodes(&block->phis);
        reset_nodes(&block->nodes);
        block->label = (Label){ 0 };
        block->has_entry = false;
        block->entry_mask = 0;
        block->entry = block->entry ? block->entry : arena_alloc_raw(graph->arena, sizeof g->held);
    }
    memset(g->held, 0, sizeof g->held);
    g->in_use = 0;
    ASM->size = ASM->relocations.count = 0;
    if (graph->entry_offset == AT_FUNCTION_START) {
        masm_build_frame(m, FRAME_OPTIMIZED);
        masm_check_stack(m, g->tables->frame_words + g->outgoing_words);
    } else {
        masm_set_frame_type(m, R_FRAME, FRAME_OPTIMIZED);
    }
    VEC_FOR_EACH (block, &graph->blocks)
        emit_block(g, *block);
    VEC_FOR_EACH (deferred, &g->deferred)
        emit_deferred(g, *deferred);
}

static ValueArray *collect_references(Graph *graph)
{
    VEC_FOR_EACH (assumption, &graph->assumptions)
        ARENA_PUSH(graph->arena, &graph->references, VALUE(*assumption));
    VEC_FOR_EACH (info, &graph->functions)
        ARENA_PUSH(graph->arena, &graph->references, VALUE(*info));
    ValueArray *references = value_array_new(graph->vm, graph->references.count);
    value_array_copy(graph->vm, references, 0, graph->references.items, graph->references.count);
    return references;
}

Code *graph_generate(Graph *graph)
{
    OptimizedTables *tables = MEM_NEW(OptimizedTables);
    Generator *g = &(Generator){ .masm.vm = graph->vm, .graph = graph, .tables = tables };
    walk(g);
    tables->frame_words = assign_slots(graph);
    tables->entry_offset = graph->entry_offset;
    tables->generation = graph->info->feedback->optimization_count;
    tables->is_specialized = graph->is_specialized;
    VEC_PUSH(&tables->words, 0);
    VEC_FOR_EACH (info, &graph->functions)
        VEC_PUSH(&tables->functions, *info);
    g->slot_owners = ARENA_ARRAY(graph->arena, Node *, tables->frame_words);
    g->is_final = true;
    number_constants(g);
    walk(g);
    Code *code = g->is_too_large ? NULL
                                 : code_install(graph->vm, &g->masm.assembler, CODE_OPTIMIZED,
                                                graph->info, NULL);
    if (!code) {
        graph->lacked_room = !g->is_too_large;
        x86_free(&g->masm.assembler);
        optimized_tables_free(tables);
        return NULL;
    }
    code->tables = tables;
    HEAP_SET(graph->vm, code, references, collect_references(graph));
    return code;
}
