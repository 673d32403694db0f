/* The input is a line of flags, a line of pattern and a subject, all Latin-1. The programs for
 * narrow and wide subjects must find the same match, interpreted and as native code. */
#include "vm/regexp/regexp.h"
#include "tests/fuzz/fuzz.h"
#include "vm/core/tiers.h"

enum { STACK_BYTES = 1 << 20, MOST_POLLS = 2 };

static Chars take_line(Chars *rest)
{
    const uint8_t *start = rest->data, *end = memchr(start, '\n', rest->length);
    Chars line = { start, end ? (uint32_t)(end - start) : rest->length, false };
    uint32_t used = line.length + (end != NULL);
    *rest = (Chars){ start + used, rest->length - used, false };
    return line;
}

static bool has_patience(void *polls, size_t memory)
{
    return ++*(int *)polls < MOST_POLLS;
}

static RegExpResult match(RegExpProgram *program, Chars subject, uint32_t flags, int32_t *captures)
{
    Overseer poll = { has_patience, &(int){ 0 } };
    RegExpResult result =
        regexp_execute(program, subject, 0, flags & REGEXP_STICKY, captures, &poll);
    for (size_t i = 0; result == REGEXP_MATCH && i < regexp_groups(program)->count; i++) {
        int32_t start = captures[2 * i], end = captures[2 * i + 1];
        REQUIRE((i && start == -1) ||
                (start >= 0 && start <= end && end <= (int32_t)subject.length));
    }
    return result;
}

typedef struct Outcome {
    RegExpResult result;
    int32_t *captures;
    size_t size;
} Outcome;

static Outcome run(RegExpProgram *program, Chars subject, uint32_t flags)
{
    Outcome outcome = { .size = sizeof(int32_t) * 2 * regexp_groups(program)->count };
    outcome.captures = mem_zeroed(outcome.size);
    outcome.result = match(program, subject, flags, outcome.captures);
    return outcome;
}

static void require_same(Outcome a, Outcome b)
{
    if (a.result <= REGEXP_MATCH && b.result <= REGEXP_MATCH)
        REQUIRE(a.result == b.result && memcmp(a.captures, b.captures, a.size) == 0);
    free(b.captures);
}

/* One VM holds the code of all inputs, each piece until the next collection. */
static Vm *vm;

static void free_vm(void)
{
    vm_free(vm);
}

static void make_native(RegExpProgram *narrow, RegExpProgram *wide)
{
    enum { INPUTS_PER_COLLECTION = 256 };
    static unsigned inputs;
    if (!vm) {
        vm = vm_new(&(VmOptions){ .tier = TIER_BASELINE });
        atexit(free_vm);
    }
    if (++inputs % INPUTS_PER_COLLECTION == 0)
        heap_collect(vm, COLLECT_FULL);
    heap_defer_collection(vm);
    jit_compile_regexp(vm, narrow);
    jit_compile_regexp(vm, wide);
    heap_allow_collection(vm);
}

static void compare_programs(RegExpProgram *narrow, RegExpProgram *wide, Chars subject,
                             uint32_t flags)
{
    uint16_t *same = mem_alloc(subject.length * sizeof *same);
    uint16_t *high = mem_alloc(subject.length * sizeof *high); /* surrogates, paired or not */
    for (uint32_t i = 0; i < subject.length; i++) {
        same[i] = ((const uint8_t *)subject.data)[i];
        high[i] = same[i] < 0xD0 ? same[i] : (uint16_t)(same[i] << 8);
    }
    Chars widened = chars_utf16(same, subject.length), raised = chars_utf16(high, subject.length);
    Outcome plain = run(narrow, subject, flags), of_raised = run(wide, raised, flags);
    require_same(plain, run(wide, widened, flags));
    make_native(narrow, wide);
    require_same(plain, run(narrow, subject, flags));
    require_same(plain, run(wide, widened, flags));
    require_same(of_raised, run(wide, raised, flags));
    free(plain.captures);
    free(of_raised.captures);
    free(same);
    free(high);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint32_t flags;
    Chars rest = { data, (uint32_t)size, false };
    if (!regexp_parse_flags(take_line(&rest), &flags))
        return 0;
    Chars pattern = take_line(&rest);
    const char *error = NULL,
               *syntax_error = regexp_check_syntax(pattern, flags, STACK_BYTES, NULL);
    RegExpProgram *narrow = regexp_compile(pattern, flags, false, STACK_BYTES, NULL, &error);
    RegExpProgram *wide = regexp_compile(pattern, flags, true, STACK_BYTES, NULL, &error);
    REQUIRE(!syntax_error || (!narrow && !wide));
    if (narrow && wide)
        compare_programs(narrow, wide, rest, flags);
    else
        REQUIRE(error);
    if (narrow)
        regexp_free(narrow);
    if (wide)
        regexp_free(wide);
    return 0;
}
