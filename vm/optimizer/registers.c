/* Keeps track of which register holds which value, and reconciles them where paths meet. */
#include "vm/optimizer/generator.h"

enum { NOWHERE = -1, SLOT_STRIDE = sizeof(double) / sizeof(Value) };

/* A loop's invariants leave this many registers for its work. */
enum { WORKING_REGISTERS = VALUE_IS_64_BIT ? 3 : 2 };

#define FOR_EACH_REGISTER(number, mask)       \
    for (RegisterMask rest_ = (mask), number; \
         rest_ && (number = (RegisterMask)__builtin_ctz(rest_), true); rest_ &= rest_ - 1)

static RegisterMask class_of(const Node *node)
{
    return node->rep == REP_DOUBLE ? SSE_REGISTERS : ALLOCATABLE_REGISTERS;
}

static int own_number(int number)
{
    return number % REGISTER_COUNT;
}

Operand slot_operand(const Node *node)
{
    return masm_frame_register(node->slot);
}

static uint32_t next_use(Node *node, uint32_t position)
{
    while (node->next_use < node->uses.count && node->uses.items[node->next_use] < position)
        node->next_use++;
    return node->next_use < node->uses.count ? node->uses.items[node->next_use] : UINT32_MAX;
}

static void hold(Generator *g, int number, Node *node)
{
    g->held[number] = node;
    g->in_use |= 1U << number;
    node->reg = (int16_t)number;
}

static void release(Generator *g, int number)
{
    if (g->held[number])
        g->held[number]->reg = NOWHERE;
    g->held[number] = NULL;
    g->in_use &= ~(1U << number);
}

static void require_slot(Node *node)
{
    node->is_spilled |= !node_is_floating(node);
}

static int first_free(RegisterMask in_use, RegisterMask allowed)
{
    return allowed & ~in_use ? __builtin_ctz(allowed & ~in_use) : NOWHERE;
}

static void copy_register(Masm *m, int to, int from)
{
    if (to < REGISTER_COUNT)
        masm_load(m, to, reg(from));
    else
        x86_sse(ASM, SSE_MOVAPS, own_number(to), reg(own_number(from)));
}

/* Evicts the value that is needed last, to another register if one is free. */
static int pick(Generator *g, RegisterMask allowed)
{
    allowed &= ~g->locked;
    assert(allowed);
    int best = first_free(g->in_use, allowed);
    for (uint32_t latest = 0, rest = best < 0 ? allowed : 0; rest; rest &= rest - 1) {
        Node *node = g->held[__builtin_ctz(rest)];
        uint32_t position = node->op == N_CONSTANT ? UINT32_MAX : next_use(node, g->node->position);
        if (position >= latest) {
            latest = position;
            best = __builtin_ctz(rest);
        }
    }
    g->locked |= 1U << best;
    Node *evicted = g->held[best];
    if (evicted) {
        int refuge = first_free(g->in_use, class_of(evicted) & ~g->locked);
        release(g, best);
        if (refuge >= 0) {
            copy_register(MASM, refuge, best);
            hold(g, refuge, evicted);
        } else {
            require_slot(evicted);
        }
    }
    return best;
}

static void load_from(Masm *m, int number, const Node *node, Operand memory)
{
    if (node->rep == REP_DOUBLE)
        x86_sse(ASM, SSE_MOVSD_LOAD, own_number(number), memory);
    else
        x86_mov(ASM, node->rep == REP_INT ? W32 : WORD, reg(number), memory);
}

static void store_to(Masm *m, Operand memory, int number)
{
    if (number >= REGISTER_COUNT)
        x86_sse(ASM, SSE_MOVSD_STORE, own_number(number), memory);
    else
        masm_store(m, memory, number);
}

/* From wherever the value is when it is in no register. May change the flags. */
void load_value(Generator *g, int number, const Node *node)
{
    Masm *m = MASM;
    if (node->op == N_PARAMETER)
        masm_load_argument(m, number, (int32_t)node->aux, FIELD(R_FRAME, Frame, argument_count));
    else if (node->op == N_FRAME_FIELD)
        masm_load(m, number, mem(R_FRAME, (int32_t)node->aux));
    else if (node->op != N_CONSTANT)
        load_from(m, number, node, slot_operand(node));
    else if (node->rep == REP_DOUBLE)
        masm_load_double(m, own_number(number), node->number);
    else
        masm_store_word(m, reg(number), node->rep == REP_INT ? (uint32_t)node->aux : node->value);
    assert(node_is_floating(node) || node->is_spilled);
}

