/* dispatch.h: what the target says unasked. Handlers record it or pass it on; they never wait. */
#pragma once
#include "clients/cli/core/target/state.h"

/* May take parts of `message`. */
void dispatch_event(Debugger *debugger, cJSON *message);
