/* Calls and constructions: dispatch on the targets that a site has seen, and inlining. */
#include "vm/core/runtime/builtin.h"
#include "vm/optimizer/builder.h"
#include "vm/optimizer/optimizer.h"

/* Lengths are in words of bytecode. */
enum {
    TINY_LENGTH = 70,
    INLINED_LENGTH_MAX = 700,
    INLINED_TOTAL_MAX = 2400,
    TINY_TOTAL_MAX = 6000,
    DEPTH_MAX = 7,
    CALL_DEPTH_MAX = 4 * DEPTH_MAX,
};
static const double FREQUENCY_MIN = 0.12;

static Node *append_call(Builder *b, Op op, const Call *call, Node *receiver, Type type)
{
    Node *node = node_new(b, op, REP_TAGGED, type);
    add_input(b, node, to_tagged(b, call->callee));
    add_input(b, node, to_tagged(b, receiver));
    for (uint32_t i = 0; i < call->count; i++)
        add_input(b, node, to_tagged(b, call->arguments[i]));
    if (call->new_target)
        add_input(b, node, to_tagged(b, call->new_target));
    node->state = state_during(b);
    append(b, node);
    forget(b, EFFECTS_ALL);
    catch_if_thrown(b, node);
    return node;
}

static Node *append_call_to(Builder *b, const Call *call, FunctionInfo *info)
{
    Node *node = append_call(b, call->forwards ? N_FORWARD : N_CALL, call, call->receiver, T_VALUE);
    node->pointer = info;
    keep_alive(b, info);
    return node;
}

static bool should_inline(Builder *b, FunctionInfo *info, const Call *call)
{
    if (!info->feedback || info->realm != b->realm || call->forwards ||
        b->unit->depth == DEPTH_MAX || info->feedback->cannot_inline ||
        optimizer_is_held_by_debugger(info->feedback) || info->feedback->call_count < 2)
        return false;
    uint32_t length = info->bytecode->length;
    bool is_tiny = length <= TINY_LENGTH && b->inlined_length < TINY_TOTAL_MAX;
    if (!is_tiny &&
        (length > INLINED_LENGTH_MAX || b->inlined_length + length > INLINED_TOTAL_MAX ||
         call->frequency < FREQUENCY_MIN))
        return false;
    uint32_t recursions = 0;
    for (const Unit *unit = b->unit; unit; unit = unit->caller)
        recursions += unit->info == info;
    return recursions <= (length <= 2 * TINY_LENGTH) && analysis_of(b, info)->can_inline;
}

Node *inline_call(Builder *b, FunctionInfo *info, const Call *call, Node *receiver)
{
    const Bytecode *bytecode = info->bytecode;
    Node *undefined = constant(b, VALUE_UNDEFINED);
    Unit unit = { .caller = b->unit,
                  .caller_state = state_during(b),
                  .caller_registers = b->registers,
                  .info = info,
                  .analysis = analysis_of(b, info),
                  .header = ARENA_ARRAY(b->arena, Node *, INLINED_ARGUMENTS + call->count),
                  .argument_count = call->count,
                  .merges = ARENA_ARRAY(b->arena, Merge *, bytecode->length + 1),
                  .depth = b->unit->depth + 1,
                  .frequency = call->frequency };
    unit.header[INLINED_CALLEE] = call->callee;
    unit.header[INLINED_RECEIVER] = receiver;
    unit.header[INLINED_NEW_TARGET] = call->new_target ? call->new_target : undefined;
    for (uint32_t i = 0; i < call->count; i++)
        unit.header[INLINED_ARGUMENTS + i] = call->arguments[i];
    b->registers = ARENA_ARRAY(b->arena, Node *, bytecode->register_count);
    for (uint32_t i = 0; i < bytecode->register_count; i++)
        b->registers[i] =
            i < MIN(call->count, bytecode->parameter_count) ? call->arguments[i] : undefined;
    ARENA_PUSH(b->arena, &b->graph->functions, info);
    uint32_t path = b->path, entry_offset = b->entry_offset;
    b->path = (path * 257 + unit.caller_state->offset) * 31 + info->start;
    b->entry_offset = 0;
    b->inlined_length += bytecode->length;
    b->unit = &unit;
    walk_function(b);
    Node *result = join(b, &unit.returns, NULL,
                        ARENA_ARRAY(b->arena, uint64_t, bytecode->register_count / 64 + 1));
    b->unit = unit.caller;
    b->registers = unit.caller_registers;
    b->path = path;
    b->entry_offset = entry_offset;
    return result;
}

