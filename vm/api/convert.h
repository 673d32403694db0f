/* convert.h: between the public API's opaque types and the engine's. They have the same bits. */
#pragma once
#include <vitro.h>

#include "vm/core/vm.h"

static inline Vm *vm_from_api(VitroVm *vm)
{
    return (Vm *)vm;
}

static inline VitroVm *vm_to_api(Vm *vm)
{
    return (VitroVm *)vm;
}

/* A zeroed VitroValue, or VITRO_EXCEPTION once that has been caught, reads as undefined. */
static inline Value value_from_api(VitroValue value)
{
    return LIKELY(value && value != VITRO_EXCEPTION) ? (Value)value : VALUE_UNDEFINED;
}

static inline VitroValue value_to_api(Value value)
{
    return (VitroValue)value;
}
