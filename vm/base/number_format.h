/* number_format.h: doubles to text as JavaScript prints them, exactly and in any locale.
 * Every function terminates `out` and returns the length. All accept NaN and the infinities. */
#pragma once
#include "vm/base/base.h"

#define NUMBER_MAX_DIGITS 100

/* Sizes of `out`. */
#define NUMBER_TEXT_SIZE 32        /* number_format, number_format_integer */
#define NUMBER_LONG_TEXT_SIZE 1088 /* the others */

/* The shortest text that reads back as `value`: String(value). */
size_t number_format(double value, char *out);
size_t number_format_integer(int64_t value, char *out);

/* toFixed: 0 to NUMBER_MAX_DIGITS digits after the point. */
size_t number_format_fixed(double value, int fraction_digits, char *out);

/* toExponential: likewise, or a negative count for as many as the value needs. */
size_t number_format_exponential(double value, int fraction_digits, char *out);

/* toPrecision: 1 to NUMBER_MAX_DIGITS significant digits. */
size_t number_format_precision(double value, int precision, char *out);

/* toString(radix), for 2 to 36. */
size_t number_format_radix(double value, int radix, char *out);

/* toLocaleString, as in American English: grouped, with up to three digits after the point. */
size_t number_format_grouped(double value, char *out);

/* Puts commas into an integer's text. `out` needs a third more room; it is not terminated. */
size_t group_thousands(const char *text, size_t length, char *out);

/* The lower-case character for a digit from 0 to 35. */
static inline char digit_character(unsigned digit)
{
    return "0123456789abcdefghijklmnopqrstuvwxyz"[digit];
}