/* The object that a base constructor starts with, or NULL if C must make it. */
static Node *allocate_receiver(Builder *b, Node *new_target)
{
    if (!value_is_constructor(node_value(new_target)))
        return NULL;
    Value prototype = watch_property(b, AS(Object, new_target->value), KEY(b->vm, prototype));
    const Shape *shape = value_is_object(prototype)
                             ? object_shape(b->vm, AS(Object, prototype))->instance_shape
                             : NULL;
    if (!shape)
        return NULL;
    while (shape->slack_countdown)
        shape_for_instance(b->vm, AS(Object, prototype));
    return allocate_object(b, shape, sizeof(Object), 0, NULL);
}

static Node *build_construct(Builder *b, FunctionInfo *info, const Call *call)
{
    Value callee = node_value(call->callee);
    Node *receiver = NULL, *undefined = constant(b, VALUE_UNDEFINED);
    if (info && (info->cell.flags & FUNCTION_NATIVE ? value_is_constructor(callee)
                                                    : info->cell.flags & FUNCTION_CONSTRUCTOR))
        receiver = info->cell.flags & (FUNCTION_NATIVE | FUNCTION_DERIVED)
                       ? undefined
                       : allocate_receiver(b, call->new_target);
    if (!receiver || !should_inline(b, info, call)) {
        Node *node = append_call(b, N_CONSTRUCT, call, receiver ? receiver : undefined, T_OBJECT);
        node->aux = receiver ? STUB_CONSTRUCT_KNOWN : STUB_CONSTRUCT_UNKNOWN;
        return node;
    }
    Merge done = { 0 };
    Node *result = inline_call(b, info, call, receiver);
    if (receiver == undefined)
        return result;
    branch(b, IS_TYPE(ANY_OBJECT, result), true, &done, result);
    return join(b, &done, receiver, NULL);
}

static Node *build_bound_call(Builder *b, Call call, const BoundFunction *bound)
{
    uint32_t count = bound->arguments->cell.size;
    Node **arguments = ARENA_ARRAY(b->arena, Node *, count + call.count);
    for (uint32_t i = 0; i < count + call.count; i++)
        arguments[i] =
            i < count ? constant(b, bound->arguments->values[i]) : call.arguments[i - count];
    return build_call(b, (Call){ constant(b, VALUE(bound->target)), constant(b, bound->receiver),
                                 NULL, arguments, count + call.count, false, call.frequency });
}

/* `info` is the callee's, if that is known. */
static Node *build_call_to(Builder *b, Call call, FunctionInfo *info)
{
    enum { BOUND_ARGUMENTS_MAX = 8 };
    Value callee = node_value(call.callee);
    if (value_is_kind(callee, KIND_NATIVE_FUNCTION) && info->realm == b->realm && !call.forwards) {
        Node *result = build_intrinsic(b, &call, AS(Function, callee));
        if (result)
            return result;
    }
    if (call.new_target)
        return build_construct(b, info, &call);
    if (value_is_kind(callee, KIND_BOUND_FUNCTION) && !call.forwards &&
        call.count <= BOUND_ARGUMENTS_MAX &&
        AS(BoundFunction, callee)->arguments->cell.size <= BOUND_ARGUMENTS_MAX &&
        AS(BoundFunction, callee)->target->object.cell.kind != KIND_BOUND_FUNCTION)
        return build_bound_call(b, call, AS(BoundFunction, callee));
    if (info && should_inline(b, info, &call))
        return inline_call(b, info, &call, call.receiver);
    return append_call_to(b, &call, info);
}

static FunctionInfo *known_info(const Node *callee)
{
    return value_is_callable(node_value(callee)) ? AS(Function, callee->value)->info
                                                 : callee->closure_of;
}

