/* collections.h: what the files of the collection builtins share. */
#pragma once
#include "vm/core/objects/collection.h"
#include "vm/core/runtime/iteration.h"

/* union, isSubsetOf and the other methods that take a second set. */
extern const Builtin set_algebra_methods[];
