/* buffer.h: growable bytes on the C heap. A zeroed Buffer is empty. */
#pragma once
#include <stdarg.h>

#include "vm/base/base.h"

typedef struct Buffer {
    char *bytes;
    size_t size;
    size_t capacity;
    /* For output whose size a client or a script picks. If the system refuses to let such a buffer
     * grow large, it forgets its contents, so that writers need no checks, and says so. */
    bool is_expendable, has_overflowed;
} Buffer;

/* As buffer_reserve, but false if the system refuses. */
bool buffer_try_reserve(Buffer *buffer, size_t extra);

void buffer_grow(Buffer *buffer, size_t extra);
void buffer_free(Buffer *buffer);
void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments);

/* Room for `extra` bytes and a terminator at the end; the caller adds what it wrote to `size`. */
static inline char *buffer_reserve(Buffer *buffer, size_t extra)
{
    if (UNLIKELY(buffer->capacity - buffer->size <= extra))
        buffer_grow(buffer, extra);
    return buffer->bytes + buffer->size;
}

static inline void buffer_append(Buffer *buffer, const void *bytes, size_t size)
{
    if (size)
        memcpy(buffer_reserve(buffer, size), bytes, size);
    buffer->size += size;
}

static inline void buffer_append_text(Buffer *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text));
}

static inline void buffer_append_byte(Buffer *buffer, char byte)
{
    *buffer_reserve(buffer, 1) = byte;
    buffer->size++;
}

/* The contents as a C string, valid until the next change. */
static inline char *buffer_text(Buffer *buffer)
{
    *buffer_reserve(buffer, 0) = 0;
    return buffer->bytes;
}
