/* host.h: what scripts get beyond the language: console, timers, text codecs, the web's globals
 * (web/), modules from files and the `vitro:host` module.
 * It stands on the public headers alone. The `vitro` program and vitro-dbg share it. */
#pragma once
#include <vitro.h>

typedef struct ScriptHost ScriptHost;

typedef struct HostOptions {
    /* What scripts see as `args`; ends with NULL. May be NULL. Not copied. */
    char *const *arguments;
    /* The program's file, or "-" for the standard input. May be NULL. Not copied. */
    const char *main_path;
    bool expose_gc, expose_tiers, ignores_source_maps;

    /* Sleeps for at most so many milliseconds. By default, plain sleep. */
    void (*wait)(void *data, double timeout_ms);
    /* Told of each console call, by the protocol's name for its type. May be NULL. */
    void (*on_console)(void *data, const char *type, size_t count, const VitroValue *arguments);
    /* Told of an uncaught error after it is printed. May be NULL. */
    void (*on_uncaught)(void *data, VitroValue exception, bool in_promise);
    /* Told of each path that the loader is about to look at. May be NULL. */
    void (*on_path)(void *data, const char *path);
    void *data;
} HostOptions;

/* "interpreter", "baseline" or "optimized". */
bool host_tier_from_name(const char *name, VitroTier *tier);

/* Installs the globals and the module loader. Free the host before its VM. */
ScriptHost *host_new(VitroVm *vm, const HostOptions *options);
void host_free(ScriptHost *host);

/* The file:// URL of a path, with links resolved; the path itself if it leads to no named file. */
const char *host_file_url(ScriptHost *host, const char *path);

/* Defines a global `require`, for a REPL. */
void host_define_require(ScriptHost *host);

/* Without `is_module`, the file's name, its package and the syntax tell what the code is.
 * Each runs the code and its jobs; a module also runs timers until it has finished.
 * False means that the program is over: see host_exit_status. */
bool host_run_file(ScriptHost *host, const char *path, bool is_module);
bool host_run_text(ScriptHost *host, const char *source, const char *url, bool is_module);

/* Runs jobs and timers until none is left. False as above. */
bool host_run_loop(ScriptHost *host);

/* Runs the jobs and timers that are due, without waiting. Sets `next_ms` to the time until more
 * are, or to a negative number if none is awaited. False as above. */
bool host_run_due(ScriptHost *host, double *next_ms);

/* Takes the pending exception and prints it on stderr, unless it stands for a call of exit(). */
void host_report(ScriptHost *host, bool in_promise);

/* For a REPL: errors that were reported no longer count in the exit status. */
void host_forget_errors(ScriptHost *host);

/* Tells the listeners of process.on('exit') that the program is over, and gives its status. */
int host_finish(ScriptHost *host);

/* 0; 1 after an uncaught error; or what the script gave to exit() or process.exitCode. */
int host_exit_status(const ScriptHost *host);
bool host_exit_was_called(const ScriptHost *host);
