#include "vm/platform/fork.h"

#include <stdatomic.h>

#include "vm/platform/thread.h"

static pthread_once_t is_watching = PTHREAD_ONCE_INIT;
static Mutex forking = MUTEX_INIT;
static _Atomic(uint32_t) count; /* odd while `forking` is held */

static void before_fork(void)
{
    mutex_lock(&forking);
    count++;
}

static void after_fork(void)
{
    count++;
    mutex_unlock(&forking);
}

static void watch_forks(void)
{
    pthread_atfork(before_fork, after_fork, after_fork);
}

uint32_t fork_count(void)
{
    pthread_once(&is_watching, watch_forks);
    uint32_t seen;
    while ((seen = count) % 2) {
        mutex_lock(&forking);
        mutex_unlock(&forking);
    }
    return seen;
}
