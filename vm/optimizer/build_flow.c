/* Walks bytecode: branches, loops, and the rebuilding that a wrong guess about a loop needs. */
#include "vm/core/frames/frame_iterator.h"
#include "vm/core/tiers.h"
#include "vm/optimizer/builder.h"

enum { PEELED_LENGTH_MAX = 1200, BUILDS_MAX = 10, NODES_MAX = 60000, CAUTIOUS_AFTER = 4 };

static void walk(Builder *b, uint32_t offset, uint32_t end);

const Analysis *analysis_of(Builder *b, FunctionInfo *info)
{
    VEC_FOR_EACH (known, &b->analyses) {
        if ((*known)->info == info)
            return *known;
    }
    feedback_judge_suspect(info->feedback);
    ARENA_PUSH(b->lasting, &b->analyses, analysis_new(b->lasting, info));
    return VEC_LAST(&b->analyses);
}

static uint32_t current_offset(const Builder *b)
{
    return (uint32_t)(b->unit->pc - b->unit->info->bytecode->instructions);
}

static Merge *merge_at(Builder *b, int32_t target)
{
    Unit *unit = b->unit;
    if ((uint32_t)target <= current_offset(b)) {
        OpenLoop *loop = unit->loop;
        while (loop->source->header != (uint32_t)target)
            loop = loop->outer;
        return &loop->again;
    }
    if (!unit->merges[target])
        unit->merges[target] = ARENA_NEW(b->arena, Merge);
    return unit->merges[target];
}

void catch_if_thrown(Builder *b, Node *call)
{
    Unit *innermost = b->unit;
    Node **registers = b->registers;
    const Handler *handler;
    while (!(handler = handler_covering(b->unit->info->bytecode, current_offset(b), NULL)) &&
           b->unit->caller) {
        b->registers = b->unit->caller_registers;
        b->unit = b->unit->caller;
    }
    const FeedbackVector *feedback = b->unit->info->feedback;
    call->catches = handler && !b->condition &&
                    (feedback->entered_handlers & feedback_handler_bit(feedback, handler));
    if (call->catches)
        branch(b, IS(THROWN, call), true, merge_at(b, (int32_t)handler->target), NULL);
    b->unit = innermost;
    b->registers = registers;
}

static void build_switch(Builder *b)
{
    const Instruction *pc = b->unit->pc;
    Node *value = source(b, 1), *index;
    if (natural_rep(b, value) == REP_INT) {
        index = int_add(b, to_int(b, value, 0), -pc[2]);
    } else {
        Merge known = { 0 }, other = { 0 };
        branch(b, IS_TYPE(SMI, value), false, &other, NULL);
        jump(b, &known, int_add(b, to_int(b, value, 0), -pc[2]));
        join(b, &other, NULL, NULL);
        Node *number = add_node(b, N_PRESERVING, REP_INT, STUB_SWITCH_INDEX, to_tagged(b, value),
                                int_constant(b, pc[2]));
        index = join(b, &known, number, NULL);
    }
    if (is_int_constant(index)) {
        if ((uint32_t)index->aux < (uint32_t)pc[3])
            jump(b, merge_at(b, pc[4 + index->aux]), NULL);
        return;
    }
    Node *node = node_new(b, N_SWITCH, REP_NONE, 0);
    add_input(b, node, index);
    Block *from = b->block;
    end_block(b, node);
    for (int32_t i = 0; from && i <= pc[3]; i++) {
        block_new(b, from);
        if (i < pc[3])
            jump(b, merge_at(b, pc[4 + i]), NULL);
    }
}

static void build_branch(Builder *b, Opcode opcode)
{
    const Instruction *pc = b->unit->pc;
    uint32_t length = instruction_length(pc);
    Merge *target = merge_at(b, pc[length - 1]);
    bool sense = pc[length - 2];
    Node *value = source(b, 1);
    if (opcode == OP_BranchTruthy)
        branch(b, IS(TRUTHY, value), sense, target, NULL);
    else if (opcode == OP_BranchNullish)
        branch(b, IS(NULLISH, value), sense, target, NULL);
    else if (opcode == OP_BranchSame)
        branch(b, IS_SAME(value, source(b, 2)), sense, target, NULL);
    else if (opcode == OP_BranchType)
        branch(b, (Question){ TEST_TYPE, pc[2], value, NULL }, sense, target, NULL);
    else
        build_comparison(b, opcode, sense, target);
}

