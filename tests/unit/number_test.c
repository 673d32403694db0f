#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include "vm/base/number_digits.h"
#include "vm/base/number_format.h"
#include "vm/base/number_parse.h"

#include <cmocka.h>

#define ROUNDS 20000

#define EXPECT_TEXT(expected, function, ...)                            \
    do {                                                                \
        char out[NUMBER_LONG_TEXT_SIZE];                                \
        assert_int_equal(function(__VA_ARGS__, out), strlen(expected)); \
        assert_string_equal(out, expected);                             \
    } while (0)

static uint64_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return *state ^ *state >> 29;
}

static double random_double(uint64_t *state)
{
    uint64_t bits = 1 + next_random(state) % (UINT64_C(0x7ff) << 52);
    double value;
    memcpy(&value, &bits, sizeof value);
    return isfinite(value) ? value : 1;
}

static void expect_parse(const char *text, double expected)
{
    double actual = number_parse(text, strlen(text));
    if (isnan(expected) ? !isnan(actual)
                        : actual != expected || !signbit(actual) != !signbit(expected))
        fail_msg("%s gave %a, not %a", text, actual, expected);
}

static void prints_each_layout(void **state)
{
    EXPECT_TEXT("0", number_format, -0.0);
    EXPECT_TEXT("NaN", number_format, -NAN);
    EXPECT_TEXT("-Infinity", number_format, -INFINITY);
    EXPECT_TEXT("0.30000000000000004", number_format, 0.1 + 0.2);
    EXPECT_TEXT("100000000000000000000", number_format, 1e20);
    EXPECT_TEXT("1e+21", number_format, 1e21);
    EXPECT_TEXT("1e+23", number_format, 1e23);
    EXPECT_TEXT("0.000001", number_format, 1e-6);
    EXPECT_TEXT("-1.5e-7", number_format, -1.5e-7);
    EXPECT_TEXT("5e-324", number_format, 0x1p-1074);
    EXPECT_TEXT("1.7976931348623157e+308", number_format, DBL_MAX);
    EXPECT_TEXT("-9223372036854775808", number_format_integer, INT64_MIN);
}

static void rounds_ties_up(void **state)
{
    EXPECT_TEXT("1", number_format_fixed, 0.5, 0);
    EXPECT_TEXT("3", number_format_fixed, 2.5, 0);
    EXPECT_TEXT("1.00", number_format_fixed, 1.005, 2);
    EXPECT_TEXT("-0.00", number_format_fixed, -1e-9, 2);
    EXPECT_TEXT("10.0", number_format_fixed, 9.96, 1);
    EXPECT_TEXT("0.100000000000000005551115123126", number_format_fixed, 0.1, 30);
    EXPECT_TEXT("1.3e+2", number_format_exponential, 125, 1);
    EXPECT_TEXT("0e+0", number_format_exponential, 0, -1);
    EXPECT_TEXT("1.0e+2", number_format_precision, 99.5, 2);
    EXPECT_TEXT("0.00", number_format_precision, 0, 3);
    EXPECT_TEXT("0.0000012", number_format_precision, 1.234e-6, 2);
}

static void prints_other_radices(void **state)
{
    EXPECT_TEXT("-ff.8", number_format_radix, -255.5, 16);
    EXPECT_TEXT("0.1", number_format_radix, 1.0 / 3, 3);
    EXPECT_TEXT("0.3lllllllllm", number_format_radix, 0.1, 36);
    char out[NUMBER_LONG_TEXT_SIZE];
    assert_int_equal(number_format_radix(-0x1p-1074, 2, out), 1077);
    assert_int_equal(number_format_radix(DBL_MAX, 2, out), 1024);
}

static void parses_the_string_grammar(void **state)
{
    static const char *const invalid[] = { ".",    "+",   "1e",       "1e+", "0x",
                                           "-0x1", "1_0", "infinity", "0b2" };
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        expect_parse(invalid[i], NAN);
    expect_parse("", 0);
    expect_parse("-0", -0.0);
    expect_parse("1.", 1);
    expect_parse("+.5E1", 5);
    expect_parse("-Infinity", -INFINITY);
    expect_parse("1e99999999999999999999", INFINITY);
    expect_parse("0e99999999999999999999", 0);
    expect_parse("9007199254740993", 9007199254740992.0);
    expect_parse("9007199254740993.00000000000000000001", 9007199254740994.0);
    expect_parse("0x20000000000001000000", 0x1p77);
    expect_parse("0x20000000000001000001", 0x1.0000000000001p77);
}

static void expect_shortest(double value)
{
    char text[64];
    number_format(value, text);
    expect_parse(text, value);
    assert_true(strtod(text, NULL) == value);
    Digits digits;
    digits_shortest(value, &digits);
    if (digits.count > 1) {
        snprintf(text, sizeof text, "%.*e", (digits.count - 2) & 31, value);
        assert_true(strtod(text, NULL) != value);
    }
}

static void shortest_text_reads_back(void **state)
{
    uint64_t seed = 1;
    for (int i = 0; i < ROUNDS; i++)
        expect_shortest(random_double(&seed));
    for (int exponent = -1074; exponent < 1024; exponent++)
        expect_shortest(ldexp(1, exponent));
}

static void parsing_agrees_with_the_c_library(void **state)
{
    uint64_t seed = 2;
    for (int i = 0; i < ROUNDS; i++) {
        char text[64];
        unsigned long long digits = next_random(&seed) >> i % 64;
        snprintf(text, sizeof text, "%llue%d", digits, (int)(next_random(&seed) % 700) - 360);
        expect_parse(text, strtod(text, NULL));
    }
}

/* Random doubles are never ties, where the two differ. */
static void precision_agrees_with_the_c_library(void **state)
{
    uint64_t seed = 3;
    for (int i = 0; i < ROUNDS; i++) {
        double value = random_double(&seed);
        if (value > 1e-10 && value < 1e30)
            continue;
        char expected[64];
        snprintf(expected, sizeof expected, "%.*e", i % 25, value);
        EXPECT_TEXT(expected, number_format_exponential, value, i % 25);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prints_each_layout),
        cmocka_unit_test(rounds_ties_up),
        cmocka_unit_test(prints_other_radices),
        cmocka_unit_test(parses_the_string_grammar),
        cmocka_unit_test(shortest_text_reads_back),
        cmocka_unit_test(parsing_agrees_with_the_c_library),
        cmocka_unit_test(precision_agrees_with_the_c_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
