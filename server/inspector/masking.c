#include "server/inspector/masking.h"

enum {
    FINAL = 0x80,
    TEXT = 1,
    BINARY = 2,
    MASKED = 0x80,
    KEY_SIZE = 4,
    SHORT_LENGTH_MAX = 125,
    LENGTH_IN_2 = 126,
    LENGTH_IN_8 = 127,
    HEAD_SIZE_MAX = 10,
    /* Less than a packet, so only a client's own write ends a read this early. */
    SHORT_READ = 512,
};

_Static_assert(LWS_PRE >= HEAD_SIZE_MAX + KEY_SIZE, "a whole head fits before a payload");

/* The frame's head as it would be without a mask. Returns its size. */
static size_t write_head(uint8_t head[HEAD_SIZE_MAX], struct lws *socket, uint64_t length)
{
    int opcode = lws_frame_is_binary(socket) ? BINARY : TEXT;
    size_t extra = length <= SHORT_LENGTH_MAX ? 0 : length <= UINT16_MAX ? 2 : 8;
    head[0] = lws_is_first_fragment(socket) ? opcode : 0;
    head[1] = !extra ? (uint8_t)length : extra == 2 ? LENGTH_IN_2 : LENGTH_IN_8;
    for (size_t i = 0; i < extra; i++)
        head[2 + i] = (uint8_t)(length >> 8 * (extra - 1 - i));
    return 2 + extra;
}

static bool is_head(const uint8_t *bytes, const uint8_t *head, size_t size, uint8_t mask_bit)
{
    return (bytes[0] & ~FINAL) == head[0] && bytes[1] == (head[1] | mask_bit) &&
           !memcmp(bytes + 2, head + 2, size - 2);
}

/* A key can end like a short head by chance. The masked head before it then tells, unless a read
 * ended in the middle of that, as reads do when messages queue up. So a short head counts only
 * close to the frame before it. */
bool masking_is_missing(MaskCheck *check, struct lws *socket, const uint8_t *payload, size_t size)
{
    size_t to_come = lws_remaining_packet_payload(socket);
    uintptr_t start = (uintptr_t)payload, previous = check->previous_end;
    bool begins_frame = size && !check->is_inside_frame;
    *check = (MaskCheck){ start + size, to_come != 0 };
    if (!begins_frame)
        return false;
    uint8_t head[HEAD_SIZE_MAX];
    size_t head_size = write_head(head, socket, (uint64_t)size + to_come);
    bool is_near = !previous || MAX(start, previous) - MIN(start, previous) < SHORT_READ;
    return (head_size > 2 || is_near) && is_head(payload - head_size, head, head_size, 0) &&
           !is_head(payload - KEY_SIZE - head_size, head, head_size, MASKED);
}
