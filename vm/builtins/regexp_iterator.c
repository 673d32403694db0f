/* regexp_iterator.c: matchAll and its iterator. */
#include "vm/builtins/regexp.h"
#include "vm/core/runtime/iteration.h"

typedef struct MatchIterator {
    Object object;
    HEAP_REF(Object) regexp; /* NULL once done */
    HEAP_REF(String) subject;
    uint32_t flags;
} MatchIterator;

const CellClass match_iterator_class = { .name = "RegExp String Iterator",
                                         CELL_FIELDS(MatchIterator, regexp, subject) };

Value regexp_match_all(Vm *vm, Object *regexp, String *subject)
{
    int flags;
    Object *copy;
    if (regexp_is_pristine(vm, VALUE(regexp))) {
        flags = (int)((RegExp *)regexp)->pattern->flags;
        copy = &regexp_new(vm, ((RegExp *)regexp)->pattern)->object;
    } else {
        copy = NEED(regexp_copy_by_species(vm, regexp, 0, &flags));
    }
    uint64_t index;
    NEED(to_length(vm, TRY(object_get(vm, regexp, KEY(vm, lastIndex))), &index));
    NEED(object_set(vm, copy, KEY(vm, lastIndex), value_from_int64(vm, (int64_t)index)));
    MatchIterator *iterator =
        OBJECT_NEW(vm, MatchIterator, KIND_MATCH_ITERATOR, INTRINSIC(vm, MATCH_ITERATOR_PROTOTYPE));
    HEAP_SET(vm, iterator, regexp, copy);
    HEAP_SET(vm, iterator, subject, subject);
    iterator->flags = (uint32_t)flags;
    return VALUE(iterator);
}

static Value step(Vm *vm, Object *object)
{
    MatchIterator *iterator = (MatchIterator *)object;
    bool global = iterator->flags & REGEXP_GLOBAL,
         by_code_point = iterator->flags & REGEXP_EITHER_UNICODE;
    Value match = VALUE_NULL;
    String *text;
    if (iterator->regexp)
        match = TRY(global ? regexp_exec_global(vm, iterator->regexp, iterator->subject,
                                                by_code_point, &text)
                           : regexp_exec(vm, iterator->regexp, iterator->subject));
    if (match == VALUE_NULL || !global)
        HEAP_SET(vm, iterator, regexp, NULL);
    return match == VALUE_NULL ? VALUE_HOLE : match;
}

void build_match_iterator(Vm *vm)
{
    static const Builtin methods[] = { NEXT_METHOD(KIND_MATCH_ITERATOR, step), { 0 } };
    realm_set_intrinsic(vm, INTRINSIC_MATCH_ITERATOR_PROTOTYPE,
                        iterator_prototype_new(vm, methods, "RegExp String Iterator"));
}
