/* number_digits.h: chooses the decimal digits of a positive finite double.
 * Laying them out as text is number_format's job. */
#pragma once
#include "vm/base/base.h"

/* No double has more significant digits. */
#define DOUBLE_MAX_DIGITS 774

/* The value is 0.DIGITS * 10^point. Digits past `count` are zeros. */
typedef struct Digits {
    int count;
    int point;
    char text[DOUBLE_MAX_DIGITS];
} Digits;

/* The fewest digits that read back as `value`; of those, the closest to it. */
void digits_shortest(double value, Digits *digits);

/* Rounded, with ties going up, to so many places after the point or significant digits. */
void digits_fixed(double value, int places, Digits *digits);
void digits_significant(double value, int count, Digits *digits);

/* Keeps the first `kept` digits, with ties going up. */
void digits_round(Digits *digits, int kept);

/* Writes 1 to 20 digits with no terminator and returns how many. */
int write_decimal(uint64_t value, char *out);
