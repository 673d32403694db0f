/* scripts.h: the scripts that a debugger knows. The list is weak, but while there is a client it
 * keeps alive those that a host has named and the latest of the others. */
#pragma once
#include "vm/debug/debugger.h"

/* Tells the delegate. Does nothing if the script is known. */
void debug_add_script(Debugger *debugger, Script *script);

/* NULL if there is none, or none any more. */
Script *debug_find_script(const Debugger *debugger, uint32_t id);

/* The known script with the least id above `id`, or NULL: a walk that collections cannot upset. */
Script *debug_script_after(const Debugger *debugger, uint32_t id);

#define FOR_EACH_SCRIPT(script, debugger)                          \
    for (Script *script = debug_script_after(debugger, 0); script; \
         script = debug_script_after(debugger, script->id))

/* Keeps a cell alive until the last client leaves. */
void debug_keep(Debugger *debugger, const void *cell);

void debug_find_earlier_scripts(Debugger *debugger);
void debug_keep_scripts(Debugger *debugger);
void debug_forget_dead_scripts(Debugger *debugger);
