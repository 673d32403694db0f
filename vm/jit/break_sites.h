/* break_sites.h: the places in baseline code that a debugger patches, and what is live at each.
 * This one table serves the emitter of the sites, the break stubs and the registers' report. */
#pragma once
#include "vm/jit/stubs.h"

typedef enum RegisterRole {
    ROLE_FUNCTION,
    ROLE_FEEDBACK_VECTOR,
    ROLE_FEEDBACK_SLOT,
    ROLE_ARGUMENT_COUNT,
    ROLE_RETURN_VALUE,
} RegisterRole;

typedef struct SiteConvention {
    Stub break_stub;
    Stub target;   /* what the unpatched site calls; STUB_COUNT if it is no call */
    uint8_t roles; /* a bit for each RegisterRole */
} SiteConvention;

const SiteConvention *site_convention(BreakKind kind);

/* Emits the CALL_LENGTH bytes, or more, that arming replaces with a call to the break stub. */
void site_emit(Masm *m, BreakKind kind);

void site_patch(Vm *vm, const Code *code, uint32_t location, bool armed);
