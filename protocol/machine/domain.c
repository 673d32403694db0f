#include "protocol/machine/machine.h"
#include "protocol/remote_object.h"

#define SUBJECT_PARAMS \
    CDP_PARAMS(CDP_OPTIONAL("callFrameId", CDP_STRING), CDP_OPTIONAL("objectId", CDP_STRING))

/* clang-format off */
static const CdpMethod methods[] = {
    { "disassemble", machine_disassemble_code, CDP_WHEN_PAUSED, SUBJECT_PARAMS },
    { "findCode", machine_find_code_at, CDP_ALWAYS, CDP_PARAMS(CDP_REQUIRED("address", CDP_STRING)) },
    { "getFeedbackVector", machine_get_feedback_vector, CDP_WHEN_PAUSED, SUBJECT_PARAMS },
    { "getFrames", machine_get_frames, CDP_ALWAYS, NULL },
    { "getRegisters", machine_get_registers, CDP_WHEN_PAUSED, NULL },
    { "getSlowSites", machine_get_slow_sites, CDP_ALWAYS, NULL },
    { "removeWatchpoint", debugger_remove_watchpoint, CDP_ALWAYS,
      CDP_PARAMS(CDP_REQUIRED("watchpointId", CDP_STRING)) },
    { "returnFromFrame", debugger_return_from_frame, CDP_WHEN_PAUSED,
      CDP_PARAMS(CDP_REQUIRED("callFrameId", CDP_STRING),
                 CDP_REQUIRED("value", CDP_OBJECT, .members = remote_argument_params)) },
    { "setWatchpoint", debugger_set_watchpoint, CDP_ALWAYS,
      CDP_PARAMS(CDP_OPTIONAL("expression", CDP_STRING), CDP_OPTIONAL("callFrameId", CDP_STRING),
                 CDP_OPTIONAL("scopeNumber", CDP_INTEGER), CDP_OPTIONAL("objectId", CDP_STRING),
                 CDP_OPTIONAL("property", CDP_ANY),
                 CDP_OPTIONAL("access", CDP_STRING, .choices = "write|read|any"),
                 CDP_OPTIONAL("condition", CDP_STRING)) },
    { "updateWatchpoint", debugger_update_watchpoint, CDP_ALWAYS,
      CDP_PARAMS(CDP_REQUIRED("watchpointId", CDP_STRING), CDP_REQUIRED("enabled", CDP_BOOLEAN),
                 CDP_OPTIONAL("condition", CDP_STRING)) },
    { 0 },
};
/* clang-format on */

const CdpDomain cdp_machine_domain = {
    .name = "Machine",
    .methods = methods,
    .events = (const char *const[]){ [MACHINE_WATCHPOINT_ENDED] = "watchpointEnded", NULL },
};
