/* evaluation.h: running the user's expressions in the selected frame, or globally while the program
 * runs. The debugger's own $variables are put in as literals, so the program never sees them. */
#pragma once
#include "clients/cli/session.h"

typedef enum EvaluationFlags {
    EVALUATE_PLAINLY = 0,
    EVALUATE_PURELY = 1,   /* refuse side effects */
    EVALUATE_BY_VALUE = 2, /* return a copy, as JSON */
    EVALUATE_TO_KEEP = 4,  /* the object's id outlives this pause */
    EVALUATE_GLOBALLY = 8,
} EvaluationFlags;

/* A Runtime.RemoteObject that the caller frees; NULL after a failure, which a throw is. */
cJSON *evaluate(Session *session, const char *expression, EvaluationFlags flags);
bool evaluate_truth(Session *session, const char *expression, bool *truth);

/* Calls the function in `declaration` with `object` as its receiver. */
cJSON *evaluate_on(Session *session, const cJSON *object, const char *declaration,
                   EvaluationFlags flags);

/* The reply to Runtime.getProperties for an object's own properties. */
cJSON *properties_of(Session *session, const cJSON *object);

/* The member of such a reply's `list` that has this name, or NULL. */
const cJSON *property_named(const cJSON *properties, const char *list, const char *name);

/* Fails on a syntax error, for code that the target will run later. */
bool expression_check(Session *session, const char *expression);

/* Frees the objects that evaluations have held. Call before resuming. */
void evaluation_release(Session *session);

/* The expression with each known $variable replaced. The caller frees it. */
char *variables_expand(Session *session, const char *expression);
bool variable_assign(Session *session, const char *name, const char *expression);
void variables_free(Session *session);
