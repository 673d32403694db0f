#include "vm/base/number_format.h"

#include <math.h>

#include "vm/base/number_digits.h"
#include "vm/base/number_parse.h"

#define TWO_TO_THE_53 9007199254740992.0
/* Plain notation serves from 1e-6 up to 1e21. */
#define MIN_PLAIN_POINT (-5)
#define MAX_PLAIN_POINT 21

static size_t finish(const char *start, char *end)
{
    *end = 0;
    return (size_t)(end - start);
}

static char *write_sign(bool negative, char *out)
{
    *out = '-';
    return out + negative;
}

/* The digits at [from, to), which may reach into the zeros on either side. */
static char *write_range(const Digits *digits, int from, int to, char *out)
{
    for (int i = from; i < to; i++)
        *out++ = (unsigned)i < (unsigned)digits->count ? digits->text[i] : '0';
    return out;
}

static char *write_fraction(const Digits *digits, int from, int count, char *out)
{
    if (count <= 0)
        return out;
    *out++ = '.';
    return write_range(digits, from, from + count, out);
}

static char *write_plain(const Digits *digits, int fraction_digits, char *out)
{
    out = write_range(digits, MIN(0, digits->point - 1), digits->point, out);
    return write_fraction(digits, digits->point, fraction_digits, out);
}

static char *write_scientific(const Digits *digits, int fraction_digits, char *out)
{
    out = write_fraction(digits, 1, fraction_digits, write_range(digits, 0, 1, out));
    *out++ = 'e';
    *out++ = digits->point > 0 ? '+' : '-';
    return out + write_decimal((uint64_t)abs(digits->point - 1), out);
}

static char *write_general(const Digits *digits, int count, int max_plain_point, char *out)
{
    if (digits->point < MIN_PLAIN_POINT || digits->point > max_plain_point)
        return write_scientific(digits, count - 1, out);
    return write_plain(digits, count - digits->point, out);
}

static void set_zero(Digits *digits)
{
    digits->count = 0;
    digits->point = 1;
}

size_t number_format_integer(int64_t value, char *out)
{
    char *at = write_sign(value < 0, out);
    return finish(out, at + write_decimal(value < 0 ? -(uint64_t)value : (uint64_t)value, at));
}

size_t number_format(double value, char *out)
{
    if (fabs(value) < TWO_TO_THE_53 && value == (double)(int64_t)value)
        return number_format_integer((int64_t)value, out);
    char *at = write_sign(value < 0, out);
    if (!isfinite(value))
        return finish(out, stpcpy(at, isnan(value) ? "NaN" : "Infinity"));
    Digits digits;
    digits_shortest(fabs(value), &digits);
    return finish(out, write_general(&digits, digits.count, MAX_PLAIN_POINT, at));
}

size_t number_format_fixed(double value, int fraction_digits, char *out)
{
    if (!(fabs(value) < 1e21))
        return number_format(value, out);
    Digits digits;
    if (value == 0)
        set_zero(&digits);
    else
        digits_fixed(fabs(value), fraction_digits, &digits);
    return finish(out, write_plain(&digits, fraction_digits, write_sign(value < 0, out)));
}

/* A count below 1 asks for the shortest. */
static void choose_digits(double value, int count, Digits *digits)
{
    if (value == 0)
        set_zero(digits);
    else if (count < 1)
        digits_shortest(fabs(value), digits);
    else
        digits_significant(fabs(value), count, digits);
}

size_t number_format_exponential(double value, int fraction_digits, char *out)
{
    if (!isfinite(value))
        return number_format(value, out);
    Digits digits;
    choose_digits(value, fraction_digits + 1, &digits);
    if (fraction_digits < 0)
        fraction_digits = digits.count - 1;
    return finish(out, write_scientific(&digits, fraction_digits, write_sign(value < 0, out)));
}

size_t number_format_precision(double value, int precision, char *out)
{
    if (!isfinite(value))
        return number_format(value, out);
    Digits digits;
    choose_digits(value, precision, &digits);
    return finish(out, write_general(&digits, precision, precision, write_sign(value < 0, out)));
}

