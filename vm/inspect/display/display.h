/* display.h: values and exceptions as text for people. Only a `custom` style runs scripts. */
#pragma once
#include <vitro.h>

#include "vm/base/buffer.h"
#include "vm/core/objects/value.h"

/* A NULL style is the default one. False if a script has thrown or was terminated. */
bool display_value(Vm *vm, Value value, const VitroStyle *style, Buffer *out);

/* What vitro_report gives. */
void display_exception(Vm *vm, Value exception, Buffer *out);
