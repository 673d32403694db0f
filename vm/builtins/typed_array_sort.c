/* typed_array_sort.c: numeric order without comparisons. Each element becomes an unsigned key that
 * sorts as it does; the keys are sorted a byte at a time, and turned back. */
#include "vm/builtins/typed_array.h"

enum { INSERTION_MAX = 48, BYTE_VALUES = 256 };

typedef struct Encoding {
    uint64_t flipped;  /* the sign bit, or 0 for an unsigned type */
    uint64_t infinity; /* its bits, or 0 for an integer type */
} Encoding;

static Encoding encoding_of(CellKind kind)
{
    bool is_float = kind_holds_floats(kind);
    return (Encoding){ (uint64_t)element_type(kind).is_signed << (8 * element_size(kind) - 1),
                       is_float ? element_from_double(kind, INFINITY) : 0 };
}

/* Negative floats order backwards, and a NaN loses its sign so as to come last. */
static inline uint64_t to_sort_key(Encoding encoding, uint64_t bits)
{
    uint64_t magnitude = bits & ~encoding.flipped;
    if (!encoding.infinity)
        return bits ^ encoding.flipped;
    return bits != magnitude && magnitude <= encoding.infinity ? ~bits
                                                               : magnitude | encoding.flipped;
}

static inline uint64_t from_sort_key(Encoding encoding, uint64_t key)
{
    return encoding.infinity && !(key & encoding.flipped) ? ~key : key ^ encoding.flipped;
}

static ALWAYS_INLINE void insertion_sort(uint8_t *keys, size_t total, uint32_t size)
{
    for (size_t next = size; next < total; next += size) {
        uint64_t key = element_load(keys + next, size);
        size_t at = next;
        for (; at && element_load(keys + at - size, size) > key; at -= size)
            memcpy(keys + at, keys + at - size, size);
        element_store(keys + at, size, key);
    }
}

/* One stable pass by one byte of the keys. False, with nothing done, if they all agree in it. */
static ALWAYS_INLINE bool distribute(uint8_t *to, const uint8_t *from, size_t total, uint32_t size,
                                     uint32_t byte)
{
    size_t places[BYTE_VALUES] = { 0 };
    for (size_t at = byte; at < total; at += size)
        places[from[at]] += size;
    if (places[from[byte]] == total)
        return false;
    for (size_t value = 0, start = 0; value < BYTE_VALUES; value++) {
        size_t length = places[value];
        places[value] = start;
        start += length;
    }
    for (size_t at = 0; at < total; at += size) {
        memcpy(to + places[from[at + byte]], from + at, size);
        places[from[at + byte]] += size;
    }
    return true;
}

/* The keys are never in `data`, which another thread may be writing. */
static ALWAYS_INLINE void sort_elements(uint32_t size, uint8_t *data, uint8_t *keys, size_t total,
                                        Encoding encoding)
{
    uint8_t *spare = keys + total;
    for (size_t at = 0; at < total; at += size)
        element_store(keys + at, size, to_sort_key(encoding, element_load(data + at, size)));
    if (total <= INSERTION_MAX * size)
        insertion_sort(keys, total, size);
    for (uint32_t byte = 0; byte < size && total > INSERTION_MAX * size; byte++) {
        if (distribute(spare, keys, total, size, byte)) {
            uint8_t *sorted = spare;
            spare = keys;
            keys = sorted;
        }
    }
    for (size_t at = 0; at < total; at += size)
        element_store(data + at, size, from_sort_key(encoding, element_load(keys + at, size)));
}

bool typed_array_sort_numbers(Vm *vm, TypedArray *array)
{
    size_t total = view_byte_length(array);
    uint8_t *keys = NEED_OR(bytes_try_new(vm, (uint64_t)total * 2), false)->data;
    Encoding encoding = encoding_of(view_kind(array));
    WITH_CONSTANT_SIZE(element_size(view_kind(array)), sort_elements, array->data, keys, total,
                       encoding);
    return true;
}
