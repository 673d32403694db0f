#include "vm/platform/working_folder.h"

#include <errno.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include "vm/platform/thread.h"

enum { CLONE_STACK_SIZE = 256 * 1024 };

typedef struct Task {
    void (*run)(void *data);
    void *data;
    int error;
} Task;

/* Only with a working folder of one's own. */
static int move_and_run(void *data)
{
    Task *task = data;
    task->error = chdir("/") ? errno : 0;
    if (!task->error)
        task->run(task->data);
    return 0;
}

/* The clone shares everything but the folder, this thread's identity in the C library included.
 * That is sound because this thread sleeps until the clone has ended, as in posix_spawn. The stack
 * is part of this thread's for the same reason. */
__attribute__((no_sanitize("address"), noinline)) static void run_in_clone(Task *task)
{
    _Alignas(16) char stack[CLONE_STACK_SIZE];
    task->error = ENOSYS; /* stays if an emulator makes the clone a fork */
    pid_t child = clone(move_and_run, stack + sizeof stack,
                        CLONE_VM | CLONE_FILES | CLONE_SIGHAND | CLONE_VFORK, task);
    if (child < 0)
        task->error = errno;
    else
        waitpid(child, NULL, (int)__WCLONE);
}

/* Docker's default profile forbids unshare, whatever is to be unshared. */
static void *run_apart(void *task)
{
    if (unshare(CLONE_FS))
        run_in_clone(task);
    else
        move_and_run(task);
    return NULL;
}

int run_in_root_folder(void (*run)(void *data), void *data)
{
    Task task = { .run = run, .data = data };
    Thread thread;
    int error = thread_start(&thread, run_apart, &task);
    if (error)
        return error;
    thread_join(thread);
    return task.error;
}
