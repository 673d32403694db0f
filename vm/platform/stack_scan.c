#include "vm/platform/stack_scan.h"

#include "vm/platform/checkers.h"

enum { BATCH_WORDS = 128 };

/* AddressSanitizer's public interface; NULL unless its runtime is in the process. */
__attribute__((weak)) void *__asan_get_current_fake_stack(void); /* NOLINT: its name */
__attribute__((weak)) void *__asan_addr_is_in_fake_stack(        /* NOLINT: its name */
                                                         void *fake_stack, void *address,
                                                         void **begin, void **end);

__attribute__((noinline)) static void
use_from_here(uintptr_t high, void (*use)(const StackInUse *stack, void *data), void *data)
{
    StackInUse stack = { __builtin_frame_address(0), (const uintptr_t *)high, NULL };
    if (__asan_get_current_fake_stack)
        stack.fake_stack = __asan_get_current_fake_stack();
    use(&stack, data);
}

__attribute__((noinline)) void
stack_spill(uintptr_t high, void (*use)(const StackInUse *stack, void *data), void *data)
{
    __builtin_unwind_init(); /* saves every callee-saved register in this frame */
    use_from_here(high, use, data);
    __asm__ volatile(""); /* no tail call */
}

/* Stacks have poisoned and unwritten words. A copy can be called defined while the checker goes on
 * knowing the truth of the original. The reads are volatile, lest they become a call of memcpy. */
__attribute__((no_sanitize("address"))) static void
visit_copies(const uintptr_t *word, const uintptr_t *end, WordVisitor *visit, void *data)
{
    while (word < end) {
        uintptr_t batch[BATCH_WORDS];
        size_t count = 0;
        while (count < BATCH_WORDS && word < end)
            batch[count++] = *(const volatile uintptr_t *)word++;
        checkers_mark_defined(batch, count * sizeof *batch);
        visit(batch, batch + count, data);
    }
}

typedef struct FakeScan {
    void *fake_stack;
    WordVisitor *visit;
    void *data;
} FakeScan;

/* A real frame points to its fake one for as long as it lives. */
static void visit_fake_frames(const uintptr_t *word, const uintptr_t *end, void *data)
{
    const FakeScan *scan = data;
    for (void *first, *last; word < end; word++) {
        if (__asan_addr_is_in_fake_stack(scan->fake_stack, (void *)*word, &first, &last))
            visit_copies(first, last, scan->visit, scan->data);
    }
}

void stack_scan(const StackInUse *stack, WordVisitor *visit, void *data)
{
    visit_copies(stack->low, stack->high, visit, data);
    if (stack->fake_stack)
        visit_copies(stack->low, stack->high, visit_fake_frames,
                     &(FakeScan){ stack->fake_stack, visit, data });
}
