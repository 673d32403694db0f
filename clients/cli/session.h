/* session.h: the state of one run of vitro-dbg, and how its operations fail.
 *
 * Everything is synchronous: an operation that needs the target runs the loop until it has its
 * answer. Event handlers only record and print, so waits never nest. */
#pragma once
#include "clients/cli/options.h"
#include "clients/cli/output.h"
#include "clients/cli/source/source_file.h"
#include "clients/cli/wire/connection.h"
#include "clients/cli/wire/program.h"

/* Also the exit statuses. */
typedef enum Status {
    STATUS_OK,
    STATUS_UNMET,
    STATUS_BAD_COMMAND,
    STATUS_CONNECTION,
} Status;

typedef struct Failure {
    Status status;
    char *message;
    char *file; /* with `line`, the innermost command that failed; NULL at the prompt */
    int line;
    bool is_unknown_method;
} Failure;

typedef struct Script {
    char *id; /* first, as the key of the search tree */
    char *url;
    char *map_url; /* until the map is loaded */
    SourceFile file;
    SourceMap map;
    VEC(SourceFile) originals; /* one for each source of the map */
    bool is_internal;          /* the engine's own */
} Script;

/* A position in the code that runs. */
typedef struct Location {
    Script *script;
    Position position;
} Location;

/* A position as the user sees it: in the original file, if the script has a source map. */
typedef struct Place {
    Script *script;
    SourceFile *file;
    Position position;
} Place;

typedef struct Frame {
    const cJSON *json; /* a Debugger.CallFrame */
    int depth;         /* 1 for the outermost, counting the engine's own frames */
} Frame;

typedef enum TargetState { TARGET_GONE, TARGET_RUNNING, TARGET_PAUSED } TargetState;

typedef enum RecordingKind { RECORDING_CPU, RECORDING_COVERAGE, RECORDING_COUNT } RecordingKind;

typedef struct Recording {
    bool is_on;
    cJSON *rescued; /* the result, if the program has ended */
} Recording;

/* What belongs to one run of the program. */
typedef struct Target {
    TargetState state;
    Program *program; /* NULL when attached */
    bool is_ready;    /* events before this are replays of the past */
    bool is_ending;
    bool threw_uncaught;
    int context_id;
    VEC(Script *) scripts;
    void *scripts_by_id;
    cJSON *pause;            /* the parameters of Debugger.paused */
    VEC(cJSON *) old_pauses; /* kept until the new one is examined: a command may be reading them */
    bool pause_is_new;
    bool is_at_start;
    bool pause_was_requested;
    VEC(Frame) frames; /* innermost first, without the engine's own */
    int selected_frame;
    bool holds_objects;
    bool has_log_function;
    Recording recordings[RECORDING_COUNT];
    bool has_exited;
    int exit_code;
} Target;

typedef struct Display {
    int number;
    char *expression;
} Display;

typedef struct Variable {
    char *name;
    char *literal;
} Variable;

typedef struct Breakpoint Breakpoint;
typedef struct Statement Statement;

typedef struct Session {
    const Options *options;
    Output output;
    char *folder; /* the working directory, ending in a slash */
    bool is_interactive;

    uv_loop_t loop;
    uv_timer_t timer;
    uv_signal_t interrupt_signal;
    bool is_interrupted;
    Connection *connection;
    int last_request;
    cJSON *reply;
    Buffer *snapshot; /* while one is awaited */
    bool shows_progress;
    Target target;

    VEC(Breakpoint *) breakpoints;
    int last_breakpoint;
    int last_pattern;
    VEC(Display) displays;
    int last_display;
    VEC(Variable) variables;
    Place next_listed;

    VEC(Statement *) due_actions; /* the command lists of the breakpoints just hit */
    bool is_running_actions;
    int nesting;

    Failure failure;
    Status status;          /* of the first failure */
    bool exit_is_a_failure; /* until `expect exit` accepts it */
    bool is_leaving;
} Session;

/* Sets the failure of the current command and returns false. A connection failure stays until it is
 * reported, so a caller may ignore an optional request's result without hiding one. */
bool fail_with(Session *session, Status status, const char *format, ...) PRINTF_LIKE(3);
#define fail(session, ...) fail_with(session, STATUS_BAD_COMMAND, __VA_ARGS__)

static inline bool session_is_cut_off(const Session *session)
{
    return session->failure.status == STATUS_CONNECTION;
}

void session_clear_failure(Session *session);

/* Prints and clears the failure, and counts it towards the exit status. */
void session_report_failure(Session *session);
void failure_print(Output *output, const Failure *failure, const char *prefix);
