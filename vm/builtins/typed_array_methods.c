/* typed_array_methods.c: the native methods and getters that all typed arrays inherit. */
#include "vm/builtins/typed_array.h"
#include "vm/core/objects/bigint.h"

static TypedArray *this_in_bounds(Vm *vm, const Args *args)
{
    return typed_array_validate(vm, args->receiver);
}

static Value typed_buffer(Vm *vm, const Args *args)
{
    return VALUE(view_buffer(vm, NEED(this_typed_array(vm, args))));
}

static Value typed_length(Vm *vm, const Args *args)
{
    return value_from_int64(vm, view_current_length(NEED(this_typed_array(vm, args))));
}

static Value typed_byte_length(Vm *vm, const Args *args)
{
    TypedArray *array = NEED(this_typed_array(vm, args));
    return value_from_int64(vm,
                            (int64_t)view_current_length(array) * element_size(view_kind(array)));
}

static Value typed_byte_offset(Vm *vm, const Args *args)
{
    const TypedArray *array = NEED(this_typed_array(vm, args));
    return value_from_int64(vm, view_is_out_of_bounds(array) ? 0 : array->byte_offset);
}

static Value typed_tag(Vm *vm, const Args *args)
{
    if (!value_is_typed_array(args->receiver))
        return VALUE_UNDEFINED;
    return VALUE(intern_text(vm, typed_array_name(AS(Cell, args->receiver)->kind)));
}

static Value typed_iterate(Vm *vm, const Args *args)
{
    TypedArray *array = NEED(this_in_bounds(vm, args));
    return VALUE(array_iterator_new(vm, &array->object, args_variant(args)));
}

static Value typed_at(Vm *vm, const Args *args)
{
    TypedArray *array = NEED(this_in_bounds(vm, args));
    uint32_t length = array->length;
    double index;
    NEED(to_signed_index(vm, arg(args, 0), length, &index));
    return index < 0 || index >= length ? VALUE_UNDEFINED
                                        : typed_array_get(vm, array, (uint32_t)index);
}

static Value typed_join(Vm *vm, const Args *args)
{
    TypedArray *array = NEED(this_in_bounds(vm, args));
    return array_like_join(vm, args, (ArrayLike){ &array->object, array->length });
}

static Value typed_copy_within(Vm *vm, const Args *args)
{
    TypedArray *array = NEED(this_in_bounds(vm, args));
    Move move;
    NEED(move_from_arguments(vm, args, array->length, &move));
    NEED(!move.count || view_check_bounds(vm, array));
    uint64_t higher = MAX(move.from, move.to);
    if (higher < array->length)
        memmove(view_address(array, (uint32_t)move.to), view_address(array, (uint32_t)move.from),
                (size_t)MIN(move.count, array->length - higher) * element_size(view_kind(array)));
    return VALUE(array);
}

/* Doubles the filled part until the copies are as long as is good for the cache. */
static void fill_bytes(uint8_t *bytes, size_t total, uint32_t size, uint64_t bits)
{
    enum { COPY_MAX = 8192 };
    if (size == 1 || !bits) {
        memset(bytes, (uint8_t)bits, total);
        return;
    }
    element_store(bytes, size, bits);
    for (size_t done = size, step; done < total; done += step) {
        step = MIN(MIN(done, (size_t)COPY_MAX), total - done);
        memcpy(bytes + done, bytes, step);
    }
}

static Value typed_fill(Vm *vm, const Args *args)
{
    TypedArray *array = NEED(this_in_bounds(vm, args));
    uint64_t length = array->length, bits, start, end;
    NEED(element_from_value(vm, view_kind(array), arg(args, 0), &bits) &&
         to_relative_index(vm, arg(args, 1), length, 0, &start) &&
         to_relative_index(vm, arg(args, 2), length, length, &end) && view_check_bounds(vm, array));
    end = MIN(end, array->length);
    uint32_t size = element_size(view_kind(array));
    if (start < end)
        fill_bytes(view_address(array, (uint32_t)start), (size_t)(end - start) * size, size, bits);
    return VALUE(array);
}

