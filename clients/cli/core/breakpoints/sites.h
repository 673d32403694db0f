/* sites.h: protocol breakpoints at exact locations of loaded scripts. A target allows one at each,
 * so breakpoints that share a location share a site, and their conditions are then tested here. */
#pragma once
#include "clients/cli/core/breakpoints/breakpoint.h"

struct Site {
    Location location;
    char *remote_id;
    const Breakpoint *tested; /* the one whose condition the target tests, or NULL */
    int pause_count;          /* the target's, when the site was made */
};

Site *site_at(const Debugger *debugger, Location location);

/* Makes the target agree with the breakpoints that have this location among their `sites`. */
bool site_update(Debugger *debugger, Location location);

void sites_free(Debugger *debugger);
