#include "vm/unicode/sorted.h"
#include "vm/unicode/unicode.h"

#include "vm/unicode/identifier_tables.inc"

bool unicode_is_id_start(uint32_t c)
{
    return BOUNDARIES_CONTAIN(id_start, c);
}

bool unicode_is_id_continue(uint32_t c)
{
    return BOUNDARIES_CONTAIN(id_continue, c);
}
