/* watch.h: --watch. The process that the user started only supervises; each run is a child of it.
 */
#pragma once

typedef struct Watch {
    int notifications; /* an inotify descriptor, which the supervisor reads */
    int names;         /* a pipe to the supervisor */
} Watch;

/* Returns in a new process each time that the program should run, and never in the caller's. Call
 * it before any thread is started. `title` names the program in messages. */
Watch watch_supervise(const char *title);

/* Has the program run again when anything happens at an absolute path, which need not exist. */
void watch_path(const Watch *watch, const char *path);
