/* builtin_fields.h: the private fields of classes in embedded JavaScript, which stand for internal
 * slots. A field that is named after a property of its class, as #href is after `href`, holds that
 * property's value, so it can be shown without running a getter. The others are never shown. */
#pragma once
#include "vm/core/objects/object.h"

static inline bool key_is_builtin_field(Key key)
{
    return key_is_private(key) && (AS(Cell, key)->flags & SYMBOL_OF_BUILTIN);
}

bool object_has_builtin_fields(const Vm *vm, const Object *object);

/* The value of the field that is named after `name`, or the hole. */
Value builtin_field_peek(Vm *vm, Object *object, Key name);

/* The inherited property that a field is named after, or the hole. */
Key builtin_field_public_name(Vm *vm, Object *object, Key field);
