#include "vm/base/merge_sort.h"

enum {
    INSERTION_MAX = 32,
    /* After this many items in a row from one side, a merge searches for the end of the streak. */
    STREAK_MIN = 7,
};

typedef struct Sorter {
    SortsBefore *before;
    void *context;
    uintptr_t *scratch;
    bool failed; /* from then on everything counts as in order, which ends the sort quickly */
} Sorter;

static inline bool goes_before(Sorter *sorter, uintptr_t later, uintptr_t earlier)
{
    int answer = UNLIKELY(sorter->failed) ? -1 : sorter->before(sorter->context, later, earlier);
    sorter->failed = answer < 0;
    return answer > 0;
}

/* Does `item` belong before `key`? Ties go to the one that came first. */
static inline bool precedes(Sorter *sorter, uintptr_t item, uintptr_t key, bool key_is_later)
{
    return key_is_later ? !goes_before(sorter, key, item) : goes_before(sorter, item, key);
}

/* How many items precede `key`, given that it is between `low` and `high`. */
static inline size_t bisect(Sorter *sorter, const uintptr_t *items, size_t low, size_t high,
                            uintptr_t key, bool key_is_later)
{
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (precedes(sorter, items[middle], key, key_is_later))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The same, in steps that double, so that a small answer is cheap. */
static size_t gallop(Sorter *sorter, const uintptr_t *items, size_t count, uintptr_t key,
                     bool key_is_later)
{
    size_t low = 0, probe = 0;
    for (; probe < count && precedes(sorter, items[probe], key, key_is_later);
         probe = probe * 2 + 1)
        low = probe + 1;
    return bisect(sorter, items, low, MIN(probe, count), key, key_is_later);
}

/* The length of the ordered run at the start, after reversing it if it strictly descends. */
static size_t take_run(Sorter *sorter, uintptr_t *items, size_t count)
{
    bool descends = goes_before(sorter, items[1], items[0]);
    size_t length = 2;
    while (length < count && goes_before(sorter, items[length], items[length - 1]) == descends)
        length++;
    for (size_t low = 0, high = length - 1; descends && low < high; low++, high--) {
        uintptr_t item = items[low];
        items[low] = items[high];
        items[high] = item;
    }
    return length;
}

static void insert_rest(Sorter *sorter, uintptr_t *items, size_t sorted, size_t count)
{
    for (; sorted < count; sorted++) {
        uintptr_t item = items[sorted];
        size_t place = bisect(sorter, items, 0, sorted, item, true);
        memmove(items + place + 1, items + place, (sorted - place) * sizeof *items);
        items[place] = item;
    }
}

static void merge(Sorter *sorter, uintptr_t *out, size_t left_count, size_t count)
{
    uintptr_t *left = memcpy(sorter->scratch, out, left_count * sizeof *out),
              *left_end = left + left_count;
    uintptr_t *right = out + left_count, *right_end = out + count;
    bool previous = false;
    for (size_t streak = 0; left < left_end && right < right_end;) {
        /* Items are often pointers, and without a branch the CPU cannot guess which is next. */
        __builtin_prefetch((const void *)left[left + 1 < left_end]);
        __builtin_prefetch((const void *)right[right + 1 < right_end]);
        bool from_right = goes_before(sorter, *right, *left);
        *out++ = from_right ? *right : *left;
        right += from_right;
        left += !from_right;
        streak = from_right == previous ? streak + 1 : 1;
        previous = from_right;
        if (UNLIKELY(streak == STREAK_MIN)) {
            uintptr_t **side = from_right ? &right : &left;
            size_t length = from_right
                                ? gallop(sorter, right, (size_t)(right_end - right), *left, false)
                                : gallop(sorter, left, (size_t)(left_end - left), *right, true);
            memmove(out, *side, length * sizeof *out);
            out += length;
            *side += length;
            streak = 0;
        }
    }
    memcpy(out, left, (size_t)(left_end - left) * sizeof *out);
}

/* The first `sorted` items are known to be in order. */
static void sort_range(Sorter *sorter, uintptr_t *items, size_t count, size_t sorted)
{
    if (sorted < 2 && count >= 2)
        sorted = take_run(sorter, items, count);
    if (sorted >= count || count < 2)
        return;
    if (count <= INSERTION_MAX) {
        insert_rest(sorter, items, sorted, count);
        return;
    }
    size_t half = count / 2;
    sort_range(sorter, items, half, sorted);
    sort_range(sorter, items + half, count - half, sorted > half ? sorted - half : 0);
    if (goes_before(sorter, items[half], items[half - 1]))
        merge(sorter, items, half, count);
}

bool merge_sort(uintptr_t *items, size_t count, uintptr_t *scratch, SortsBefore *before,
                void *context)
{
    Sorter sorter = { before, context, scratch, false };
    sort_range(&sorter, items, count, 0);
    return !sorter.failed;
}
