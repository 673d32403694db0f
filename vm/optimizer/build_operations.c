/* Chooses how to build each instruction that does not change control flow. */
#include "vm/core/runtime/operations.h"
#include "vm/core/runtime/realm.h"
#include "vm/optimizer/builder.h"

Node *source(Builder *b, int operand)
{
    int32_t number = b->unit->pc[operand];
    if (number < 0)
        return constant(b, b->unit->info->constants->values[~number]);
    return b->registers[number] ? b->registers[number] : constant(b, VALUE_UNDEFINED);
}

FeedbackSlot *current_site(const Builder *b)
{
    const Instruction *pc = b->unit->pc;
    if (opcode_table[instruction_opcode(pc)].feedback == FEEDBACK_NONE)
        return NULL;
    return &b->unit->info->feedback->slots[instruction_slot(pc)];
}

bool may_speculate(const Builder *b)
{
    const FeedbackSlot *site = current_site(b);
    return site ? !(site->kind & SLOT_SPECULATION_FAILED) : !b->is_cautious;
}

bool prune(Builder *b)
{
    if (!b->is_cautious)
        deoptimize(b, DEOPT_UNREACHED);
    return !b->is_cautious;
}

Node *call_stub(Builder *b, const void *stub, Node **arguments, uint32_t count, Type type,
                Effects effects)
{
    Node *node = node_new(b, N_STUB, REP_TAGGED, type);
    for (uint32_t i = 0; i < count; i++)
        add_input(b, node, to_tagged(b, arguments[i]));
    node->pointer = stub;
    node->state = state_during(b);
    append(b, node);
    forget(b, effects);
    if (effects)
        catch_if_thrown(b, node);
    return node;
}

static Type result_type(Opcode opcode)
{
    if (opcode_table[opcode].feedback == FEEDBACK_ARITHMETIC)
        return T_NUMBER | T_BIGINT | (opcode == OP_Add ? T_STRING : 0);
    switch (opcode) {
    case OP_ToString:
    case OP_TypeOf:
        return T_STRING;
    case OP_InstanceOf:
    case OP_In:
    case OP_Delete:
    case OP_IsFastIterable:
        return T_BOOLEAN;
    case OP_ToObject:
    case OP_ToSloppyThis:
    case OP_NewClosure:
    case OP_NewObject:
    case OP_CloneArray:
    case OP_NewArguments:
    case OP_NewRest:
    case OP_NewRegExp:
    case OP_ListArguments:
        return T_OBJECT;
    case OP_GetNamed:
    case OP_GetKeyed:
    case OP_GetGlobal:
    case OP_GetArgument:
    case OP_ForInNext:
        return T_VALUE;
    default:
        return opcode_table[opcode].feedback == FEEDBACK_COMPARE ? T_BOOLEAN : T_ANY;
    }
}

static bool only_allocates(Opcode opcode)
{
    return opcode == OP_TypeOf || opcode == OP_ToSloppyThis || opcode == OP_NewContext ||
           opcode == OP_CloneContext || opcode == OP_NewClosure || opcode == OP_NewObject ||
           opcode == OP_CloneArray || opcode == OP_NewArguments || opcode == OP_NewRest ||
           opcode == OP_NewRegExp || opcode == OP_IsFastIterable;
}

Node *build_generic(Builder *b)
{
    Opcode opcode = instruction_opcode(b->unit->pc);
    const char *format = opcode_table[opcode].format;
    Node *sources[4];
    uint32_t count = 0;
    for (int i = 0; format[i]; i++) {
        if (format[i] == 's')
            sources[count++] = source(b, i + 1);
    }
    Node *node = call_stub(b, b->vm->jit->instruction_stubs[opcode], sources, count,
                           result_type(opcode), only_allocates(opcode) ? 0 : EFFECTS_ALL);
    node->site = current_site(b);
    if (opcode_always_throws(opcode))
        deoptimize(b, DEOPT_NONE);
    return node;
}

