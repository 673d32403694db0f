/* Three VMs on three threads, as three targets behind one port. Each counts until a client sets
 * its `working` to false. usage: threads [ADDRESS] */
#include <pthread.h>
#include <stdio.h>
#include <vitro-server.h>

enum { WORKER_COUNT = 3 };

static const char script[] = "var working = true, count = 0;\n"
                             "function work() {\n"
                             "  count++;\n"
                             "  return working;\n"
                             "}\n";

typedef struct Worker {
    pthread_t thread;
    VitroServer *server;
    char name[32];
} Worker;

static void *run_worker(void *data)
{
    Worker *worker = data;
    VitroVm *vm = vitro_new(NULL);
    vitro_eval(vm, script, "worker.js");
    VitroValue work = vitro_get(vm, vitro_global(vm), "work");
    VitroInspectError error;
    VitroInspector *inspector = vitro_inspect(
        vm, &(VitroInspectOptions){ .name = worker->name, .server = worker->server }, &error);
    while (inspector && vitro_call(vm, work, VITRO_UNDEFINED, 0, NULL) == VITRO_TRUE)
        vitro_inspector_poll(inspector, 5);
    printf("%s: %s\n", worker->name, inspector ? "done" : error.message);
    vitro_inspector_close(inspector);
    vitro_free(vm);
    return NULL;
}

int main(int argc, char **argv)
{
    VitroInspectError error;
    VitroServer *server =
        vitro_server_start(&(VitroServerOptions){ .address = argc > 1 ? argv[1] : NULL }, &error);
    if (!server) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    Worker workers[WORKER_COUNT];
    for (int i = 0; i < WORKER_COUNT; i++) {
        workers[i].server = server;
        snprintf(workers[i].name, sizeof workers[i].name, "worker %d", i + 1);
        pthread_create(&workers[i].thread, NULL, run_worker, &workers[i]);
    }
    for (int i = 0; i < WORKER_COUNT; i++)
        pthread_join(workers[i].thread, NULL);
    vitro_server_stop(server);
}