/* An element matches when its bits under `mask` are from `bits` to `bits + span`. */
typedef struct Pattern {
    uint64_t bits, span, mask;
} Pattern;

/* False if no element of this type can match. */
static bool pattern_for(Vm *vm, CellKind kind, Value wanted, Search search, Pattern *pattern)
{
    uint64_t all = UINT64_MAX >> (64 - 8 * element_size(kind));
    *pattern = (Pattern){ .mask = all };
    if (kind_holds_bigints(kind)) {
        if (!value_is_bigint(wanted))
            return false;
        pattern->bits = bigint_to_uint64(AS(BigInt, wanted));
        return strict_equals(vm, element_to_value(vm, kind, pattern->bits), wanted);
    }
    if (!value_is_number(wanted))
        return false;
    double number = value_number(wanted);
    if (kind_holds_floats(kind) && (number == 0 || isnan(number)))
        pattern->mask = all >> 1;
    if (isnan(number)) {
        pattern->bits = element_from_double(kind, INFINITY) + 1;
        pattern->span = pattern->mask - pattern->bits;
        return search == SEARCH_INCLUDES && kind_holds_floats(kind);
    }
    pattern->bits = element_from_double(kind, number) & pattern->mask;
    return element_to_double(kind, pattern->bits) == number;
}

static ALWAYS_INLINE int64_t scan(uint32_t size, const uint8_t *data, ptrdiff_t first,
                                  ptrdiff_t stop, Pattern pattern)
{
    for (ptrdiff_t i = first, step = first < stop ? 1 : -1; i != stop; i += step)
        if (UNLIKELY((element_load(data + i * size, size) & pattern.mask) - pattern.bits <=
                     pattern.span))
            return i;
    return -1;
}

static int64_t find_pattern(const TypedArray *array, ptrdiff_t start, ptrdiff_t end,
                            Pattern pattern, bool backward)
{
    const uint8_t *data = array->data;
    uint32_t size = element_size(view_kind(array));
    if (size > 1)
        return WITH_CONSTANT_SIZE(size, scan, data, backward ? end - 1 : start,
                                  backward ? start - 1 : end, pattern);
    const uint8_t *found =
        (backward ? memrchr : memchr)(data + start, (int)pattern.bits, (size_t)(end - start));
    return found ? found - data : -1;
}

static Value typed_search(Vm *vm, const Args *args)
{
    TypedArray *array = NEED(this_in_bounds(vm, args));
    Search search = args_variant(args);
    uint64_t start, end;
    NEED(search_range(vm, args, array->length, &start, &end));
    /* Elements that were lost while the index was converted read as undefined. */
    if (search == SEARCH_INCLUDES && arg(args, 0) == VALUE_UNDEFINED)
        return value_from_bool(start < end && array->length < end);
    end = MIN(end, array->length);
    Pattern pattern;
    if (start >= end || !pattern_for(vm, view_kind(array), arg(args, 0), search, &pattern))
        return search_result(vm, search, -1);
    return search_result(
        vm, search,
        find_pattern(array, (ptrdiff_t)start, (ptrdiff_t)end, pattern, search == SEARCH_LAST));
}

/* The variant of methods that come in both forms. */
enum { IN_PLACE, IN_COPY };

static TypedArray *receiver_or_copy(Vm *vm, const Args *args)
{
    TypedArray *array = NEED_OR(this_in_bounds(vm, args), NULL);
    if (args_variant(args) == IN_PLACE)
        return array;
    TypedArray *copy = NEED_OR(typed_array_new(vm, view_kind(array), NULL, array->length), NULL);
    return typed_array_copy(vm, copy, 0, array) ? copy : NULL;
}

