#include "protocol/debugger/pattern.h"

#include "vm/platform/clock.h"

enum { MATCH_MS_MAX = 2000, USUAL_GROUPS_MAX = 16 };

/* Small enough to be there at any pause, and ample for the patterns that name files. */
enum { COMPILER_STACK = 32 << 10 };

bool pattern_init(CdpRequest *request, Pattern *pattern, const char *text, uint32_t flags)
{
    size_t size = strlen(text);
    *pattern = (Pattern){ .units = mem_alloc((size + 1) * sizeof(uint16_t)), .flags = flags };
    pattern->length = (uint32_t)json_decode_text(text, size, pattern->units);
    const char *error = regexp_check_syntax(chars_utf16(pattern->units, pattern->length), flags,
                                            COMPILER_STACK, NULL);
    if (error)
        pattern_free(pattern);
    return !error || cdp_fail(request, "Invalid regular expression: %s", error);
}

void pattern_free(Pattern *pattern)
{
    for (size_t i = 0; i < COUNT_OF(pattern->programs); i++) {
        if (pattern->programs[i])
            regexp_free(pattern->programs[i]);
    }
    free(pattern->units);
    *pattern = (Pattern){ 0 };
}

static bool has_time_left(void *data, size_t memory)
{
    double *deadline = data;
    if (!*deadline)
        *deadline = monotonic_ms() + MATCH_MS_MAX;
    return monotonic_ms() < *deadline;
}

bool pattern_test(Pattern *pattern, Chars subject)
{
    RegExpProgram **program = &pattern->programs[subject.wide];
    const char *error;
    if (!*program)
        *program = regexp_compile(chars_utf16(pattern->units, pattern->length), pattern->flags,
                                  subject.wide, COMPILER_STACK, NULL, &error);
    if (!*program)
        return false;
    uint32_t groups = regexp_groups(*program)->count;
    int32_t usual[2 * USUAL_GROUPS_MAX];
    int32_t *captures =
        groups <= USUAL_GROUPS_MAX ? usual : mem_alloc(2 * sizeof *captures * groups);
    double deadline = 0;
    RegExpResult result = regexp_execute(*program, subject, 0, false, captures,
                                         &(Overseer){ has_time_left, &deadline });
    if (captures != usual)
        free(captures);
    return result == REGEXP_MATCH;
}
