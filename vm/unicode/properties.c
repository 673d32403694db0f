/* Line N of `property_names` lists the aliases of property N, each after a mark for its family.
 * Its data is a series of varints: the number of ranges, the distances between their edges, the
 * number of strings, and for each string how much it shares with the last, its length and the rest.
 */
#include "vm/unicode/properties.h"

#include <stdio.h>

#include "vm/unicode/property_tables.inc"

enum { OF_STRINGS = '*', BINARY = '?', CATEGORY = '#', SCRIPT = '=', SCRIPT_EXTENSIONS = '+' };

static const struct {
    char prefix[20];
    char mark;
} families[] = {
    { "General_Category=", CATEGORY },
    { "gc=", CATEGORY },
    { "Script=", SCRIPT },
    { "sc=", SCRIPT },
    { "Script_Extensions=", SCRIPT_EXTENSIONS },
    { "scx=", SCRIPT_EXTENSIONS },
    { "", CATEGORY },
    { "", BINARY },
    { "", OF_STRINGS },
};

static uint32_t read_varint(const uint8_t **data)
{
    uint32_t value = 0;
    for (int shift = 0;; shift += 7) {
        uint8_t byte = *(*data)++;
        value |= (uint32_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return value;
    }
}

static void add_members(Arena *arena, CodeSet *set, size_t property)
{
    const uint8_t *data = property_data + property_offsets[property];
    for (uint32_t count = read_varint(&data), end = 0; count; count--) {
        uint32_t first = end + read_varint(&data);
        end = first + read_varint(&data);
        code_set_add_range(arena, set, first, end - 1);
    }
    for (uint32_t count = read_varint(&data); count; count--) {
        uint32_t shared = read_varint(&data), length = read_varint(&data);
        uint32_t *points = ARENA_ARRAY(arena, uint32_t, length);
        for (uint32_t i = 0; i < length; i++)
            points[i] = i < shared ? VEC_LAST(&set->strings).points[i] : read_varint(&data);
        code_set_add_string(arena, set, points, length);
    }
}

/* The number of the property, or -1. */
static int find_property(char mark, const char *name)
{
    char key[64];
    if (strchr(name, ' ') || snprintf(key, sizeof key, " %c%s ", mark, name) >= (int)sizeof key)
        return -1;
    const char *found = strstr(property_names, key);
    if (!found)
        return -1;
    int line = 0;
    for (const char *c = property_names; (c = strchr(c, '\n') + 1) <= found;)
        line++;
    return line;
}

PropertyKind unicode_add_property(Arena *arena, CodeSet *set, const char *expression)
{
    if (!strcmp(expression, "RGI_Emoji")) {
        for (size_t i = 0; set && i < STRING_PROPERTY_COUNT; i++)
            add_members(arena, set, i);
        return PROPERTY_OF_STRINGS;
    }
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        size_t length = strlen(families[i].prefix);
        if (strncmp(expression, families[i].prefix, length))
            continue;
        int property = find_property(families[i].mark, expression + length);
        if (property < 0)
            continue;
        if (set)
            add_members(arena, set, (size_t)property);
        return families[i].mark == OF_STRINGS ? PROPERTY_OF_STRINGS : PROPERTY_OF_CODE_POINTS;
    }
    return PROPERTY_UNKNOWN;
}
