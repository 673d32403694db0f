/* definitions.h: what the instructions that build literals and classes share with the compiler. */
#pragma once
#include "vm/core/objects/object.h"

typedef enum MethodKind { METHOD_PLAIN, METHOD_GETTER, METHOD_SETTER } MethodKind;

enum { METHOD_IS_ENUMERABLE = 4 }; /* added to the kind in DefineMethod */

/* The constant of a tagged template: its object once made, the cooked strings, the raw ones. */
enum { TEMPLATE_OBJECT, TEMPLATE_FIRST_STRING };

/* The `name` of a function that is defined under this key. */
String *function_name_for_key(Vm *vm, Key key, MethodKind kind);
