#include "vm/base/buffer.h"

#include <stdio.h>

#include "vm/base/memory.h"

/* Below this, the reserve covers a refusal. */
enum { EXPENDABLE_CAPACITY_MIN = 256 << 10 };

static size_t next_capacity(const Buffer *buffer, size_t extra)
{
    return MAX(buffer->size + extra + 1, buffer->capacity + buffer->capacity / 2 + 64);
}

bool buffer_try_reserve(Buffer *buffer, size_t extra)
{
    if (buffer->capacity - buffer->size > extra)
        return true;
    size_t capacity = next_capacity(buffer, extra);
    buffer->bytes = NEED_OR(realloc(buffer->bytes, capacity), false);
    buffer->capacity = capacity;
    return true;
}

void buffer_grow(Buffer *buffer, size_t extra)
{
    if (!buffer->is_expendable || buffer->capacity <= MAX(extra, EXPENDABLE_CAPACITY_MIN)) {
        buffer->capacity = next_capacity(buffer, extra);
        buffer->bytes = mem_resize(buffer->bytes, buffer->capacity);
    } else if (buffer->has_overflowed || !buffer_try_reserve(buffer, extra)) {
        buffer->has_overflowed = true;
        buffer->size = 0;
    }
}

void buffer_free(Buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (Buffer){ 0 };
}

void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char *end = buffer_reserve(buffer, 0);
    size_t room = buffer->capacity - buffer->size;
    size_t size = (size_t)vsnprintf(end, room, format, arguments);
    if (size >= room)
        vsnprintf(buffer_reserve(buffer, size), size + 1, format, again);
    buffer->size += size;
    va_end(again);
}

void buffer_printf(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}
