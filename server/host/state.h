/* state.h: what the host's own files share. */
#pragma once
#include "server/host/host.h"
#include "vm/base/buffer.h"
#include "vm/base/vec.h"

#define SYSTEM_MODULE_URL "vitro:host"

typedef struct Timer {
    double due, interval; /* the interval is 0 for a timer that fires once */
    uint64_t id, order;
} Timer;

typedef struct Timers {
    /* A binary heap, earliest first. A cleared timer stays in it, but leaves the notes. */
    VEC(Timer) heap;
    uint32_t live_count;
    uint64_t last_id, last_order;
} Timers;

struct ScriptHost {
    VitroVm *vm;
    HostOptions options;
    /* An object that scripts never see, with the timers' callbacks and the console's labels. One
     * root for all keeps a collection's cost independent of their number. */
    VitroRoot *notes;
    Timers timers;
    double start_ms;
    VitroStyle stdout_style, stderr_style;
    uint32_t group_depth;
    int exit_status;
    bool exit_was_called;
};

enum { GLOBAL_ATTRIBUTES = VITRO_WRITABLE | VITRO_CONFIGURABLE };

void install_console(ScriptHost *host);
void install_timers(ScriptHost *host);
void install_encoding(ScriptHost *host);
void install_base64(ScriptHost *host);
void install_loader(ScriptHost *host);

VitroValue system_module_exports(ScriptHost *host);

/* Milliseconds since the host was made. */
double host_now(const ScriptHost *host);

/* When the next timer is due, by host_now; infinity if there is none. */
double timers_next_due(ScriptHost *host);
bool timers_fire_next(ScriptHost *host);

/* Arguments joined as console.log joins them, with %s and its like replaced. */
void console_format(VitroVm *vm, Buffer *out, const VitroStyle *style, size_t count,
                    const VitroValue *arguments);

/* Draws `rows`, an object, as console.table does. `columns` is an array of names, or undefined. */
void console_table(VitroVm *vm, Buffer *out, const VitroStyle *style, VitroValue rows,
                   VitroValue columns);

/* Appends nothing if the conversion fails. */
void append_as_text(VitroVm *vm, Buffer *out, VitroValue value);
void append_description(VitroVm *vm, Buffer *out, VitroValue value, const VitroStyle *style);
