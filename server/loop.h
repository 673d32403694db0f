/* loop.h: a libuv loop that a VM's thread runs whenever it waits, idle or paused, and that a
 * watcher thread runs the rest of the time. So sockets are served however busy the VM is, and a
 * paused VM answers with no switch of threads.
 *
 * One thread at a time holds the loop, and only the holder touches its handles. Callbacks only
 * move bytes and queue work. They never run JavaScript, so the loop is never re-entered. */
#pragma once
#include <stdatomic.h>
#include <uv.h>

#include "vm/base/base.h"

typedef struct Loop Loop;

/* NULL, with errno set, when the process is out of memory, descriptors or threads. */
Loop *loop_new(void);

/* Closes the handles that are still open; their memory must outlive this call. */
void loop_free(Loop *loop);

/* In a forked child the loop has no watcher until this is called. */
void loop_follow_fork(Loop *loop);

uv_loop_t *loop_acquire(Loop *loop);
void loop_release(Loop *loop);

/* The holder's small allocations draw on the loop's own reserve. This fills it again, and is false
 * while the system refuses that: then nothing new should be taken on. */
bool loop_has_memory(Loop *loop);

/* Runs the loop until `*ready` or for `timeout_ms`, which is negative for no limit. Whoever sets
 * `*ready` then calls loop_wake. */
void loop_wait(Loop *loop, const atomic_bool *ready, double timeout_ms);

/* Any thread: has the loop take a turn, at once or within half a millisecond. The second makes a
 * system call only once in that time, which batches output. */
void loop_wake(Loop *loop);
void loop_wake_soon(Loop *loop);
