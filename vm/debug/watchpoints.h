/* watchpoints.h: pauses when one own property of one object is read, or is about to change.
 * A watchpoint keeps its object alive. */
#pragma once
#include "vm/debug/evaluate.h"

typedef enum WatchAccess { WATCH_WRITE = 1, WATCH_READ = 2, WATCH_ANY = 3 } WatchAccess;

typedef struct DebugWatchpoint {
    const DebugClient *client;
    uint32_t id;
    Root object, key;
    WatchAccess access;
    Condition condition;
    bool passes_values, has_failed;
} DebugWatchpoint;

/* Why the engine would not report this property, or NULL. */
const char *debug_watch_obstacle(Vm *vm, Value object, Key key);

/* `condition`, if any, runs in the innermost frame. One that is an expression may also use
 * `oldValue` and `newValue`. NULL if memory runs out. */
DebugWatchpoint *debug_set_watchpoint(Debugger *debugger, const DebugClient *client, Object *object,
                                      Key key, WatchAccess access, String *condition);
void debug_remove_watchpoint(Debugger *debugger, uint32_t index);

void debug_on_watched_read(Vm *vm, Object *object, Key key, Value value);
void debug_on_watched_write(Vm *vm, Object *object, Key key, Value old_value, Value new_value);
