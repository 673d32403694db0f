/* serial_format.h: a value as bytes, the same on every CPU.
 *
 * The signature is followed by one item: a tag, and what that lists. A count is unsigned LEB128,
 * and the rest is little-endian. Strings and objects are numbered, so that each is written once. An
 * object gets its number after what precedes the bar, which cannot lead back to it. */
#pragma once

#define SERIAL_SIGNATURE "vitro\1"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "doubles and units are copied as they are");

typedef enum SerialTag {
    SERIAL_UNDEFINED,
    SERIAL_NULL,
    SERIAL_FALSE,
    SERIAL_TRUE,
    SERIAL_COUNT,    /* count */
    SERIAL_DOUBLE,   /* 8 bytes */
    SERIAL_BIGINT,   /* its decimal digits, as an item */
    SERIAL_LATIN1,   /* count, units */
    SERIAL_UTF16,    /* count, units */
    SERIAL_NUMBERED, /* count: the number of an earlier item */
    SERIAL_OBJECT,   /* | count, and that many keys, each with its value */
    SERIAL_ARRAY,    /* length | as an object */
    SERIAL_MAP,      /* | count, and that many keys, each with its value */
    SERIAL_SET,      /* | count, and that many keys */
    SERIAL_ERROR,    /* ErrorKind, message, stack | count of causes, 0 or 1, and the cause */
    SERIAL_DATE,     /* time | */
    SERIAL_REGEXP,   /* source, flags | */
    SERIAL_WRAPPER,  /* primitive | */
    SERIAL_BUFFER,   /* greatest length or undefined, count, bytes | */
    SERIAL_VIEW,     /* VitroViewType, buffer, offset, length or undefined | */
} SerialTag;
