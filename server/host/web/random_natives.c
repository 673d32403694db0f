/* random_natives.c: what crypto.js leaves to C. Every byte comes from the system, and none is kept
 * for later, so a forked process shares none with its parent. */
#include <errno.h>

#include "server/host/web/web.h"
#include "vm/base/base.h"
#include "vm/platform/random.h"

static bool fill(VitroVm *vm, void *bytes, size_t size)
{
    if (system_random(bytes, size))
        return true;
    vitro_throw_error(vm, VITRO_ERROR, "The system gave no random bytes: %s", strerror(errno));
    return false;
}

/* (view): its size in bytes, or undefined unless its elements are integers. */
static VitroValue size_of_integer_array(VitroVm *vm, const VitroCall *call)
{
    size_t size = 0;
    switch (vitro_view_type(vitro_arg(call, 0))) {
    case VITRO_FLOAT16:
    case VITRO_FLOAT32:
    case VITRO_FLOAT64:
    case VITRO_DATA_VIEW:
    case VITRO_NO_VIEW:
        return VITRO_UNDEFINED;
    default:
        vitro_bytes(vm, call->arguments[0], &size);
        return vitro_number(vm, (double)size);
    }
}

static VitroValue fill_random(VitroVm *vm, const VitroCall *call)
{
    size_t size = 0;
    void *bytes = vitro_bytes(vm, vitro_arg(call, 0), &size);
    return vitro_bool(bytes && fill(vm, bytes, size));
}

/* Version 4 of RFC 9562: each x is four random bits, and y is two under the variant's 10. */
static VitroValue random_uuid(VitroVm *vm, const VitroCall *call)
{
    char text[] = "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx";
    uint8_t bytes[sizeof text];
    NEED_OR(fill(vm, bytes, sizeof bytes), VITRO_EXCEPTION);
    for (size_t i = 0; text[i]; i++) {
        if (text[i] == 'x')
            text[i] = "0123456789abcdef"[bytes[i] & 15];
        else if (text[i] == 'y')
            text[i] = "89ab"[bytes[i] & 3];
    }
    return vitro_string(vm, text);
}

const VitroMethod random_natives[] = {
    { "sizeOfIntegerArray", size_of_integer_array, 1, VITRO_PURE, 0 },
    { "fillRandom", fill_random, 1, 0, 0 },
    { "randomUuid", random_uuid, 0, VITRO_PURE, 0 },
    { 0 },
};
