/* properties.h: the Unicode properties that `\p{...}` can name. */
#pragma once
#include "vm/unicode/code_set.h"

typedef enum PropertyKind {
    PROPERTY_UNKNOWN,
    PROPERTY_OF_CODE_POINTS,
    PROPERTY_OF_STRINGS
} PropertyKind;

/* Looks up `name=value` or a lone name, and adds its members to `set` unless that is NULL. */
PropertyKind unicode_add_property(Arena *arena, CodeSet *set, const char *expression);
