/* preview.h: Runtime.ObjectPreview, the first few members of an object. Its size and its cost do
 * not grow with the object's. */
#pragma once
#include "protocol/remote_object.h"

/* The member `preview`. */
void preview_write(Vm *vm, Buffer *out, Value value, String *description, RemoteOptions options);
