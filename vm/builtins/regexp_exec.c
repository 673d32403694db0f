/* regexp_exec.c: running a RegExp once, and the array that describes a match. */
#include "vm/builtins/regexp.h"
#include "vm/builtins/string.h"

/* The slots of a match array. */
enum { MATCH_INDEX, MATCH_INPUT, MATCH_GROUPS };

void build_match_shape(Vm *vm)
{
    Shape *shape = shape_add(vm, realm_array_shape(vm), KEY(vm, index), PROPERTY_DEFAULT);
    shape = shape_add(vm, shape, KEY(vm, input), PROPERTY_DEFAULT);
    realm_set_intrinsic(vm, INTRINSIC_MATCH_SHAPE,
                        shape_add(vm, shape, KEY(vm, groups), PROPERTY_DEFAULT));
}

/* Whether lastIndex is a smi that can be read and written in its slot. */
static bool has_plain_last_index(Vm *vm, const RegExp *regexp)
{
    const Shape *shape = object_shape(vm, &regexp->object);
    return !(shape->cell.flags & SHAPE_DICTIONARY) &&
           shape_property(shape, 0)->flags & PROPERTY_WRITABLE &&
           value_is_smi(regexp_last_index(regexp));
}

static ALWAYS_INLINE int advance(Vm *vm, RegExp *regexp, String *subject, RegExpPattern **used,
                                 bool plain)
{
    uint64_t index = plain ? (uint64_t)MAX(value_smi(regexp_last_index(regexp)), 0) : 0;
    if (!plain)
        NEED_OR(
            to_length(vm, TRY_OR(object_get(vm, &regexp->object, KEY(vm, lastIndex)), -1), &index),
            -1);
    RegExpPattern *pattern = *used = regexp->pattern;
    bool moves = pattern->flags & (REGEXP_GLOBAL | REGEXP_STICKY);
    index = moves ? index : 0;
    bool found =
        index <= subject->length && ASK_OR(regexp_pattern_run(vm, pattern, subject, (uint32_t)index,
                                                              pattern->flags & REGEXP_STICKY),
                                           -1);
    Value next = value_from_smi(found ? pattern->bounds[1] : 0);
    if (moves && plain)
        value_array_set(vm, regexp->object.slots, 0, next);
    else if (moves)
        NEED_OR(object_set(vm, &regexp->object, KEY(vm, lastIndex), next), -1);
    if (found)
        regexp_note_match(vm, pattern, subject, pattern->bounds[0]);
    return found;
}

int regexp_advance(Vm *vm, RegExp *regexp, String *subject, RegExpPattern **used)
{
    return advance(vm, regexp, subject, used, has_plain_last_index(vm, regexp));
}

static NOINLINE Value indices_of(Vm *vm, RegExpPattern *pattern)
{
    Array *indices = NEED(array_new(vm, pattern->groups->count));
    for (uint32_t i = 0; i < pattern->groups->count; i++) {
        const int32_t *bounds = &pattern->bounds[2 * i];
        const Value pair[] = { value_from_smi(bounds[0]), value_from_smi(bounds[1]) };
        NEED(array_append(vm, indices,
                          bounds[0] < 0 ? VALUE_UNDEFINED
                                        : VALUE(NEED(array_from_values(vm, pair, 2)))));
    }
    Value groups = regexp_groups_new(vm, pattern, indices->object.elements->values);
    object_add(vm, &indices->object, KEY(vm, groups), groups, PROPERTY_DEFAULT);
    return VALUE(indices);
}