static void build_return(Builder *b)
{
    if (b->unit->caller) {
        jump(b, &b->unit->returns, source(b, 1));
        return;
    }
    Node *node = node_new(b, N_RETURN, REP_NONE, 0);
    add_input(b, node, to_tagged(b, source(b, 1)));
    end_block(b, node);
}

static void build_instruction(Builder *b)
{
    const Instruction *pc = b->unit->pc;
    Opcode opcode = instruction_opcode(pc);
    /* Leaving at a loop's header would only enter this code again. */
    if (b->vm->options.deopt_interval && opcode != OP_LoopHeader)
        guard(b, add_node(b, N_POLL, REP_NONE, 0, NULL, NULL), DEOPT_FORCED);
    if (*pc & INSTRUCTION_ARMED)
        build_breakpoint(b);
    if (!b->block)
        return;
    if (opcode == OP_Jump) {
        jump(b, merge_at(b, pc[1]), NULL);
    } else if (opcode == OP_LoopHeader) {
        if (b->unit->loop && b->unit->loop->header)
            guard(b, add_node(b, N_POLL, REP_NONE, 0, NULL, NULL), DEOPT_INTERRUPT);
    } else if (opcode >= OP_BranchTruthy && opcode <= OP_BranchGreaterEqual) {
        build_branch(b, opcode);
    } else if (opcode == OP_Switch) {
        build_switch(b);
    } else if (opcode == OP_Suspend) {
        deoptimize(b, DEOPT_SUSPEND);
    } else if (opcode == OP_Return) {
        build_return(b);
    } else if (opcode != OP_Nop) {
        Node *result = build_operation(b, opcode);
        result = result ? result : build_generic(b);
        if (opcode_table[opcode].format[0] == 'd')
            b->registers[pc[1]] = result;
    }
}

static const uint64_t *live_at(const Builder *b, uint32_t offset)
{
    return b->unit->analysis->at[offset]->live_before;
}

/* Walks from `offset` to the loop's end, and leaves the paths that come round again in `open`. */
static void walk_pass(Builder *b, OpenLoop *open, uint32_t offset)
{
    open->outer = b->unit->loop;
    b->unit->loop = open;
    walk(b, offset, open->source->end);
    b->unit->loop = open->outer;
    if (b->block)
        jump(b, merge_at(b, (int32_t)open->source->end), NULL);
}

static LoopGuess *guess_for(Builder *b, const BytecodeLoop *loop)
{
    uint32_t key = b->path * 31 + loop->header, count = b->unit->info->bytecode->register_count;
    VEC_FOR_EACH (known, &b->guesses) {
        if ((*known)->key == key && (*known)->count == count)
            return *known;
    }
    LoopGuess *guess = ARENA_NEW(b->lasting, LoopGuess);
    *guess = (LoopGuess){ key, 0, ARENA_ARRAY(b->lasting, Type, count),
                          ARENA_ARRAY(b->lasting, uint8_t, count), count };
    ARENA_PUSH(b->lasting, &b->guesses, guess);
    return guess;
}

/* Widens the guess to admit a value; true if it had to. */
static bool admit(Builder *b, LoopGuess *guess, uint32_t index, Node *value)
{
    Rep rep = b->is_pessimistic ? REP_TAGGED : natural_rep(b, value);
    Type type = value->rep == REP_TAGGED ? type_of(b, value) : tagged_type(value);
    /* A number may be retagged on its way, and other exact types are not worth a rebuild. */
    type = b->is_pessimistic                                                  ? T_ANY
           : (type & ~(T_OBJECT | T_STRING | T_BOOLEAN)) && rep == REP_TAGGED ? type | T_VALUE
                                                                              : type;
    bool widens = rep > guess->reps[index] ||
                  (guess->reps[index] == REP_TAGGED && (type & ~guess->types[index]));
    guess->reps[index] = (uint8_t)MAX(rep, guess->reps[index]);
    guess->types[index] |= type;
    return widens;
}