int use_among(Generator *g, Node *node, RegisterMask allowed)
{
    int old = node->reg;
    if (old >= 0 && (allowed >> old & 1)) {
        g->locked |= 1U << old;
        return own_number(old);
    }
    int number = pick(g, allowed);
    if (node->reg >= 0) {
        /* A copy, since another operand may be using the original. */
        copy_register(MASM, number, node->reg);
    } else {
        load_value(g, number, node);
        hold(g, number, node);
    }
    return own_number(number);
}

int use(Generator *g, Node *node)
{
    return use_among(g, node, class_of(node));
}

Operand use_any(Generator *g, Node *node)
{
    bool is_in_slot = node->reg < 0 && !node_is_floating(node);
    return is_in_slot ? slot_operand(node) : reg(use(g, node));
}

Register take_among(Generator *g, RegisterMask allowed)
{
    return pick(g, allowed);
}

Register take(Generator *g)
{
    return pick(g, ALLOCATABLE_REGISTERS);
}

SseRegister take_sse(Generator *g)
{
    return own_number(pick(g, SSE_REGISTERS));
}

void define_at(Generator *g, int number)
{
    hold(g, number + (g->node->rep == REP_DOUBLE ? REGISTER_COUNT : 0), g->node);
}

int define(Generator *g)
{
    int number = own_number(pick(g, class_of(g->node)));
    define_at(g, number);
    return number;
}

int define_over(Generator *g, Node *input)
{
    return input->reg >= 0 && input->last_use == g->node->position ? define_from(g, input)
                                                                   : define(g);
}

int define_from(Generator *g, Node *input)
{
    int number = input->reg;
    if (number >= 0 && input->last_use == g->node->position) {
        release(g, number);
        g->locked |= 1U << number;
    } else {
        /* A value that will be wanted again stays where it is. */
        if (number >= 0 || next_use(input, g->node->position + 1) != UINT32_MAX)
            use(g, input);
        number = pick(g, class_of(g->node));
        if (input->reg >= 0)
            copy_register(MASM, number, input->reg);
        else
            load_value(g, number, input);
    }
    hold(g, number, g->node);
    return own_number(number);
}

void spill_registers(Generator *g, RegisterMask mask)
{
    FOR_EACH_REGISTER (number, mask & g->in_use) {
        if (g->held[number]->last_use > g->node->position)
            require_slot(g->held[number]);
        release(g, number);
    }
}

static void store_if_spilled(Generator *g, Node *node)
{
    if (!node->is_spilled || !g->is_final)
        return;
    if (node->reg >= 0 && node->op != N_ENTRY_VALUE)
        store_to(MASM, slot_operand(node), node->reg);
    g->slot_owners[node->slot] = node;
}

static void release_dead(Generator *g, uint32_t position)
{
    FOR_EACH_REGISTER (number, g->in_use) {
        if (g->held[number]->last_use < position)
            release(g, number);
    }
}

void finish_node(Generator *g)
{
    store_if_spilled(g, g->node);
    release_dead(g, g->node->position + 2);
    g->locked = 0;
}

void begin_block(Generator *g, Block *block)
{
    FOR_EACH_REGISTER (number, g->in_use)
        release(g, number);
    FOR_EACH_REGISTER (number, block->entry_mask)
        hold(g, number, block->entry[number]);
    VEC_FOR_EACH (phi, &block->phis)
        store_if_spilled(g, *phi);
    release_dead(g, block->start);
    g->block = block;
    g->fresh = NULL;
    g->locked = 0;
}

static void place(Block *block, int number, Node *node)
{
    block->entry[number] = node;
    block->entry_mask |= 1U << number;
}

static bool is_vacant(const Block *block, int number)
{
    return number >= 0 && !(block->entry_mask >> number & 1);
}

void pass_registers(Generator *g, Block *successor)
{
    successor->has_entry = true;
    FOR_EACH_REGISTER (number, g->in_use)
        place(successor, number, g->held[number]);
}

