#include "vm/base/thread.h"

#include <signal.h>

enum { STACK_SIZE = 512 * 1024 };

int thread_start(pthread_t *thread, void *(*run)(void *data), void *data)
{
    sigset_t signals;
    sigfillset(&signals);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    int error = pthread_attr_setsigmask_np(&attributes, &signals);
    if (!error)
        error = pthread_create(thread, &attributes, run, data);
    pthread_attr_destroy(&attributes);
    return error;
}
