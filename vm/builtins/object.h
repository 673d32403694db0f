/* object.h: what Object, its prototype and Reflect share. */
#pragma once
#include "vm/core/runtime/builtin.h"

extern const Builtin object_methods[];

/* Accepts an object, or null as NULL. */
bool to_prototype(Vm *vm, Value value, Object **prototype);

/* `holder` is "Object" or "Reflect", for the error. */
Object *first_argument_object(Vm *vm, const Args *args, const char *holder);
int define_from_arguments(Vm *vm, const Args *args, const char *holder, bool should_throw);
