/* glibc_extras.c: what Debian's builds of the libraries that vitro uses want of glibc beyond musl,
 * so that scripts/test-systems can run them on it. Nothing here checks a size. */
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <syslog.h>
#include <unistd.h>

/* NOLINTBEGIN: the names are glibc's */
#define FORWARD(Result, name, parameters, call) \
    Result name parameters                      \
    {                                           \
        return call;                            \
    }

#define FORWARD_FORMAT(name, call, ...)            \
    int name(__VA_ARGS__, const char *format, ...) \
    {                                              \
        va_list rest;                              \
        va_start(rest, format);                    \
        int result = call;                         \
        va_end(rest);                              \
        return result;                             \
    }

/* clang-format off */
FORWARD(void *, __memcpy_chk, (void *to, const void *from, size_t n, size_t room), memcpy(to, from, n))
FORWARD(void *, __memmove_chk, (void *to, const void *from, size_t n, size_t room), memmove(to, from, n))
FORWARD(void *, __memset_chk, (void *to, int byte, size_t n, size_t room), memset(to, byte, n))
FORWARD(char *, __strcat_chk, (char *to, const char *from, size_t room), strcat(to, from))
FORWARD(char *, __realpath_chk, (const char *path, char *to, size_t room), realpath(path, to))
FORWARD(void, __longjmp_chk, (jmp_buf place, int value), siglongjmp(place, value))
FORWARD(long, __fdelt_chk, (long fd), fd / (8 * sizeof(long)))
FORWARD(long, __sysconf, (int name), sysconf(name))
FORWARD(int, __open_2, (const char *path, int flags), open(path, flags))
FORWARD(int, __open64_2, (const char *path, int flags), open(path, flags))
#ifndef __GLIBC__ /* whose headers the linter reads */
FORWARD(int, fcntl64, (int fd, int command, long argument), fcntl(fd, command, argument))
#endif
FORWARD(int, __register_atfork, (void (*a)(void), void (*b)(void), void (*c)(void), void *library), pthread_atfork(a, b, c))
FORWARD(const char *, gnu_get_libc_version, (void), "2.36")
FORWARD(int, __vfprintf_chk, (FILE *file, int level, const char *format, va_list rest), vfprintf(file, format, rest))
FORWARD(int, __vsnprintf_chk, (char *to, size_t n, int level, size_t room, const char *format, va_list rest), vsnprintf(to, n, format, rest))
FORWARD(int, getcontext, (void *context), -1)
FORWARD(int, setcontext, (const void *context), -1)
FORWARD(void, makecontext, (void *context), abort())
FORWARD_FORMAT(__printf_chk, vprintf(format, rest), int level)
FORWARD_FORMAT(__fprintf_chk, vfprintf(file, format, rest), FILE *file, int level)
FORWARD_FORMAT(__asprintf_chk, vasprintf(to, format, rest), char **to, int level)
FORWARD_FORMAT(__sprintf_chk, vsprintf(to, format, rest), char *to, int level, size_t room)
FORWARD_FORMAT(__snprintf_chk, vsnprintf(to, n, format, rest), char *to, size_t n, int level, size_t room)
FORWARD_FORMAT(__syslog_chk, (vsyslog(priority, format, rest), 0), int priority, int level)
/* clang-format on */
/* NOLINTEND */
