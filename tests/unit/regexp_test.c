#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "vm/base/buffer.h"
#include "vm/regexp/program.h"

static Chars text(const char *ascii)
{
    return chars_latin1(ascii, strlen(ascii));
}

static RegExpProgram *compile(const char *source)
{
    const char *error;
    RegExpProgram *program = regexp_compile(text(source), 0, false, SIZE_MAX, NULL, &error);
    assert_non_null(program);
    return program;
}

static char *repeated(Buffer *buffer, const char *piece, size_t count)
{
    while (count--)
        buffer_append_text(buffer, piece);
    return buffer_text(buffer);
}

static bool stop_at_tenth_poll(void *polls, size_t memory)
{
    return memory || ++*(int *)polls < 10;
}

/* Runs until the tenth poll at most. */
static RegExpResult run(const char *source, const char *subject)
{
    RegExpProgram *program = compile(source);
    int32_t bounds[16];
    int polls = 0;
    RegExpResult result = regexp_execute(program, text(subject), 0, false, bounds,
                                         &(Overseer){ stop_at_tenth_poll, &polls });
    regexp_free(program);
    return result;
}

static void catastrophic_matches_can_be_interrupted(void **state)
{
    const char *const sources[] = { "^(a*)*b",        "^(a|aa)+b",       "^a*a*a*a*a*b",
                                    "^a*?a*?a*?a*?b", "^(?:(?=a*$)a)*b", "a{1,9}b?a*$\\b\\B" };
    Buffer subject = { 0 };
    repeated(&subject, "a", 20000);
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        assert_int_equal(run(sources[i], subject.bytes), REGEXP_INTERRUPTED);
    buffer_free(&subject);
}

static void a_failed_leading_run_is_not_searched_again(void **state)
{
    Buffer subject = { 0 };
    repeated(&subject, " ", 20000);
    assert_int_equal(run("\\s+$", repeated(&subject, "x", 1)), REGEXP_NO_MATCH);
    assert_int_equal(run("( *)y", subject.bytes), REGEXP_NO_MATCH);
    buffer_free(&subject);
}

static void the_backtrack_stack_grows_and_is_bounded(void **state)
{
    Buffer subject = { 0 };
    assert_int_equal(run("^(?:a(b)|ac)*$", repeated(&subject, "ab", 100000)), REGEXP_MATCH);
    assert_int_equal(run("(?:a?){1000000000}", ""), REGEXP_STACK_OVERFLOW);
    buffer_free(&subject);
}

static void patterns_that_the_next_character_decides_push_nothing(void **state)
{
    const char *const sources[] = { "\"(?:[^\"\\\\]|\\\\.)*\"", "(\\d+)-(\\w+)", "if|else|while",
                                    "^\\s*#" };
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        RegExpProgram *program = compile(sources[i]);
        for (uint32_t k = 0; k < program->instruction_count; k++) {
            const RegExpInstruction *instruction = &program->code[k];
            assert_true(instruction->op != RX_FORK && instruction->op != RX_REMEMBER &&
                        instruction->op != RX_GIVE_BACK);
        }
        regexp_free(program);
    }
}

static void nesting_and_size_are_limited(void **state)
{
    Buffer source = { 0 };
    repeated(&source, "(?:a|", REGEXP_MAX_DEPTH);
    assert_int_equal(run(repeated(&source, ")?", REGEXP_MAX_DEPTH), "a"), REGEXP_MATCH);
    assert_string_equal(regexp_check_syntax(text(source.bytes), 0, 100000, NULL), "Stack overflow");
    source.size = 0;
    assert_string_equal(
        regexp_check_syntax(text(repeated(&source, "(", 100000)), 0, SIZE_MAX, NULL),
        "Stack overflow");
    source.size = 0;
    assert_string_equal(regexp_check_syntax(text(repeated(&source, "[", 100000)),
                                            REGEXP_UNICODE_SETS, SIZE_MAX, NULL),
                        "Stack overflow");
    source.size = 0;
    assert_string_equal(
        regexp_check_syntax(text(repeated(&source, "()", 40000)), 0, SIZE_MAX, NULL),
        "Too many captures");
    source.size = 0;
    assert_string_equal(
        regexp_check_syntax(text(repeated(&source, "a", 3000000)), 0, SIZE_MAX, NULL),
        "Regular expression too large");
    buffer_free(&source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(catastrophic_matches_can_be_interrupted),
        cmocka_unit_test(a_failed_leading_run_is_not_searched_again),
        cmocka_unit_test(the_backtrack_stack_grows_and_is_bounded),
        cmocka_unit_test(patterns_that_the_next_character_decides_push_nothing),
        cmocka_unit_test(nesting_and_size_are_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
