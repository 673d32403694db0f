/* base64.h: base 64 in both alphabets of RFC 4648. Decoding skips ASCII white space. */
#pragma once
#include "vm/base/chars.h"

/* What to do with a last group of fewer than four digits. Loose is what atob does. */
typedef enum LastChunk { LAST_CHUNK_LOOSE, LAST_CHUNK_STRICT, LAST_CHUNK_STOP } LastChunk;

typedef struct Decoded {
    uint32_t read, written; /* units and bytes, up to the last whole group */
    bool is_valid;
} Decoded;

static inline uint64_t base64_length(uint64_t size, bool padded)
{
    return padded ? (size + 2) / 3 * 4 : (size * 4 + 2) / 3;
}

/* Writes base64_length characters, with no terminator. */
void base64_encode(char *out, const uint8_t *bytes, size_t size, bool url_safe, bool padded);

/* Stops before a group that would not fit in `room` bytes. */
Decoded base64_decode(uint8_t *out, uint32_t room, Chars text, bool url_safe, LastChunk last_chunk);