static void open_loop(Builder *b, OpenLoop *open, Effects expected)
{
    LoopGuess *guess = open->guess = guess_for(b, open->source);
    guess->effects |= expected;
    open->phis = ARENA_ARRAY(b->arena, Node *, guess->count);
    for (uint32_t i = 0; i < guess->count; i++) {
        if (!set_has(open->source->assigned, i) || !set_has(live_at(b, open->source->header), i))
            continue;
        Node *value = b->registers[i] ? b->registers[i] : constant(b, VALUE_UNDEFINED);
        admit(b, guess, i, value);
        b->registers[i] = open->phis[i] = node_new(b, N_PHI, guess->reps[i], guess->types[i]);
        open->phis[i]->is_fractional = value->is_fractional;
        add_input(b, open->phis[i], to_rep(b, value, guess->reps[i]));
    }
    guess->effects = b->is_pessimistic ? EFFECTS_ALL : guess->effects;
    forget(b, guess->effects);
    Loop *loop = ARENA_NEW(b->arena, Loop);
    loop->outer = b->loop;
    b->loop = loop;
    Block *before = b->block;
    open->header = loop->header = block_new(b, NULL);
    link_jump(b, before, open->header);
    for (uint32_t i = 0; i < guess->count; i++) {
        if (open->phis[i]) {
            open->phis[i]->block = open->header;
            ARENA_PUSH(b->arena, &open->header->phis, open->phis[i]);
        }
    }
}

static void close_loop(Builder *b, OpenLoop *open)
{
    VEC_FOR_EACH (edge, &open->again) {
        b->block = edge->block;
        b->facts = edge->facts;
        for (uint32_t i = 0; i < open->guess->count; i++) {
            if (!open->phis[i])
                continue;
            Node *value = edge->registers[i] ? edge->registers[i] : constant(b, VALUE_UNDEFINED);
            b->must_rebuild |= admit(b, open->guess, i, value);
            if (!b->must_rebuild)
                add_input(b, open->phis[i], to_rep(b, value, open->phis[i]->rep));
        }
        link_jump(b, edge->block, open->header);
    }
    b->must_rebuild |= open->again.count && (open->effects & ~open->guess->effects);
    open->guess->effects |= open->effects;
    b->block = NULL;
    b->loop->last = VEC_LAST(&b->graph->blocks);
    b->loop = b->loop->outer;
}

/* Builds the rest of a pass from `offset` apart from the loop, and arrives at its header.
 * Returns what the pass writes. */
static Effects peel(Builder *b, const BytecodeLoop *loop, uint32_t offset)
{
    OpenLoop pass = { .source = loop };
    uint32_t path = b->path;
    b->path = path * 131 + offset + 1;
    walk_pass(b, &pass, offset);
    b->path = path;
    join(b, &pass.again, NULL, live_at(b, loop->header));
    return pass.effects;
}

/* What is known before a loop that is not peeled saves too little to be worth a rebuild. */
static void build_loop(Builder *b, const BytecodeLoop *loop)
{
    bool peels = b->block && loop->is_innermost && loop->end - loop->header <= PEELED_LENGTH_MAX;
    Effects expected = peels ? peel(b, loop, loop->header) : EFFECTS_ALL;
    if (!b->block)
        return;
    OpenLoop open = { .source = loop };
    open_loop(b, &open, expected);
    walk_pass(b, &open, loop->header);
    close_loop(b, &open);
}

static void walk(Builder *b, uint32_t offset, uint32_t end)
{
    Unit *unit = b->unit;
    /* Each nested loop and inlined call recurses through here. */
    if (native_stack_exhausted(b->vm)) {
        b->graph->lacked_stack = true;
        b->node_count = NODES_MAX;
    }
    while (offset < end && b->node_count < NODES_MAX) {
        unit->pc = unit->info->bytecode->instructions + offset;
        unit->state_before = NULL;
        if (unit->merges[offset])
            join(b, unit->merges[offset], NULL, live_at(b, offset));
        if (offset == b->entry_offset)
            b->entry_offset = 0;
        const BytecodeLoop *loop = unit->analysis->at[offset]->loop;
        if (loop && !(unit->loop && unit->loop->source == loop)) {
            if (offset < b->entry_offset && b->entry_offset < loop->end)
                peel(b, loop, offset);
            build_loop(b, loop);
            offset = loop->end;
            continue;
        }
        if (b->block)
            build_instruction(b);
        offset += instruction_length(unit->info->bytecode->instructions + offset);
    }
}