static Node *context_at(Builder *b, int operand)
{
    Node *context = source(b, operand);
    for (int32_t depth = b->unit->pc[operand + 1]; depth; depth--)
        context = load(b, context, offsetof(Context, parent), REP_TAGGED, T_INTERNAL, 0);
    return context;
}

static size_t context_offset(int32_t slot)
{
    return offsetof(Context, slots) + (size_t)slot * sizeof(Value);
}

static Node *build_get_context(Builder *b, bool is_final)
{
    Node *context = context_at(b, 2);
    int32_t slot = b->unit->pc[4];
    if (is_final && value_is_cell(node_value(context))) {
        Value value = AS(Context, context->value)->slots[slot];
        if (value && value != VALUE_UNDEFINED)
            return constant(b, value);
    }
    return load(b, context, context_offset(slot), REP_TAGGED, T_ANY,
                variable_effect((uint32_t)slot));
}

Node *allocate_context(Builder *b, Node *parent, Node *scope, int32_t count)
{
    Node *context = allocate(b, KIND_CONTEXT, context_offset(count), (uint32_t)count, 0);
    initialize(b, context, offsetof(Context, parent), parent, 0);
    initialize(b, context, offsetof(Context, scope), scope, 0);
    return context;
}

static Node *build_new_context(Builder *b)
{
    enum { INLINE_SLOTS_MAX = 64 };
    int32_t count = value_smi(source(b, 4)->value);
    return count > INLINE_SLOTS_MAX ? NULL : allocate_context(b, source(b, 2), source(b, 3), count);
}

static Node *build_new_array(Builder *b)
{
    Node *values[ARRAY_LITERAL_MAX];
    for (int32_t i = 0; i < b->unit->pc[2]; i++)
        values[i] = source(b, 3 + i);
    return build_array_of(b, values, (uint32_t)b->unit->pc[2]);
}

/* A conversion that leaves values of one type as they are. */
static Node *build_conversion(Builder *b, Opcode opcode)
{
    Node *value = source(b, 2);
    if (opcode == OP_ToKey) {
        bool is_settled = has_type(b, value, T_OBJECT)
                              ? !b->unit->info->feedback->has_object_key && prune(b)
                              : natural_rep(b, value) == REP_INT && VALUE_IS_64_BIT;
        return is_settled ? value : NULL;
    }
    if (opcode == OP_ToSloppyThis && has_type(b, value, T_NULLISH))
        return constant(b, VALUE(b->realm->global));
    Question is_done = opcode == OP_ToString ? IS_TYPE(STRING, value) : IS_TYPE(ANY_OBJECT, value);
    if (opcode != OP_ToString && !b->graph->info->feedback->has_primitive_receiver &&
        decide(b, is_done)) {
        check(b, is_done, true, DEOPT_NOT_OBJECT);
        return value;
    }
    Merge done = { 0 };
    branch(b, is_done, true, &done, value);
    return join(b, &done, b->block ? build_generic(b) : NULL, NULL);
}

static Node *build_is_fast_iterable(Builder *b)
{
    const FeedbackSlot *site = current_site(b);
    if (!site->seen && prune(b))
        return source(b, 2);
    if (site->seen != SEEN_ARRAY_ELEMENT || !may_speculate(b) ||
        !realm_assumes(b->vm, b->realm, ASSUME_ARRAY_ITERATION))
        return NULL;
    assume(b, b->realm->assumptions[ASSUME_ARRAY_ITERATION]);
    check_plain_array(b, source(b, 2));
    return constant(b, VALUE_TRUE);
}

/* True if reading the value by index is the same as iterating over it. */
static bool is_known_plain_list(Builder *b, Node *value)
{
    if (known_shape(b, value) != realm_array_shape(b->vm)->id ||
        !realm_assumes(b->vm, b->realm, ASSUME_ARRAY_ITERATION))
        return false;
    assume(b, b->realm->assumptions[ASSUME_ARRAY_ITERATION]);
    return assume_if_holds(b, b->vm->no_inherited_elements);
}

