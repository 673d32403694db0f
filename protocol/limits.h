/* limits.h: how much of the program's data one message shows. docs/protocol.md states them. */
#pragma once

enum {
    /* In one listing by Runtime.getProperties: of indices, and again of other members. */
    LISTED_MEMBERS_MAX = 100 * 1000,
    LISTING_BYTES_MAX = 32 << 20, /* likewise for each */
    /* UTF-16 units of a name or a value in a listing. */
    LISTED_TEXT_MAX = 1000 * 1000,
    /* The same in a call frame, which each pause sends unasked. */
    FRAME_TEXT_MAX = 2000,
};
