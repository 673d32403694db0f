#include "tests/test262/workers.h"

#include <err.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct Worker {
    pid_t pid;
    uint32_t current; /* the test that it is running, or last ran */
} Worker;

/* In memory that all the processes share. */
typedef struct Board {
    atomic_uint *next;
    Worker *workers;
    Outcome *outcomes;
} Board;

static void *map_shared(size_t size)
{
    void *memory = mmap(NULL, size + 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        err(2, "mmap");
    return memory;
}

static _Noreturn void work(const Plan *plan, const Board *board, Worker *self)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (uint32_t index; (index = (*board->next)++) < plan->paths.count;) {
        self->current = index;
        alarm(plan->timeout_seconds);
        test_run(plan->paths.items[index], &plan->options, &board->outcomes[index]);
        if (board->outcomes[index].left_threads)
            _exit(0);
    }
    exit(0);
}

static void start_worker(const Plan *plan, const Board *board, Worker *worker)
{
    pid_t pid = fork();
    if (pid < 0)
        err(2, "fork");
    if (pid == 0)
        work(plan, board, worker);
    worker->pid = pid;
}

static void record_death(Outcome *outcome, int status)
{
    outcome->verdict = VERDICT_FAILED;
    if (!WIFSIGNALED(status))
        snprintf(outcome->message, sizeof outcome->message, "CRASH: status %d",
                 WEXITSTATUS(status));
    else if (WTERMSIG(status) == SIGALRM)
        snprintf(outcome->message, sizeof outcome->message, "TIMEOUT");
    else
        snprintf(outcome->message, sizeof outcome->message, "CRASH: %s",
                 strsignal(WTERMSIG(status)));
}

Outcome *workers_run(const Plan *plan)
{
    Board board = { map_shared(sizeof(atomic_uint)),
                    map_shared(plan->worker_count * sizeof(Worker)),
                    map_shared(plan->paths.count * sizeof(Outcome)) };
    for (uint32_t i = 0; !plan->worker_count && i < plan->paths.count; i++)
        test_run(plan->paths.items[i], &plan->options, &board.outcomes[i]);
    for (unsigned i = 0; i < plan->worker_count; i++)
        start_worker(plan, &board, &board.workers[i]);

    int status;
    for (pid_t pid; (pid = wait(&status)) > 0;) {
        Worker *worker = board.workers;
        while (worker->pid != pid)
            worker++;
        if (status != 0)
            record_death(&board.outcomes[worker->current], status);
        if (*board.next < plan->paths.count)
            start_worker(plan, &board, worker);
    }
    return board.outcomes;
}