static Node *build_get_prototype(Builder *b)
{
    Value object = node_value(source(b, 2));
    if (!value_is_object(object) ||
        !(value_is_callable(object) ||
          (object_shape(b->vm, AS(Object, object))->cell.flags & SHAPE_PROTOTYPE)) ||
        !watch_object(b, AS(Object, object)))
        return NULL;
    assume(b, prototype_chain_validity(b->vm, AS(Object, object)));
    return constant(b, object_get_prototype(b->vm, AS(Object, object)));
}

Node *build_operation(Builder *b, Opcode opcode)
{
    const Instruction *pc = b->unit->pc;
    switch (opcode) {
    case OP_Move:
        return source(b, 2);
    case OP_Call:
    case OP_CallForward:
    case OP_Construct:
        return build_call_instruction(b, opcode);
    case OP_GetReceiver:
    case OP_GetCallee:
    case OP_GetNewTarget:
    case OP_GetArgumentCount:
    case OP_GetFunctionContext:
    case OP_GetArgument:
    case OP_NewRest:
    case OP_NewArguments:
        return build_frame_access(b, opcode);
    case OP_GetContext:
    case OP_GetFinalContext:
        return build_get_context(b, opcode == OP_GetFinalContext);
    case OP_SetContext:
        store(b, context_at(b, 1), context_offset(pc[3]), source(b, 4),
              variable_effect((uint32_t)pc[3]));
        return source(b, 4);
    case OP_GetBinding:
        return build_get_binding(b, source(b, 2));
    case OP_NewArray:
        return build_new_array(b);
    case OP_ToString:
    case OP_ToObject:
    case OP_ToKey:
    case OP_ToSloppyThis:
        return build_conversion(b, opcode);
    case OP_InstanceOf:
        return build_instance_of(b);
    case OP_In:
        return build_has_element(b);
    case OP_GetNamed:
        return build_get_named(b, source(b, 2), source(b, 3)->value, source(b, 2));
    case OP_SetNamed:
    case OP_DefineNamed:
        return build_set_named(b, source(b, 1), source(b, 2)->value, source(b, 3));
    case OP_GetKeyed:
    case OP_GetSuper:
        return build_get_keyed(b, source(b, 2), source(b, 3),
                               source(b, opcode == OP_GetSuper ? 4 : 2));
    case OP_SetKeyed:
    case OP_DefineKeyed:
        return build_set_keyed(b);
    case OP_GetPrototype:
        return build_get_prototype(b);
    case OP_GetGlobal:
    case OP_GetGlobalIfDefined:
        return build_get_global(b);
    case OP_SetGlobal:
        return build_set_global(b);
    case OP_CheckInitialized:
        check(b, IS_SAME(source(b, 1), constant(b, VALUE_HOLE)), false, DEOPT_HOLE);
        return source(b, 1);
    case OP_NewContext:
        return build_new_context(b);
    case OP_NewClosure:
        return build_closure(b);
    case OP_NewObject:
        return allocate_object(
            b, literal_shape(b->vm, current_site(b), (uint32_t)value_smi(source(b, 2)->value)),
            sizeof(Object), 0, NULL);
    case OP_Catch:
        return call_stub(b, b->vm->jit->stubs[STUB_CATCH], NULL, 0, T_VALUE, 0);
    case OP_ListArguments:
        return is_known_plain_list(b, source(b, 2)) ? source(b, 2) : NULL;
    case OP_GetFrameVariable:
        return build_frame_variable(b);
    case OP_StepBuiltin:
        return current_site(b)->state == CACHE_UNINITIALIZED && prune(b) ? source(b, 2) : NULL;
    case OP_IsFastIterable:
        return build_is_fast_iterable(b);
    default:
        return opcode_table[opcode].feedback == FEEDBACK_ARITHMETIC ? build_arithmetic(b, opcode)
                                                                    : NULL;
    }
}
