/* fork.h: tells what the system shares between a parent and its child that a fork has happened. */
#pragma once
#include <stdint.h>

/* Changes in both processes at every fork since the first call. While another thread is forking,
 * this waits for it. */
uint32_t fork_count(void);
