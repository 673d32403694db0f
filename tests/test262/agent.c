/* agent.c: $262.agent. Each agent is a thread with a VM of its own. */
#include <stdio.h>
#include <unistd.h>

#include "tests/test262/realm.h"
#include "vm/platform/clock.h"

typedef struct Agent {
    Cluster *cluster;
    char *source;
} Agent;

Cluster *cluster_new(const VitroOptions *options)
{
    Cluster *cluster = MEM_NEW(Cluster);
    cluster->options = *options;
    pthread_mutex_init(&cluster->lock, NULL);
    pthread_cond_init(&cluster->changed, NULL);
    return cluster;
}

void cluster_free(Cluster *cluster)
{
    if (cluster->agent_count)
        return;
    VEC_FOR_EACH (report, &cluster->reports)
        free(*report);
    VEC_FREE(&cluster->reports);
    buffer_free(&cluster->printed);
    free(cluster);
}

static void count_one(Cluster *cluster, uint32_t *counter)
{
    pthread_mutex_lock(&cluster->lock);
    ++*counter;
    pthread_cond_broadcast(&cluster->changed);
    pthread_mutex_unlock(&cluster->lock);
}

static void wait_for_count(Cluster *cluster, const uint32_t *counter, uint32_t wanted)
{
    pthread_mutex_lock(&cluster->lock);
    while (*counter < wanted)
        pthread_cond_wait(&cluster->changed, &cluster->lock);
    pthread_mutex_unlock(&cluster->lock);
}

static void *run_agent(void *data)
{
    Agent *agent = data;
    VitroVm *vm = vitro_new(&agent->cluster->options);
    install_test_globals(vm, agent->cluster);
    count_one(agent->cluster, &agent->cluster->running_count);
    vitro_eval(vm, agent->source, "agent");
    if (!run_all_jobs(vm))
        fprintf(stderr, "In an agent: %s\n", vitro_report(vm, vitro_catch(vm)));
    vitro_free(vm);
    free(agent->source);
    free(agent);
    return NULL;
}

static VitroValue start(VitroVm *vm, const VitroCall *call)
{
    Cluster *cluster = call->data;
    const char *source = vitro_to_text(vm, vitro_arg(call, 0), NULL);
    if (!source)
        return VITRO_EXCEPTION;
    Agent *agent = MEM_NEW(Agent);
    *agent = (Agent){ cluster, mem_copy_text(source) };
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_agent, agent) != 0)
        return vitro_throw_error(vm, VITRO_ERROR, "Cannot start a thread");
    pthread_detach(thread);
    wait_for_count(cluster, &cluster->running_count, ++cluster->agent_count);
    return VITRO_UNDEFINED;
}

static VitroValue broadcast(VitroVm *vm, const VitroCall *call)
{
    Cluster *cluster = call->data;
    cluster->broadcast_is_bigint = vitro_type(vitro_arg(call, 1)) == VITRO_IS_BIGINT;
    cluster->broadcast_number = vitro_to_int64(vm, vitro_arg(call, 1));
    cluster->broadcast_buffer = vitro_share(vm, vitro_arg(call, 0));
    if (!cluster->broadcast_buffer)
        return VITRO_EXCEPTION;
    count_one(cluster, &cluster->broadcast_count);
    wait_for_count(cluster, &cluster->received_count,
                   cluster->agent_count * cluster->broadcast_count);
    vitro_unshare(cluster->broadcast_buffer);
    return VITRO_UNDEFINED;
}

static VitroValue receive_broadcast(VitroVm *vm, const VitroCall *call)
{
    Cluster *cluster = call->data;
    int64_t seen = vitro_to_int64(vm, vitro_get(vm, call->receiver, "received")) + 1;
    vitro_set(vm, call->receiver, "received", vitro_number(vm, (double)seen));
    wait_for_count(cluster, &cluster->broadcast_count, (uint32_t)seen);
    int64_t number = cluster->broadcast_number;
    VitroValue message[] = {
        vitro_shared_buffer(vm, cluster->broadcast_buffer),
        cluster->broadcast_is_bigint ? vitro_bigint(vm, number) : vitro_number(vm, (double)number),
    };
    count_one(cluster, &cluster->received_count);
    return vitro_call(vm, vitro_arg(call, 0), VITRO_UNDEFINED, COUNT_OF(message), message);
}

static VitroValue report(VitroVm *vm, const VitroCall *call)
{
    Cluster *cluster = call->data;
    const char *text = vitro_to_text(vm, vitro_arg(call, 0), NULL);
    pthread_mutex_lock(&cluster->lock);
    if (text)
        VEC_PUSH(&cluster->reports, mem_copy_text(text));
    pthread_mutex_unlock(&cluster->lock);
    return VITRO_UNDEFINED;
}

static VitroValue get_report(VitroVm *vm, const VitroCall *call)
{
    Cluster *cluster = call->data;
    VitroValue text = VITRO_NULL;
    pthread_mutex_lock(&cluster->lock);
    if (cluster->reports.count) {
        text = vitro_string(vm, cluster->reports.items[0]);
        free(cluster->reports.items[0]);
        VEC_REMOVE(&cluster->reports, 0);
    }
    pthread_mutex_unlock(&cluster->lock);
    return text;
}

static VitroValue sleep_for(VitroVm *vm, const VitroCall *call)
{
    usleep((useconds_t)vitro_to_int64(vm, vitro_arg(call, 0)) * 1000);
    return VITRO_UNDEFINED;
}

static VitroValue monotonic_now(VitroVm *vm, const VitroCall *call)
{
    return vitro_number(vm, monotonic_ms());
}

/* The thread ends by itself when its script and jobs have. */
static VitroValue leaving(VitroVm *vm, const VitroCall *call)
{
    return VITRO_UNDEFINED;
}

static const VitroMethod methods[] = {
    { "start", start, 1, 0, 0 },
    { "broadcast", broadcast, 2, 0, 0 },
    { "receiveBroadcast", receive_broadcast, 1, 0, 0 },
    { "report", report, 1, 0, 0 },
    { "getReport", get_report, 0, 0, 0 },
    { "sleep", sleep_for, 1, 0, 0 },
    { "monotonicNow", monotonic_now, 0, 0, 0 },
    { "leaving", leaving, 0, 0, 0 },
    { 0 },
};

VitroValue agent_object(VitroVm *vm, Cluster *cluster)
{
    VitroValue agent = vitro_object(vm);
    vitro_define_methods(vm, agent, methods, cluster);
    return agent;
}
