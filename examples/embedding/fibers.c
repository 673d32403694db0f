/* A job system: each job is a script on a fiber of its own, in one VM. It calls nextFrame() in the
 * middle of its work, and the other jobs run until the next frame. */
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>
#include <vitro.h>

enum { STACK_SIZE = 256 * 1024, JOB_COUNT = 3 };

typedef struct Job {
    const char *source;
    void *stack;
    ucontext_t context;
    bool is_done;
} Job;

static const char library[] = "function walk(name, steps) {\n"
                              "  const path = [];\n"
                              "  while (path.length < steps) path.push(nextFrame());\n"
                              "  return `${name} walked in frames ${path}`;\n"
                              "}\n";

static Job jobs[JOB_COUNT] = { { .source = "walk('ant', 3)" },
                               { .source = "walk('bee', 1)" },
                               { .source = "walk('cat', 2)" } };

static VitroVm *vm;
static ucontext_t scheduler;
static Job *running;
static int frame;

static void swap_to_scheduler(void *job)
{
    swapcontext(&((Job *)job)->context, &scheduler);
}

static void swap_to_job(void *job)
{
    running = job;
    swapcontext(&scheduler, &running->context);
}

static VitroValue next_frame(VitroVm *caller, const VitroCall *call)
{
    vitro_switch_fiber(caller, swap_to_scheduler, running);
    return vitro_number(caller, frame);
}

/* Returning ends the fiber, and resumes the scheduler. */
static void run_job(void)
{
    Job *job = running;
    const char *result = vitro_to_text(vm, vitro_eval(vm, job->source, "job.js"), NULL);
    puts(result ? result : vitro_report(vm, vitro_catch(vm)));
    job->is_done = true;
}

static void prepare(Job *job)
{
    job->stack = malloc(STACK_SIZE);
    getcontext(&job->context);
    job->context.uc_stack = (stack_t){ .ss_sp = job->stack, .ss_size = STACK_SIZE };
    job->context.uc_link = &scheduler;
    makecontext(&job->context, run_job, 0);
    vitro_add_fiber(vm, job->stack, STACK_SIZE);
}

int main(void)
{
    vm = vitro_new(NULL);
    vitro_set(vm, vitro_global(vm), "nextFrame", vitro_function(vm, "nextFrame", next_frame, NULL));
    vitro_eval(vm, library, "library.js");
    for (Job *job = jobs; job < jobs + JOB_COUNT; job++)
        prepare(job);
    for (int left = JOB_COUNT; left; frame++) {
        for (Job *job = jobs; job < jobs + JOB_COUNT; job++) {
            if (job->is_done || !vitro_switch_fiber(vm, swap_to_job, job) || !job->is_done)
                continue;
            vitro_remove_fiber(vm, job->stack);
            free(job->stack);
            left--;
        }
    }
    vitro_free(vm);
}
