/* evaluation.h: running the user's expressions, in their original names and with the debugger's own
 * $names. `frame` is NULL to run one globally, as while the program runs. */
#pragma once
#include "clients/cli/core/sources/viewpoint.h"
#include "clients/cli/core/values/objects.h"

/* A Runtime.RemoteObject that the caller frees; NULL after a failure, which a throw is. */
cJSON *evaluate(Debugger *debugger, const Frame *frame, const char *expression,
                EvaluationFlags flags);
bool evaluate_truth(Debugger *debugger, const Frame *frame, const char *expression,
                    EvaluationFlags flags, bool *truth);

/* With the names of another of the frame's original scopes. */
cJSON *evaluate_from(const Viewpoint *view, const Frame *frame, const char *expression,
                     EvaluationFlags flags);

/* The frame's viewpoint, in `space`; NULL where names are the code's own. */
const Viewpoint *frame_viewpoint(Debugger *debugger, const Frame *frame, Viewpoint *space);

/* Code that the target can run at a location by itself, which the caller frees. NULL if the
 * expression needs the debugger's help there, or fails there. */
char *expression_for_target(Debugger *debugger, Location where, const char *expression);

/* Makes a request whose `expression` names a place in the frame, as a watchpoint's does. Adds that
 * and the frame to `params`. */
cJSON *request_about_place(Debugger *debugger, const Frame *frame, const char *place,
                           const char *method, Buffer *params);

/* Fails on a syntax error, for code that the target will run later. */
bool expression_check(Debugger *debugger, const char *expression);

/* Gives the variable that `name` means in the frame a new value, even if it is a constant. */
bool variable_assign(Debugger *debugger, const Frame *frame, const char *name, const cJSON *value);
