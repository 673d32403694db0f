/* state.h: what the host's own files share. */
#pragma once
#include "server/host/host.h"
#include "server/host/loader/loader.h"
#include "server/host/timers.h"
#include "vm/base/buffer.h"
#include "vm/base/vec.h"

/* The callbacks of process.nextTick: arrays of tasks, each NULL while it would be empty. */
typedef struct Ticks {
    VitroRoot *batch, *queued;
    size_t next; /* in the batch */
} Ticks;

struct ScriptHost {
    VitroVm *vm;
    HostOptions options;
    Loader *loader;
    Ticks ticks;
    VitroRoot *exit_announcer; /* from when `process` is made until the program ends */
    /* An object that scripts never see, with the timers' callbacks and the console's labels. One
     * root for all keeps a collection's cost independent of their number. */
    VitroRoot *notes;
    Timers timers;
    VitroRoot *web; /* what the files of web/ share; NULL until one is needed */
    double start_ms, start_epoch_ms;
    VitroStyle stdout_style, stderr_style;
    uint32_t group_depth;
    int exit_status;
    bool exit_was_called, has_exit_code;
};

enum { GLOBAL_ATTRIBUTES = VITRO_WRITABLE | VITRO_CONFIGURABLE };

void install_console(ScriptHost *host);
void install_timers(ScriptHost *host);
void install_encoding(ScriptHost *host);
void install_base64(ScriptHost *host);
void install_web(ScriptHost *host);
void install_process(ScriptHost *host);

/* What `vitro:host` and `process` both offer. The first takes the ScriptHost. */
VitroValue system_module_exports(void *data);
VitroValue append_arguments(ScriptHost *host, VitroValue array);
VitroValue environment_object(VitroVm *vm);
bool write_value(VitroVm *vm, int descriptor, VitroValue text_or_bytes);

static inline bool ticks_are_pending(const Ticks *ticks)
{
    return ticks->batch || ticks->queued;
}

/* Runs ticks until none is left, or one throws. */
bool ticks_run(ScriptHost *host);

/* Calls the listeners of process.on('exit'), the first time only. */
bool process_announce_exit(ScriptHost *host);

/* A task is an array of a callback and its arguments. */
void run_task(VitroVm *vm, VitroValue task);

VitroValue host_throw_dom_exception(ScriptHost *host, const char *name, const char *message);

/* Arguments joined as console.log joins them, with %s and its like replaced. */
void console_format(VitroVm *vm, Buffer *out, const VitroStyle *style, size_t count,
                    const VitroValue *arguments);

/* Draws `rows`, an object, as console.table does. `columns` is an array of names, or undefined. */
void console_table(VitroVm *vm, Buffer *out, const VitroStyle *style, VitroValue rows,
                   VitroValue columns);

/* Appends nothing if the conversion fails. */
void append_as_text(VitroVm *vm, Buffer *out, VitroValue value);
void append_description(VitroVm *vm, Buffer *out, VitroValue value, const VitroStyle *style);