Node *build_plain_call(Builder *b, const Call *call)
{
    return append_call_to(b, call, known_info(call->callee));
}

Node *build_call(Builder *b, Call call)
{
    if (b->call_depth == CALL_DEPTH_MAX)
        return call.new_target ? build_construct(b, NULL, &call) : build_plain_call(b, &call);
    b->call_depth++;
    Node *result = build_call_to(b, call, known_info(call.callee));
    b->call_depth--;
    return result;
}

/* Leaves the path on which the callee is `target`. Others go to `other`, or else deoptimize. */
static FunctionInfo *select_target(Builder *b, Call *call, Cell *target, Merge *other)
{
    Question questions[3] = { IS_SAME(call->callee, constant(b, VALUE(target))) };
    bool is_code = target->kind == KIND_FUNCTION_INFO;
    for (int i = 0; i < (is_code ? 3 : 1); i++) {
        if (is_code)
            questions[i] = i == 0   ? IS(CELL, call->callee)
                           : i == 1 ? IS_KIND(KIND_FUNCTION, call->callee)
                                    : IS_SAME(load(b, call->callee, offsetof(Function, info),
                                                   REP_TAGGED, T_INTERNAL, 0),
                                              constant(b, VALUE(target)));
        if (other)
            branch(b, questions[i], false, other, NULL);
        else
            check(b, questions[i], true, DEOPT_WRONG_TARGET);
    }
    if (is_code)
        return (FunctionInfo *)target;
    if (call->new_target == call->callee)
        call->new_target = constant(b, VALUE(target));
    call->callee = constant(b, VALUE(target));
    return ((Function *)target)->info;
}

static bool is_worth_selecting(Builder *b, Cell *target, const Call *call)
{
    FunctionInfo *info =
        target->kind == KIND_FUNCTION_INFO ? (FunctionInfo *)target : ((Function *)target)->info;
    return should_inline(b, info, call) || value_primitive(VALUE(target)) ||
           (call->new_target && target != &info->cell);
}

static Node *build_call_by_feedback(Builder *b, Call call)
{
    Cell *targets[CALL_TARGETS_MAX];
    uint32_t count = feedback_call_targets(current_site(b), targets);
    bool is_closed = count == 1 && may_speculate(b);
    Merge done = { 0 };
    call.frequency /= MAX(count, 1);
    call.callee = to_tagged(b, call.callee);
    for (uint32_t i = 0; i < count && b->block; i++) {
        if (!is_worth_selecting(b, targets[i], &call)) {
            is_closed = false;
            continue;
        }
        /* A callee that was picked by its shape can be nothing but one of a few constants. */
        is_closed |= i + 1 == count && done.count == i && may_speculate(b);
        Merge other = { 0 };
        Call selected = call;
        FunctionInfo *info = select_target(b, &selected, targets[i], is_closed ? NULL : &other);
        Node *result = b->block ? build_call_to(b, selected, info) : call.callee;
        if (is_closed)
            return join(b, &done, result, NULL);
        jump(b, &done, result);
        join(b, &other, NULL, NULL);
    }
    return join(b, &done, b->block ? build_call(b, call) : call.callee, NULL);
}

Node *build_call_instruction(Builder *b, Opcode opcode)
{
    const Unit *unit = b->unit;
    const FeedbackSlot *site = current_site(b);
    Call call = { .callee = source(b, 2),
                  .frequency =
                      unit->frequency * site->count / MAX(unit->info->feedback->call_count, 1) };
    if (!site->count && prune(b))
        return call.callee;
    *(opcode == OP_Construct ? &call.new_target : &call.receiver) = source(b, 3);
    if (opcode != OP_CallForward) {
        call.count = (uint32_t)unit->pc[4];
        call.arguments = ARENA_ARRAY(b->arena, Node *, call.count);
        for (uint32_t i = 0; i < call.count; i++)
            call.arguments[i] = source(b, 5 + (int)i);
    } else if (unit->caller) {
        call.count = unit->argument_count;
        call.arguments = unit->header + INLINED_ARGUMENTS;
    } else {
        call.forwards = true;
    }
    return known_info(call.callee) ? build_call(b, call) : build_call_by_feedback(b, call);
}

