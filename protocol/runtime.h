/* runtime.h: the Runtime domain's state, which the files that make up the domain share. */
#pragma once
#include "protocol/console.h"
#include "protocol/object_table.h"

/* The group of console messages' objects and of the results that `$_` names. */
#define CONSOLE_GROUP "console"

typedef enum RuntimeEvent {
    RUNTIME_BINDING_CALLED,
    RUNTIME_CONSOLE_API_CALLED,
    RUNTIME_EXCEPTION_THROWN,
    RUNTIME_CONTEXT_CREATED,
    RUNTIME_CONTEXT_DESTROYED,
    RUNTIME_INSPECT_REQUESTED,
    RUNTIME_EVENT_COUNT,
} RuntimeEvent;

typedef struct Runtime {
    ConsoleHistory console;
    struct Evaluation *evaluation; /* the innermost one under way */
    uint64_t next_object_id;
    int last_exception_id;
    bool has_context_ended;
} Runtime;

enum { INSPECTED_COUNT = 5 };

typedef struct RuntimeSession {
    ObjectTable objects;
    Root last_result;
    Root inspected[INSPECTED_COUNT]; /* the console's $0 to $4 */
    struct KeptScript *scripts;      /* those compiled to be run later, newest first */
    VEC(char *) bindings;
    int stack_limit; /* frames in a stack trace */
    uint32_t console_count;
} RuntimeSession;

static inline Runtime *runtime_of(const Inspector *inspector)
{
    return inspector->state[CDP_RUNTIME];
}

static inline RuntimeSession *runtime_session(const CdpSession *session)
{
    return session->state[CDP_RUNTIME];
}

/* Tells clients that the program has ended. */
void runtime_end_context(Inspector *inspector);

/* Fails the request if its parameter `key` or `uniqueContextId` names another context. */
bool runtime_check_context(CdpRequest *request, const char *key);