void walk_function(Builder *b)
{
    walk(b, 0, b->unit->info->bytecode->length);
}

/* The frame's values as they are now say which variables to expect to be integers. */
static void enter_at_loop(Builder *b, uint32_t offset)
{
    Unit *unit = b->unit;
    unit->pc = unit->info->bytecode->instructions + offset;
    for (uint32_t i = 0; i < unit->info->bytecode->register_count; i++) {
        b->registers[i] = set_has(live_at(b, offset), i)
                              ? add_node(b, N_ENTRY_VALUE, REP_TAGGED, (intptr_t)i, NULL, NULL)
                              : NULL;
        if (b->registers[i])
            b->registers[i]->type = T_ANY;
    }
    bool guesses = !b->is_cautious && !unit->info->feedback->has_varied_entry;
    for (uint32_t i = 0; guesses && i < unit->info->bytecode->variable_count; i++) {
        Value now = *frame_register(b->vm->top_frame, (int32_t)i);
        if (b->registers[i] && value_is_smi(now))
            check(b, IS_TYPE(SMI, b->registers[i]), true, DEOPT_NOT_INTEGER);
    }
    unit->merges[offset] = ARENA_NEW(b->arena, Merge);
    jump(b, unit->merges[offset], NULL);
    b->entry_offset = offset;
}

static void build_once(Builder *b, Function *callee)
{
    FunctionInfo *info = b->graph->info;
    const Bytecode *bytecode = info->bytecode;
    Node *header[] = { b->graph->is_specialized
                           ? constant(b, VALUE(callee))
                           : floating(b, N_FRAME_FIELD, offsetof(Frame, callee)),
                       floating(b, N_FRAME_FIELD, offsetof(Frame, receiver)) };
    header[INLINED_CALLEE]->type = T_OBJECT;
    Unit unit = { .info = info,
                  .analysis = analysis_of(b, info),
                  .header = header,
                  .frequency = 1,
                  .merges = ARENA_ARRAY(b->arena, Merge *, bytecode->length + 1) };
    b->unit = &unit;
    b->registers = ARENA_ARRAY(b->arena, Node *, bytecode->register_count);
    ARENA_PUSH(b->arena, &b->graph->functions, info);
    block_new(b, NULL);
    for (uint32_t i = 0; i < bytecode->register_count; i++)
        b->registers[i] = i < bytecode->parameter_count ? floating(b, N_PARAMETER, (intptr_t)i)
                                                        : constant(b, VALUE_UNDEFINED);
    if (b->graph->entry_offset != AT_FUNCTION_START)
        enter_at_loop(b, b->graph->entry_offset);
    walk_function(b);
    b->unit = NULL;
    /* Building may itself have changed a prototype that it had relied on. */
    VEC_FOR_EACH (assumption, &b->graph->assumptions)
        b->must_rebuild |= !validity_holds(*assumption);
}

bool graph_build(Graph *graph, Function *callee)
{
    Arena lasting = { 0 };
    const Graph empty = *graph;
    Builder b = { .lasting = &lasting, .must_rebuild = true };
    bool is_possible = analysis_of(&b, graph->info)->can_optimize;
    for (int build = 0; is_possible && b.must_rebuild; build++) {
        arena_free(graph->arena);
        *graph = empty;
        b = (Builder){ .graph = graph,
                       .vm = graph->vm,
                       .arena = graph->arena,
                       .realm = graph->info->realm,
                       .lasting = &lasting,
                       .analyses = b.analyses,
                       .guesses = b.guesses,
                       .is_pessimistic = build >= BUILDS_MAX - 3,
                       .is_cautious = graph->info->feedback->optimization_count >= CAUTIOUS_AFTER };
        build_once(&b, callee);
        is_possible = b.node_count < NODES_MAX && build < BUILDS_MAX;
    }
    arena_free(&lasting);
    return is_possible;
}