/* What an inlined function has no frame for is left to the interpreter. */
static Node *give_up_inlined(Builder *b)
{
    deoptimize(b, DEOPT_NEEDS_FRAME);
    return constant(b, VALUE_UNDEFINED);
}

static Node *build_inlined_argument(Builder *b, Node *key)
{
    const Unit *unit = b->unit;
    if (!may_speculate(b) || (current_site(b)->seen & SEEN_OTHER_ACCESS) ||
        !assume_if_holds(b, b->vm->no_inherited_elements))
        return give_up_inlined(b);
    Merge done = { 0 };
    Node *index = to_int(b, key, 0);
    for (uint32_t i = 0; i < unit->argument_count; i++)
        branch(b, INTS(EQUAL, index, int_constant(b, (int32_t)i)), true, &done,
               unit->header[INLINED_ARGUMENTS + i]);
    check(b, INTS(GREATER_EQUAL, index, int_constant(b, 0)), true, DEOPT_OUT_OF_BOUNDS);
    return join(b, &done, constant(b, VALUE_UNDEFINED), NULL);
}

static Node *build_argument(Builder *b)
{
    if (b->unit->caller)
        return build_inlined_argument(b, source(b, 2));
    if (current_site(b)->seen || !may_speculate(b))
        return NULL;
    Node *index = to_int(b, source(b, 2), 0);
    check(b, INTS(BELOW, index, add_node(b, N_ARGUMENT_COUNT, REP_INT, 0, NULL, NULL)), true,
          DEOPT_OUT_OF_BOUNDS);
    return add_node(b, N_ARGUMENT, REP_TAGGED, 0, index, NULL);
}

static Node *build_inlined_list(Builder *b, Opcode opcode)
{
    const Unit *unit = b->unit;
    uint32_t first = opcode == OP_NewRest
                         ? MIN((uint32_t)value_smi(source(b, 2)->value), unit->argument_count)
                         : 0;
    Node *array =
        build_array_of(b, unit->header + INLINED_ARGUMENTS + first, unit->argument_count - first);
    if (opcode == OP_NewRest)
        return array;
    return call_stub(b, b->vm->jit->stubs[STUB_ARGUMENTS_FROM],
                     (Node *[]){ unit->header[INLINED_CALLEE], array }, 2, T_OBJECT, 0);
}

Node *build_frame_access(Builder *b, Opcode opcode)
{
    const Unit *unit = b->unit;
    switch (opcode) {
    case OP_GetReceiver:
        return unit->header[INLINED_RECEIVER];
    case OP_GetCallee:
        return unit->header[INLINED_CALLEE];
    case OP_GetFunctionContext:
        return load(b, unit->header[INLINED_CALLEE], offsetof(Function, context), REP_TAGGED,
                    T_INTERNAL | T_HOLE, 0);
    case OP_GetNewTarget:
        return unit->caller ? unit->header[INLINED_NEW_TARGET]
                            : add_node(b, N_NEW_TARGET, REP_TAGGED, 0, NULL, NULL);
    case OP_GetArgumentCount:
        return unit->caller ? int_constant(b, (int32_t)unit->argument_count)
                            : add_node(b, N_ARGUMENT_COUNT, REP_INT, 0, NULL, NULL);
    case OP_GetArgument:
        return build_argument(b);
    default:
        return unit->caller ? build_inlined_list(b, opcode) : NULL;
    }
}

Node *allocate_closure(Builder *b, FunctionInfo *info, Node *context)
{
    Node *closure = allocate_object(b, function_initial_shape(b->vm, info), sizeof(Function),
                                    function_object_flags(info), NULL);
    initialize(b, closure, offsetof(Function, info), constant(b, VALUE(info)), 0);
    initialize(b, closure, offsetof(Function, context), context, 0);
    closure->closure_of = info;
    return closure;
}

/* The first two closures of a function are made by C, which counts them. */
Node *build_closure(Builder *b)
{
    FunctionInfo *info = AS(FunctionInfo, source(b, 2)->value);
    return info->closure_count < 2 ? NULL : allocate_closure(b, info, source(b, 3));
}
