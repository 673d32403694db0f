/* symbol_registry.h: the symbols of Symbol.for, which all realms of a VM share. */
#pragma once
#include "vm/core/objects/object.h"

Value symbol_registered(Vm *vm, String *key);
