/* working_folder.h: for libraries that would load code from the working folder. */
#pragma once

/* Calls `run` with the root as its working folder, and waits for it. The caller's folder, and every
 * other thread's, stays as it is. `run` is on a thread of its own. Returns 0 or an errno value. */
int run_in_root_folder(void (*run)(void *data), void *data);
