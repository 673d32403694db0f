/* The input is a line of flags, a line of pattern and a subject, all Latin-1. The programs for
 * narrow and wide subjects must find the same match. */
#include "vm/regexp/regexp.h"
#include "tests/fuzz/fuzz.h"
#include "vm/base/memory.h"

enum { STACK_BYTES = 1 << 20, MOST_POLLS = 2 };

static Chars take_line(Chars *rest)
{
    const uint8_t *start = rest->data, *end = memchr(start, '\n', rest->length);
    Chars line = { start, end ? (uint32_t)(end - start) : rest->length, false };
    uint32_t used = line.length + (end != NULL);
    *rest = (Chars){ start + used, rest->length - used, false };
    return line;
}

static bool has_patience(void *polls)
{
    return ++*(int *)polls < MOST_POLLS;
}

static RegExpResult match(RegExpProgram *program, Chars subject, uint32_t flags, int32_t *captures)
{
    RegExpPoll poll = { has_patience, &(int){ 0 } };
    RegExpResult result =
        regexp_execute(program, subject, 0, flags & REGEXP_STICKY, captures, &poll);
    for (size_t i = 0; result == REGEXP_MATCH && i < regexp_groups(program)->count; i++) {
        int32_t start = captures[2 * i], end = captures[2 * i + 1];
        REQUIRE((i && start == -1) ||
                (start >= 0 && start <= end && end <= (int32_t)subject.length));
    }
    return result;
}

static void compare_widths(RegExpProgram *narrow, RegExpProgram *wide, Chars subject,
                           uint32_t flags)
{
    size_t size = sizeof(int32_t) * 2 * regexp_groups(narrow)->count;
    int32_t *first = mem_zeroed(size), *second = mem_zeroed(size);
    uint16_t *units = mem_alloc(subject.length * sizeof *units);
    for (uint32_t i = 0; i < subject.length; i++)
        units[i] = ((const uint8_t *)subject.data)[i];
    Chars widened = { units, subject.length, true };
    RegExpResult a = match(narrow, subject, flags, first), b = match(wide, widened, flags, second);
    if (a <= REGEXP_MATCH && b <= REGEXP_MATCH)
        REQUIRE(a == b && memcmp(first, second, size) == 0);
    /* Once more, on surrogates that pair up or do not. */
    for (uint32_t i = 0; i < subject.length; i++)
        units[i] = units[i] < 0xD0 ? units[i] : (uint16_t)(units[i] << 8);
    match(wide, widened, flags, second);
    free(units);
    free(first);
    free(second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint32_t flags;
    Chars rest = { data, (uint32_t)size, false };
    if (!regexp_parse_flags(take_line(&rest), &flags))
        return 0;
    Chars pattern = take_line(&rest);
    const char *error = NULL, *syntax_error = regexp_check_syntax(pattern, flags, STACK_BYTES);
    RegExpProgram *narrow = regexp_compile(pattern, flags, false, STACK_BYTES, &error);
    RegExpProgram *wide = regexp_compile(pattern, flags, true, STACK_BYTES, &error);
    REQUIRE(!syntax_error || (!narrow && !wide));
    if (narrow && wide)
        compare_widths(narrow, wide, rest, flags);
    else
        REQUIRE(error);
    if (narrow)
        regexp_free(narrow);
    if (wide)
        regexp_free(wide);
    return 0;
}
