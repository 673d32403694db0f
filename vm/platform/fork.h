/* fork.h: keeps what vitro shares between threads whole across a fork. The child has only the
 * thread that forked, so whoever had started another starts it again, when it is next needed: a
 * child that goes on to exec pays for nothing. */
#pragma once
#include <stdint.h>

#include "vm/platform/thread.h"

/* Whoever holds a lock may take only those of a later rank. */
typedef enum ForkRank { FORK_LOOP, FORK_MAILBOX, FORK_ENGINE, FORK_MEMORY, FORK_RANKS } ForkRank;

/* Any of the pointers may be NULL. */
typedef struct ForkWatcher {
    ForkRank rank;
    Mutex *lock;                  /* is held during a fork */
    void (*hasten)(void *data);   /* first tells a holder that might keep it for long */
    void (*in_child)(void *data); /* in order of rank, with every lock free again */
    void *data;
    struct ForkWatcher *next, **link_to_it;
} ForkWatcher;

/* Not while holding a watched lock. Each does nothing the second time. */
void fork_watch(ForkWatcher *watcher);
void fork_unwatch(ForkWatcher *watcher);

bool fork_is_under_way(void);

/* Changes in both processes at every fork since the first call. While another thread is forking,
 * this waits for it. */
uint32_t fork_count(void);
