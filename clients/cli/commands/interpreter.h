/* interpreter.h: runs statements. Each one that is not nested in another ends in exactly one
 * `result` record or one failure, after every stop and piece of output that it caused. */
#pragma once
#include "clients/cli/commands/statements.h"

bool interpreter_run_statement(Session *session, Statement *statement);
bool interpreter_run_block(Session *session, const Block *block);

/* Run statements until the end or the first failure, which is left for the caller to report. */
bool interpreter_run_reader(Reader *reader);
bool interpreter_run_file(Session *session, const char *path);

/* Without a person at the prompt, a timeout or a lost connection also ends the session. */
void interpreter_report_failure(Session *session);

/* Runs statements until the end, reporting each failure and going on. */
void interpreter_converse(Reader *reader);

/* Between commands: reports what the program has done, and acts on Ctrl-C. */
void interpreter_idle(Session *session);

/* Fails if Ctrl-C was pressed, for loops that may never wait. */
bool interpreter_check_interrupt(Session *session);

/* Frees what the commands have made. */
void interpreter_close(Session *session);