static bool is_live_into(const Node *node, const Block *block)
{
    return node->last_use >= block->start &&
           (node_is_floating(node) || block_dominates(node->block, block));
}

static bool is_invariant(const Loop *loop, const Node *node)
{
    VEC_FOR_EACH (invariant, &loop->invariants) {
        if (*invariant == node)
            return true;
    }
    return false;
}

static void place_phis(Block *block, const Block *from)
{
    VEC_FOR_EACH (entry, &block->phis) {
        Node *phi = *entry;
        int number = phi->inputs.items[from->edge_index]->reg;
        if (!is_vacant(block, number))
            number = first_free(block->entry_mask, class_of(phi));
        if (phi->has_real_use && number >= 0)
            place(block, number, phi);
        else
            require_slot(phi);
    }
}

/* Those that the loop uses most come first. */
static void place_invariants(Block *header)
{
    const Loop *loop = header->loop;
    for (uint32_t least_uses = 4; least_uses; least_uses /= 2) {
        VEC_FOR_EACH (entry, &loop->invariants) {
            Node *node = *entry;
            bool is_placed = false;
            FOR_EACH_REGISTER (number, header->entry_mask)
                is_placed |= header->entry[number] == node;
            if (is_placed || node->uses.count - node->next_use <= least_uses ||
                (node->op == N_CONSTANT && node->rep != REP_DOUBLE) ||
                __builtin_popcount(class_of(node) & ~header->entry_mask) <= WORKING_REGISTERS)
                continue;
            place(header,
                  is_vacant(header, node->reg) ? node->reg
                                               : first_free(header->entry_mask, class_of(node)),
                  node);
        }
    }
}

/* The first path to reach a block decides where its values are. */
static void decide_entry(Generator *g, Block *block, const Block *from)
{
    block->has_entry = true;
    bool is_header = block_is_loop_header(block);
    FOR_EACH_REGISTER (number, is_header ? 0 : g->in_use) {
        Node *node = g->held[number];
        bool stays = is_live_into(node, block) &&
                     (node->op != N_CONSTANT || block->predecessors.count == 1 ||
                      (block->loop && is_invariant(block->loop, node)));
        /* With phis to place, a value that only frame states want makes way. */
        if (stays && block->phis.count && next_use(node, from->end->position) == UINT32_MAX)
            stays = false;
        if (stays)
            place(block, number, node);
    }
    place_phis(block, from);
    if (is_header && !block->loop->has_call)
        place_invariants(block);
}

void add_move(Generator *g, Moves *moves, int number, const Node *to, const Node *from)
{
    bool is_there = number >= 0 ? from->reg == number : from == to;
    if (!is_there)
        ARENA_PUSH(g->graph->arena, moves, (Move){ number, to, from, from->reg, false });
}

Moves plan_edge(Generator *g, Block *from)
{
    Block *block = from->successors.items[0];
    if (!block->has_entry)
        decide_entry(g, block, from);
    Moves moves = { 0 };
    RegisterMask kept = 0;
    VEC_FOR_EACH (phi, &block->phis)
        (*phi)->mark = 0;
    FOR_EACH_REGISTER (number, block->entry_mask) {
        Node *wanted = block->entry[number];
        if (wanted->op == N_PHI && wanted->block == block) {
            wanted->mark = 1;
            wanted = wanted->inputs.items[from->edge_index];
        } else if (wanted->reg >= 0) {
            kept |= 1U << wanted->reg;
        }
        add_move(g, &moves, number, NULL, wanted);
    }
    VEC_FOR_EACH (phi, &block->phis) {
        if (!(*phi)->mark)
            add_move(g, &moves, NOWHERE, *phi, (*phi)->inputs.items[from->edge_index]);
    }
    FOR_EACH_REGISTER (number, g->in_use & ~kept) {
        Node *node = g->held[number];
        if (node->block != block && is_live_into(node, block))
            require_slot(node);
    }
    return moves;
}

static bool overwrites_source(const Move *move, const Move *reader)
{
    if (reader->is_parked || move == reader)
        return false;
    return move->reg >= 0 ? move->reg == reader->from_reg
                          : reader->from_reg < 0 && reader->from == move->to;
}

