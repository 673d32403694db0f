/* Warms one VM, then forks a child for each job, which starts with the compiled code, the time
 * limit and the inspector. With an address, the parent and then each child wait for a debugger, the
 * children on ports of their own. usage: zygote [ADDRESS] */
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vitro-server.h>

enum { TIME_LIMIT_MS = 2000, POLL_MS = 10 };

static const char library[] = "function sumTo(n) {\n"
                              "  let sum = 0;\n"
                              "  for (let i = 1; i <= n; i++) sum += i;\n"
                              "  return sum;\n"
                              "}\n"
                              "for (let i = 0; i < 2000; i++) sumTo(100);\n";

static const char *const jobs[] = { "sumTo(1000)", "sumTo = () => 0; sumTo(1000)",
                                    "sumTo(Infinity)" };

static void run(VitroVm *vm, const char *who, const char *job)
{
    const char *result = vitro_to_text(vm, vitro_eval(vm, job, "job.js"), NULL);
    printf("%s: %s\n", who, result ? result : vitro_to_text(vm, vitro_catch(vm), NULL));
    fflush(stdout);
}

int main(int argc, char **argv)
{
    VitroVm *vm = vitro_new(NULL);
    vitro_eval(vm, library, "library.js");
    vitro_set_time_limit(vm, TIME_LIMIT_MS);
    VitroInspectOptions debug = { .start = VITRO_START_WAIT, .listen.address = argv[argc - 1] };
    VitroInspector *inspector = argc > 1 ? vitro_inspect(vm, &debug, NULL) : NULL;
    pid_t child = 1;
    for (size_t i = 0; child > 0 && i < sizeof jobs / sizeof *jobs; i++) {
        child = fork();
        if (child == 0) {
            if (inspector)
                vitro_inspector_wait(inspector, VITRO_START_WAIT);
            run(vm, "child", jobs[i]);
        }
        while (child > 0 && waitpid(child, NULL, inspector ? WNOHANG : 0) == 0)
            vitro_inspector_poll(inspector, POLL_MS);
    }
    if (child > 0)
        run(vm, "parent", jobs[0]);
    vitro_inspector_close(inspector);
    vitro_free(vm);
    return child < 0;
}
