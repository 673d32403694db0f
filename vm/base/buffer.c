#include "vm/base/buffer.h"

#include <stdio.h>

#include "vm/base/memory.h"

void buffer_grow(Buffer *buffer, size_t extra)
{
    buffer->capacity = MAX(buffer->size + extra + 1, buffer->capacity + buffer->capacity / 2 + 64);
    buffer->bytes = mem_resize(buffer->bytes, buffer->capacity);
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
