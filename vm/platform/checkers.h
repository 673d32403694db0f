/* checkers.h: what Valgrind must be told. Outside it, each request is a few idle instructions. */
#pragma once
#include <stddef.h>

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#define KNOWS_VALGRIND 1
#else
#define KNOWS_VALGRIND 0
#endif

/* x86 flushes no instruction cache, so only a request shows Valgrind that a file's code changed. */
#if defined(__x86_64__) || defined(__i386__)
enum { CHECKERS_FOLLOW_CODE = KNOWS_VALGRIND };
#else
enum { CHECKERS_FOLLOW_CODE = 1 };
#endif

static inline void checkers_forget_code(const void *code, size_t size)
{
#if KNOWS_VALGRIND
    VALGRIND_DISCARD_TRANSLATIONS(code, size);
#endif
}

static inline void checkers_mark_defined(const void *bytes, size_t size)
{
#if KNOWS_VALGRIND
    (void)VALGRIND_MAKE_MEM_DEFINED(bytes, size);
#endif
}
