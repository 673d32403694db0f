/* exit_signals.h: lets the program do one last job when SIGINT or SIGTERM is to end it. The signal
 * still ends it afterwards, and a second one does so at once. */
#pragma once
#include <vitro.h>

typedef struct ExitSignals ExitSignals;

/* `last_job` runs on the VM's thread: at an interrupt, or in exit_signals_check. Signals that are
 * ignored or blocked stay so. NULL if there is no thread to be had, and then nothing changes. */
ExitSignals *exit_signals_catch(VitroVm *vm, void (*last_job)(void *data), void *data);

/* For a program that is idle. Both accept NULL. */
void exit_signals_check(ExitSignals *signals);
void exit_signals_release(ExitSignals *signals);