static void copy_memory(Masm *m, const Node *node, Operand to, Operand from)
{
    Width width = node->rep == REP_DOUBLE ? W64 : WORD;
    if (width == W64) {
        x86_sse(ASM, SSE_MOVSD_LOAD, SSE_SCRATCH, from);
        x86_sse(ASM, SSE_MOVSD_STORE, SSE_SCRATCH, to);
    } else {
        x86_sse(ASM, SSE_MOVSS_LOAD, SSE_SCRATCH, from);
        x86_sse(ASM, SSE_MOVSS_STORE, SSE_SCRATCH, to);
    }
}

static void store_floating(Generator *g, Operand to, const Node *node)
{
    Masm *m = MASM;
    if (node->rep == REP_DOUBLE) {
        load_value(g, REGISTER_COUNT + SSE_SCRATCH, node);
        store_to(m, to, REGISTER_COUNT + SSE_SCRATCH);
    } else if (node->op == N_CONSTANT) {
        masm_store_word(m, to, node->value);
    } else {
        x86_push(ASM, reg(RAX));
        load_value(g, RAX, node);
        masm_store(m, to, RAX);
        x86_pop(ASM, reg(RAX));
    }
}

static void emit_move(Generator *g, const Move *move, Operand to)
{
    Masm *m = MASM;
    if (move->from_reg >= 0 && !move->is_parked) {
        if (move->reg >= 0)
            copy_register(m, move->reg, move->from_reg);
        else
            store_to(m, to, move->from_reg);
    } else if (node_is_floating(move->from) && !move->is_parked) {
        if (move->reg >= 0)
            load_value(g, move->reg, move->from);
        else
            store_floating(g, to, move->from);
    } else {
        Operand from = move->is_parked ? mem(RSP, 0) : slot_operand(move->from);
        if (move->reg >= 0)
            load_from(m, move->reg, move->from, from);
        else
            copy_memory(m, move->from, to, from);
    }
}

void emit_moves(Generator *g, Moves *moves)
{
    while (moves->count && g->is_final) {
        uint32_t before = moves->count;
        for (uint32_t i = 0; i < moves->count;) {
            Move *move = &moves->items[i];
            bool is_blocked = false;
            VEC_FOR_EACH (reader, moves)
                is_blocked |= overwrites_source(move, reader);
            if (is_blocked) {
                i++;
                continue;
            }
            emit_move(g, move, move->to ? slot_operand(move->to) : reg(RAX));
            *move = VEC_POP(moves);
        }
        if (moves->count != before)
            continue;
        /* Only cycles are left. Parking one source opens its cycle, which then empties. */
        Move park = moves->items[0];
        park.reg = NOWHERE;
        emit_move(g, &park, mem(RSP, 0));
        moves->items[0].is_parked = true;
    }
}

typedef VEC(uint32_t) SlotEnds;

static void assign_slot(Graph *graph, SlotEnds *ends, uint32_t base, Node *node)
{
    if (!node->is_spilled || node->op == N_ENTRY_VALUE)
        return;
    /* A phi's slot is written at the end of each path that leads to it. */
    uint32_t start = node->position, end = MAX(node->last_use, node->position), index = 0;
    for (uint32_t i = 0; node->op == N_PHI && i < node->block->predecessors.count; i++) {
        start = MIN(start, node->block->predecessors.items[i]->end->position);
        end = MAX(end, node->block->predecessors.items[i]->end->position);
    }
    while (index < ends->count && ends->items[index] >= start)
        index++;
    if (index == ends->count)
        ARENA_PUSH(graph->arena, ends, 0);
    ends->items[index] = end;
    node->slot = (int32_t)(base + index * SLOT_STRIDE + SLOT_STRIDE - 1);
}

uint32_t assign_slots(Graph *graph)
{
    SlotEnds ends = { 0 };
    uint32_t base =
        graph->entry_offset == AT_FUNCTION_START ? 0 : graph->info->bytecode->register_count;
    VEC_FOR_EACH (block, &graph->blocks) {
        VEC_FOR_EACH (phi, &(*block)->phis)
            assign_slot(graph, &ends, base, *phi);
        VEC_FOR_EACH (node, &(*block)->nodes)
            assign_slot(graph, &ends, base, *node);
    }
    return base + ends.count * SLOT_STRIDE;
}
