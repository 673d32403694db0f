/* requests.h: waiting on the loop, and protocol requests.
 * `members` is the inside of the `params` object: JSON members without braces, or "". */
#pragma once
#include "clients/cli/session.h"

typedef enum WaitResult { WAIT_MET, WAIT_TIMED_OUT, WAIT_INTERRUPTED } WaitResult;
typedef bool WaitCondition(Session *session);

/* Handles events until `is_met`, for at most `seconds` unless that is 0. Consumes a Ctrl-C. */
WaitResult wait_until(Session *session, WaitCondition *is_met, double seconds);

/* Likewise, but fails on Ctrl-C or after --timeout. `what` completes "waiting for". */
bool wait_for(Session *session, WaitCondition *is_met, const char *what);
bool wait_failed(Session *session, WaitResult result, const char *what);

/* Handles events, blocking once if there are none. Returns whether `fd` can be read. */
bool wait_beside(Session *session, int fd);

/* Handles the events that have already arrived. */
void wait_briefly(Session *session);

/* The result, which the caller frees, or NULL after a failure. */
cJSON *request(Session *session, const char *method, const char *members);
bool request_done(Session *session, const char *method, const char *members);

/* For what a program that has ended still answers, until its connection closes. */
cJSON *request_past_end(Session *session, const char *method);

/* A request whose one parameter is a string. */
cJSON *request_with(Session *session, const char *method, const char *key, const char *text);

/* Sends a request and ignores its reply. */
void request_later(Session *session, const char *method, const char *members);
