/* breakpoints.h: breakpoints of every kind, and their copies in the target.
 *
 * One in code is a list of anchors, each a protocol breakpoint while it is enabled. Anchors name
 * scripts by URL, so they outlast a run of the program and bind to scripts that load later. */
#pragma once
#include "clients/cli/specs.h"

typedef enum BreakpointKind {
    BREAKPOINT_STOP,
    BREAKPOINT_LOG,
    BREAKPOINT_WATCH,
    BREAKPOINT_CATCH,
    BREAKPOINT_TRAP, /* the debugger's own: it has no number, and the user never stops at it */
} BreakpointKind;

typedef struct Anchor {
    char *url_pattern;
    Script *script; /* without a pattern, for a script that has no URL */
    Position position;
    bool is_entry; /* only holds a script up, so that its source map can be read in time */
    char *remote_id;
} Anchor;

typedef struct Watch {
    char *object_id; /* NULL once its program has gone */
    char *property;
    const char *access;
    char *remote_id;
} Watch;

struct Breakpoint {
    int number;
    BreakpointKind kind;
    char *what; /* as it was typed */
    char *condition;
    char *logged; /* a logpoint's expressions */
    bool is_enabled;
    bool is_temporary;
    bool catches_all;
    int hits;
    int ignore_count;
    Statement *actions;
    Spec spec;
    VEC(Anchor) anchors;
    Locations locations;   /* where the target has put the anchors */
    uint32_t scripts_seen; /* those whose source maps have been searched */
    Watch watch;
};

/* A new disabled breakpoint in the session's list, without a number. */
Breakpoint *breakpoint_create(Session *session, BreakpointKind kind, const char *what);
void breakpoint_delete(Session *session, Breakpoint *breakpoint);
void breakpoint_set_actions(Breakpoint *breakpoint, Statement *actions);

/* Gives it anchors for the location in `what`, or for one place in the code. */
bool breakpoint_locate(Session *session, Breakpoint *breakpoint);
void breakpoint_add_anchor(Breakpoint *breakpoint, Location location);

bool breakpoint_enable(Session *session, Breakpoint *breakpoint, bool is_enabled);
bool breakpoint_is_at(const Breakpoint *breakpoint, Location location);
Breakpoint *breakpoint_numbered(Session *session, int number);

/* The anchor that has this protocol id, or NULL. */
const Anchor *breakpoint_anchor_with_id(const Breakpoint *breakpoint, const char *id);

/* Anchors it in the source maps of scripts that have loaded since the last call. */
bool breakpoint_bind_new_scripts(Session *session, Breakpoint *breakpoint);
bool breakpoints_have_new_scripts(const Session *session);

void breakpoints_on_resolved(Session *session, const cJSON *params);

/* Around a restart: drop what named the old program, then put the rest into the new one. */
void breakpoints_forget_target(Session *session);
bool breakpoints_restore(Session *session);
