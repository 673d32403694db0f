/* display.h: values and exceptions as text for people. Nothing here runs a script or fails. */
#pragma once
#include <vitro.h>

#include "vm/base/buffer.h"
#include "vm/core/objects/value.h"

/* A NULL style is the default one. */
void display_value(Vm *vm, Value value, const VitroStyle *style, Buffer *out);

/* What vitro_report gives. */
void display_exception(Vm *vm, Value exception, Buffer *out);
