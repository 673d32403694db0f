/* thread.h: the threads that vitro starts for itself. */
#pragma once
#include <pthread.h>

/* The thread blocks every signal, so that the embedder's handlers never run on it.
 * Returns 0 or an errno value. */
int thread_start(pthread_t *thread, void *(*run)(void *data), void *data);