static ALWAYS_INLINE void reverse(uint32_t size, uint8_t *low, uint8_t *end)
{
    for (; size == 1 && end - low >= 16; low += 8) {
        end -= 8;
        uint64_t bits = element_load(low, 8);
        element_store(low, 8, __builtin_bswap64(element_load(end, 8)));
        element_store(end, 8, __builtin_bswap64(bits));
    }
    for (; end - low > (ptrdiff_t)size; low += size) {
        end -= size;
        uint64_t bits = element_load(low, size);
        element_store(low, size, element_load(end, size));
        element_store(end, size, bits);
    }
}

static Value typed_reverse(Vm *vm, const Args *args)
{
    TypedArray *array = NEED(receiver_or_copy(vm, args));
    WITH_CONSTANT_SIZE(element_size(view_kind(array)), reverse, array->data,
                       view_address(array, array->length));
    return VALUE(array);
}

static Value typed_sort(Vm *vm, const Args *args)
{
    NEED(check_comparator(vm, arg(args, 0)));
    TypedArray *array = NEED(receiver_or_copy(vm, args));
    if (arg(args, 0) == VALUE_UNDEFINED) {
        NEED(typed_array_sort_numbers(vm, array));
        return VALUE(array);
    }
    ValueList list = { 0 };
    for (uint32_t i = 0; i < array->length; i++)
        NEED(value_list_push(vm, &list, typed_array_get(vm, array, i)));
    NEED(sort_list(vm, &list, arg(args, 0)));
    for (uint32_t i = 0; i < list.count; i++)
        NEED(typed_array_set(vm, array, i, value_list_get(&list, i)));
    return VALUE(array);
}

static Value typed_with(Vm *vm, const Args *args)
{
    TypedArray *array = NEED(this_in_bounds(vm, args));
    CellKind kind = view_kind(array);
    uint32_t length = array->length;
    double index;
    uint64_t bits;
    NEED(to_signed_index(vm, arg(args, 0), length, &index) &&
         element_from_value(vm, kind, arg(args, 1), &bits));
    if (index < 0 || index >= view_current_length(array))
        return throw_range_error(vm, "Invalid typed array index");
    TypedArray *result = NEED(typed_array_new(vm, kind, NULL, length));
    uint32_t kept = MIN(length, array->length);
    memcpy(result->data, array->data, (size_t)kept * element_size(kind));
    for (uint32_t i = kept; i < length; i++)
        NEED(typed_array_set(vm, result, i, VALUE_UNDEFINED));
    if (index < length)
        element_store(view_address(result, (uint32_t)index), element_size(kind), bits);
    return VALUE(result);
}

static Value typed_set(Vm *vm, const Args *args)
{
    TypedArray *target = NEED(this_typed_array(vm, args)), *typed = NULL;
    double offset;
    NEED(to_integer(vm, arg(args, 1), &offset));
    if (offset < 0)
        return throw_range_error(vm, "offset is out of bounds");
    NEED(view_check_bounds(vm, target));
    uint32_t room = target->length;
    ArrayLike source = { NEED(to_object(vm, arg(args, 0))), 0 };
    if (value_is_typed_array(arg(args, 0))) {
        typed = NEED(typed_array_validate(vm, arg(args, 0)));
        source.length = typed->length;
    } else {
        NEED(length_of_array_like(vm, source.object, &source.length));
    }
    if (offset + (double)source.length > room)
        return throw_range_error(vm, "offset is out of bounds");
    NEED(typed ? typed_array_copy(vm, target, (uint32_t)offset, typed)
               : typed_array_fill_from(vm, target, (uint32_t)offset, source));
    return VALUE_UNDEFINED;
}

/* A species may view the same bytes, so elements go one at a time unless that cannot show. */
static bool copy_slice(Vm *vm, TypedArray *result, TypedArray *array, uint32_t start,
                       uint32_t count)
{
    count = MIN(count, result->length);
    if (view_kind(result) == view_kind(array) &&
        (!array->buffer || !result->buffer || array->buffer->data != result->buffer->data)) {
        memcpy(result->data, view_address(array, start),
               (size_t)count * element_size(view_kind(array)));
        return true;
    }
    for (uint32_t i = 0; i < count; i++)
        NEED_OR(typed_array_set(vm, result, i, typed_array_get(vm, array, start + i)), false);
    return true;
}

