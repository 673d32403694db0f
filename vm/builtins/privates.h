/* privates.h: the native helpers that embedded JavaScript calls as $name. */
#pragma once
#include "vm/core/runtime/builtin.h"

#define PRIVATE(name_, function_, effect_, ...) \
    METHOD(name_, function_, 0, effect_, .flags = BUILTIN_HIDDEN, __VA_ARGS__)

extern const Builtin array_privates[], typed_array_privates[];
