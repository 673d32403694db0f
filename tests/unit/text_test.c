#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "vm/base/utf8.h"

static void every_code_point_survives_utf8(void **state)
{
    for (uint32_t c = 0; c <= MAX_CODE_POINT; c++) {
        char bytes[UTF8_MAX_BYTES];
        const char *cursor = bytes, *end = bytes + utf8_encode(bytes, c);
        assert_int_equal(utf8_decode_loose(&cursor, end), c);
        assert_ptr_equal(cursor, end);
        assert_int_equal(utf8_is_valid(bytes, (size_t)(end - bytes)), !is_surrogate(c));
    }
}

static void bad_utf8_is_replaced_by_maximal_parts(void **state)
{
    static const char bytes[] = "a\xC0\x80\xE2\x82z\xED\xA0\x80\xF4\x90\xF0\x9F\x98";
    static const uint16_t expected[] = u"a\uFFFD\uFFFD\uFFFDz\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD";
    uint16_t units[sizeof bytes];
    assert_int_equal(utf8_to_utf16(units, bytes, sizeof bytes - 1), COUNT_OF(expected) - 1);
    assert_memory_equal(units, expected, sizeof expected - sizeof *expected);
    assert_int_equal(utf8_valid_prefix(bytes, sizeof bytes - 1), 1);
    assert_int_equal(utf8_decode_loose(&(const char *){ bytes + 1 }, bytes + 3), 0);
    assert_int_equal(utf8_decode(&(const char *){ bytes + 3 }, bytes + 5), UTF8_TRUNCATED);
}

enum { MAX_LENGTH = 600 };

/* Mostly `a`, which gives the near misses that make a search change its method. */
static Chars random_text(uint16_t *storage, uint32_t length, unsigned *seed)
{
    uint8_t bytes[MAX_LENGTH];
    int rarity = rand_r(seed) % 2 ? 3 : 150;
    for (uint32_t i = 0; i < length; i++)
        bytes[i] = rand_r(seed) % rarity ? 'a' : 0xE9;
    bool wide = rand_r(seed) % 2;
    chars_copy(storage, wide, chars_latin1(bytes, length));
    assert_int_equal(chars_hash((Chars){ storage, length, wide }, *seed),
                     chars_hash(chars_latin1(bytes, length), *seed));
    return (Chars){ storage, length, wide };
}

static int32_t find_plainly(Chars text, Chars wanted, int32_t from, int step)
{
    for (; from >= 0 && from <= (int32_t)text.length; from += step) {
        uint32_t same = 0;
        while (same < wanted.length && from + same < text.length &&
               chars_at(text, from + same) == chars_at(wanted, same))
            same++;
        if (same == wanted.length)
            return from;
    }
    return -1;
}

static void searches_agree_with_the_plain_way_at_either_width(void **state)
{
    unsigned seed = 1;
    uint16_t first[MAX_LENGTH], second[MAX_LENGTH];
    for (int round = 0; round < 5000; round++) {
        Chars text = random_text(first, (uint32_t)rand_r(&seed) % MAX_LENGTH, &seed);
        Chars wanted = random_text(second, (uint32_t)rand_r(&seed) % (round % 2 ? 6 : 120), &seed);
        int32_t from = rand_r(&seed) % (int32_t)(text.length + 1);
        assert_int_equal(chars_find(text, wanted, (uint32_t)from),
                         find_plainly(text, wanted, from, 1));
        assert_int_equal(chars_find_last(text, wanted, (uint32_t)from),
                         find_plainly(text, wanted, from, -1));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_code_point_survives_utf8),
        cmocka_unit_test(bad_utf8_is_replaced_by_maximal_parts),
        cmocka_unit_test(searches_agree_with_the_plain_way_at_either_width),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