static bool read_range(Vm *vm, const Args *args, uint32_t length, uint32_t *start, uint32_t *count)
{
    uint64_t first, end;
    NEED_OR(to_relative_index(vm, arg(args, 0), length, 0, &first) &&
                to_relative_index(vm, arg(args, 1), length, length, &end),
            false);
    *start = (uint32_t)first;
    *count = end > first ? (uint32_t)(end - first) : 0;
    return true;
}

static Value typed_slice(Vm *vm, const Args *args)
{
    TypedArray *array = NEED(this_in_bounds(vm, args));
    uint32_t start, count;
    NEED(read_range(vm, args, array->length, &start, &count));
    TypedArray *result = NEED(typed_array_species_create(vm, array, count));
    NEED(!count || view_check_bounds(vm, array));
    if (start < array->length)
        NEED(copy_slice(vm, result, array, start, MIN(count, array->length - start)));
    return VALUE(result);
}

static Value typed_subarray(Vm *vm, const Args *args)
{
    TypedArray *array = NEED(this_typed_array(vm, args));
    uint32_t start, count;
    NEED(read_range(vm, args, view_current_length(array), &start, &count));
    if ((array->object.cell.flags & VIEW_TRACKS_LENGTH) && arg(args, 1) == VALUE_UNDEFINED)
        count = VIEW_LENGTH_OF_BUFFER;
    uint32_t byte_offset = array->byte_offset + start * element_size(view_kind(array));
    return value_or_exception(typed_array_species_view(vm, array, byte_offset, count));
}

/* A new view may look at old bytes, so writing to one is not confined to the receiver. */
const Builtin typed_array_prototype_methods[] = {
    GETTER("buffer", typed_buffer),
    GETTER("byteLength", typed_byte_length),
    GETTER("byteOffset", typed_byte_offset),
    GETTER("length", typed_length, .primitive = PRIMITIVE_TYPED_ARRAY_LENGTH),
    GETTER("[Symbol.toStringTag]", typed_tag),
    METHOD("entries", typed_iterate, 0, NONE, .variant = ITERATE_ENTRIES),
    METHOD("keys", typed_iterate, 0, NONE, .variant = ITERATE_KEYS),
    METHOD("values", typed_iterate, 0, NONE, .variant = ITERATE_VALUES),
    METHOD("at", typed_at, 1, NONE),
    METHOD("copyWithin", typed_copy_within, 2, ANY),
    METHOD("fill", typed_fill, 1, ANY),
    METHOD("includes", typed_search, 1, NONE, .variant = SEARCH_INCLUDES),
    METHOD("indexOf", typed_search, 1, NONE, .variant = SEARCH_FIRST),
    METHOD("lastIndexOf", typed_search, 1, NONE, .variant = SEARCH_LAST),
    METHOD("join", typed_join, 1, NONE, .variant = JOIN_PLAIN),
    METHOD("toLocaleString", typed_join, 0, NONE, .variant = JOIN_LOCALE),
    METHOD("reverse", typed_reverse, 0, ANY, .variant = IN_PLACE),
    METHOD("toReversed", typed_reverse, 0, NONE, .variant = IN_COPY),
    METHOD("sort", typed_sort, 1, ANY, .variant = IN_PLACE),
    METHOD("toSorted", typed_sort, 1, NONE, .variant = IN_COPY),
    METHOD("with", typed_with, 2, NONE),
    METHOD("set", typed_set, 1, ANY),
    METHOD("slice", typed_slice, 2, NONE),
    METHOD("subarray", typed_subarray, 2, NONE),
    { 0 },
};
