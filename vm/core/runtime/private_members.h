/* private_members.h: an object's private members found by how they are spelled, for a debugger.
 * Finding them runs no script. */
#pragma once
#include "vm/core/objects/object.h"

/* A field's key is its private symbol, but see builtin_fields.h. Methods and accessors are not
 * stored in the object: they are found through the classes on its prototype chain, and their keys
 * are plain strings. Returning false stops the walk, which then returns false. */
typedef bool PrivateVisitor(void *data, Key key, const Descriptor *descriptor);
bool private_fields_visit(Vm *vm, Object *object, PrivateVisitor *visit, void *data);
bool private_methods_visit(Vm *vm, Object *object, PrivateVisitor *visit, void *data);

typedef struct PrivateMember {
    Key key;
    Descriptor descriptor;
} PrivateMember;

/* `name` has its #. Throws unless the value has exactly one member of that name. */
bool private_member_find(Vm *vm, Value object, String *name, PrivateMember *out);

bool private_member_exists(Vm *vm, Value object, String *name);

typedef enum PrivateAccess { PRIVATE_GET, PRIVATE_SET, PRIVATE_HAS } PrivateAccess;

/* What code with DIALECT_SEES_PRIVATES calls for a name that no class around it declares: on the
 * object, with the name and any new value. */
Value private_access_function(Vm *vm, PrivateAccess access);