Value regexp_builtin_exec(Vm *vm, RegExp *regexp, String *subject)
{
    RegExpPattern *pattern;
    if (!ASK(regexp_advance(vm, regexp, subject, &pattern)))
        return VALUE_NULL;
    uint32_t count = pattern->groups->count;
    ValueArray *captures = value_array_new(vm, count);
    for (uint32_t i = 0; i < count; i++)
        value_array_set(vm, captures, i, regexp_capture(vm, subject, pattern->bounds, i));
    Value groups = regexp_groups_new(vm, pattern, captures->values);
    Array *array = object_new_with_shape(vm, (Shape *)INTRINSIC(vm, MATCH_SHAPE), sizeof *array);
    Object *match = &array->object;
    HEAP_SET(vm, match, elements, captures);
    array->length = count;
    value_array_set(vm, match->slots, MATCH_INDEX, value_from_smi(pattern->bounds[0]));
    value_array_set(vm, match->slots, MATCH_INPUT, VALUE(subject));
    value_array_set(vm, match->slots, MATCH_GROUPS, groups);
    if (pattern->flags & REGEXP_HAS_INDICES)
        object_add(vm, match, key_from_text(vm, "indices"), TRY(indices_of(vm, pattern)),
                   PROPERTY_DEFAULT);
    return VALUE(match);
}

Value regexp_exec(Vm *vm, Object *regexp, String *subject)
{
    if (vm->checks_side_effects || !regexp_is_pristine(vm, VALUE(regexp))) {
        Value exec = TRY(object_get(vm, regexp, KEY(vm, exec)));
        if (value_is_callable(exec)) {
            Value result = TRY(CALL(vm, exec, VALUE(regexp), VALUE(subject)));
            if (result != VALUE_NULL && !value_is_object(result))
                return throw_type_error(vm, "%V is not an object or null", result);
            return result;
        }
        if (regexp->cell.kind != KIND_REGEXP)
            return throw_type_error(
                vm, "Method RegExp.prototype.exec called on incompatible receiver %V",
                VALUE(regexp));
    }
    return regexp_builtin_exec(vm, (RegExp *)regexp, subject);
}

Value regexp_exec_method(Vm *vm, const Args *args)
{
    RegExp *regexp = NEED(receiver_of_kind(vm, args, KIND_REGEXP));
    return regexp_builtin_exec(vm, regexp, NEED(string_argument(vm, arg(args, 0))));
}

Value regexp_test_method(Vm *vm, const Args *args)
{
    Object *regexp = NEED(regexp_receiver(vm, args));
    String *subject = NEED(string_argument(vm, arg(args, 0)));
    if (!regexp_is_pristine(vm, VALUE(regexp)))
        return value_from_bool(TRY(regexp_exec(vm, regexp, subject)) != VALUE_NULL);
    RegExpPattern *pattern;
    return value_from_bool(ASK(advance(vm, (RegExp *)regexp, subject, &pattern, true)));
}

Value regexp_exec_global(Vm *vm, Object *regexp, String *subject, bool by_code_point, String **text)
{
    NEED(vm_poll(vm));
    Value result = TRY(regexp_exec(vm, regexp, subject));
    if (result == VALUE_NULL)
        return result;
    *text = NEED(string_argument(vm, TRY(object_get_index(vm, AS(Object, result), 0))));
    if (!(*text)->length) {
        uint64_t index;
        NEED(to_length(vm, TRY(object_get(vm, regexp, KEY(vm, lastIndex))), &index));
        index = advance_index(vm, subject, index, by_code_point);
        NEED(object_set(vm, regexp, KEY(vm, lastIndex), value_from_int64(vm, (int64_t)index)));
    }
    return result;
}

GlobalSearch global_search_begin(Vm *vm, RegExp *regexp, String *subject)
{
    value_array_set(vm, regexp->object.slots, 0, value_from_smi(0));
    return (GlobalSearch){ regexp->pattern, subject, 0, -1 };
}

int global_search_next(Vm *vm, GlobalSearch *search)
{
    RegExpPattern *pattern = search->pattern;
    String *subject = search->subject;
    NEED_OR(vm_poll(vm), -1);
    if (search->next > subject->length ||
        !ASK_OR(
            regexp_pattern_run(vm, pattern, subject, search->next, pattern->flags & REGEXP_STICKY),
            -1)) {
        if (search->last_start >= 0)
            regexp_note_match(vm, pattern, subject, search->last_start);
        return false;
    }
    search->last_start = pattern->bounds[0];
    search->next = (uint32_t)pattern->bounds[1];
    if (pattern->bounds[0] == pattern->bounds[1])
        search->next = (uint32_t)advance_index(vm, subject, search->next,
                                               pattern->flags & REGEXP_EITHER_UNICODE);
    return true;
}
