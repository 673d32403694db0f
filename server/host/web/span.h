/* span.h: pieces of UTF-8 text. */
#pragma once
#include "vm/base/buffer.h"

/* Borrowed bytes. A NULL `start` is absence, which is not the same as being empty. */
typedef struct Span {
    const char *start, *end;
} Span;

static inline bool is_decimal_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline size_t span_size(Span span)
{
    return (size_t)(span.end - span.start);
}

static inline bool span_is_empty(Span span)
{
    return span.start == span.end;
}

static inline bool span_is(Span span, const char *text)
{
    return span_size(span) == strlen(text) && memcmp(span.start, text, strlen(text)) == 0;
}

/* The end if the byte is not there. */
static inline const char *span_find(Span span, char byte)
{
    const char *found = span_is_empty(span) ? NULL : memchr(span.start, byte, span_size(span));
    return found ? found : span.end;
}

/* Takes what follows the first `delimiter` off the end; absent if there is none. */
static inline Span span_cut_at(Span *text, char delimiter)
{
    const char *at = span_find(*text, delimiter), *end = text->end;
    text->end = at;
    return at == end ? (Span){ 0 } : (Span){ at + 1, end };
}

/* What a buffer holds from `offset` on, until it next grows. */
static inline Span span_of_buffer(Buffer *buffer, size_t offset)
{
    const char *text = buffer_text(buffer);
    return (Span){ text + offset, text + buffer->size };
}

static inline void buffer_append_span(Buffer *out, Span span)
{
    buffer_append(out, span.start, span_size(span));
}

static inline void buffer_append_decimal(Buffer *out, uint32_t number)
{
    char digits[10], *first = digits + sizeof digits;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    buffer_append_span(out, (Span){ first, digits + sizeof digits });
}
