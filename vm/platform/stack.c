#include "vm/platform/stack.h"

#include <pthread.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "vm/platform/pages.h"

/* With no limit, the kernel still leaves this much between the stack and other mappings. */
enum { UNLIMITED_STACK_SIZE = 128 * 1024 * 1024 };

static uintptr_t end_of_mapping(uintptr_t address)
{
    uintptr_t page = address & ~(page_size() - 1);
    for (unsigned char is_resident; !mincore((void *)page, 1, &is_resident);)
        page += page_size();
    return page > address ? page : address;
}

/* The C libraries do not serve here: glibc needs /proc, and musl gives only the part that has been
 * used so far. The kernel puts AT_RANDOM's bytes above every frame, and counts the arguments and
 * the environment, which are above those, against the limit. */
static StackBounds first_thread_stack(void)
{
    uintptr_t high = getauxval(AT_RANDOM) & ~(sizeof(uintptr_t) - 1);
    struct rlimit limit;
    if (!high || getrlimit(RLIMIT_STACK, &limit))
        return (StackBounds){ 0 };
    uintptr_t end = end_of_mapping(high);
    return (StackBounds){ end - (limit.rlim_cur < end / 2 ? limit.rlim_cur : UNLIMITED_STACK_SIZE),
                          high };
}

static StackBounds started_thread_stack(void)
{
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes))
        return (StackBounds){ 0 };
    void *low;
    size_t size;
    pthread_attr_getstack(&attributes, &low, &size);
    pthread_attr_destroy(&attributes);
    return (StackBounds){ (uintptr_t)low, (uintptr_t)low + size };
}

static StackBounds find_stack(void)
{
    if (syscall(SYS_gettid) != getpid())
        return started_thread_stack();
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    StackBounds first = first_thread_stack();
    if (stack_holds(first, here))
        return first;
    /* A child's first thread is on the stack of whichever thread forked it. */
    StackBounds started = started_thread_stack();
    return stack_holds(started, here) ? started : first;
}

StackBounds thread_stack(void)
{
    static _Thread_local StackBounds known;
    if (!known.high)
        known = find_stack();
    return known;
}