size_t group_thousands(const char *text, size_t length, char *out)
{
    size_t size = 0;
    for (size_t i = 0; i < length; i++) {
        if (i > 0 && text[i - 1] != '-' && (length - i) % 3 == 0)
            out[size++] = ',';
        out[size++] = text[i];
    }
    return size;
}

size_t number_format_grouped(double value, char *out)
{
    if (isnan(value))
        return number_format(value, out);
    char *at = write_sign(signbit(value), out);
    if (isinf(value))
        return finish(out, stpcpy(at, "\u221e"));
    Digits digits;
    choose_digits(value, 0, &digits);
    digits_round(&digits, digits.point + 3);
    while (digits.count && digits.text[digits.count - 1] == '0')
        digits.count--;
    char whole[NUMBER_LONG_TEXT_SIZE] = "";
    at += group_thousands(whole, (size_t)(write_plain(&digits, 0, whole) - whole), at);
    int fraction_digits = digits.count ? digits.count - digits.point : 0;
    return finish(out, write_fraction(&digits, digits.point, fraction_digits, at));
}

static char *write_radix_word(uint64_t value, unsigned radix, char *out)
{
    if ((radix & (radix - 1)) == 0) {
        int bits = __builtin_ctz(radix);
        char *end = out + 1;
        for (uint64_t rest = value >> bits; rest; rest >>= bits)
            end++;
        for (char *at = end; at > out; value >>= bits)
            *--at = digit_character((unsigned)value & (radix - 1));
        return end;
    }
    char text[64];
    char *end = text + sizeof text, *at = end;
    for (; value > UINT32_MAX; value /= radix)
        *--at = digit_character((unsigned)(value % radix));
    uint32_t rest = (uint32_t)value;
    do
        *--at = digit_character(rest % radix);
    while (rest /= radix);
    return mempcpy(out, at, (size_t)(end - at));
}

/* Digits below the double's precision are written as zeros. */
static char *write_radix_integer(double value, unsigned radix, char *out)
{
    size_t zeros = 0;
    for (; value >= TWO_TO_THE_53 * radix; zeros++)
        value /= radix;
    out = write_radix_word((uint64_t)(int64_t)value, radix, out);
    return zeros ? (char *)memset(out, '0', zeros) + zeros : out;
}

/* Stops as soon as the digits tell the value from its neighbours, and returns their count. If
 * rounding carries out of them, adds one to `whole`. */
static size_t radix_fraction(double value, int radix, double *whole, char *out)
{
    double rest = value - *whole;
    double tolerance = fmax((nextafter(value, INFINITY) - value) / 2, 0x1p-1074);
    size_t count = 0;
    while (rest >= tolerance) {
        rest *= radix;
        tolerance *= radix;
        unsigned digit = (unsigned)rest;
        rest -= digit;
        out[count++] = digit_character(digit);
        bool nearer_to_next = rest > 0.5 || (rest == 0.5 && digit % 2);
        if (!nearer_to_next || rest + tolerance <= 1)
            continue;
        while (count && digit_value((uint8_t)out[count - 1]) == radix - 1)
            count--;
        if (count)
            out[count - 1] = digit_character((unsigned)digit_value((uint8_t)out[count - 1]) + 1);
        else
            ++*whole;
        break;
    }
    return count;
}

size_t number_format_radix(double value, int radix, char *out)
{
    if (radix == 10 || !isfinite(value))
        return number_format(value, out);
    char fraction[NUMBER_LONG_TEXT_SIZE];
    double magnitude = fabs(value), whole = floor(magnitude);
    size_t count = whole == magnitude ? 0 : radix_fraction(magnitude, radix, &whole, fraction);
    char *at = write_radix_integer(whole, (unsigned)radix, write_sign(value < 0, out));
    if (count) {
        *at++ = '.';
        at = mempcpy(at, fraction, count);
    }
    return finish(out, at);
}
