/* realm.h: what Test262 asks of a host: `print`, `$262` and its agents, and a module loader. */
#pragma once
#include <pthread.h>
#include <vitro.h>

#include "vm/base/buffer.h"
#include "vm/base/vec.h"

/* What the agents of one run share. Agents are threads that end only with their process. */
typedef struct Cluster {
    VitroOptions options;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint32_t agent_count, running_count, received_count;
    uint32_t broadcast_count;
    VitroShared *broadcast_buffer;
    int64_t broadcast_number;
    bool broadcast_is_bigint;
    VEC(char *) reports;
    Buffer printed; /* by the main agent */
} Cluster;

Cluster *cluster_new(const VitroOptions *options);

/* Leaves alone a cluster in which agents were started. */
void cluster_free(Cluster *cluster);

/* Defines `print` and `$262` in the current realm, and returns `$262`. */
VitroValue install_test_globals(VitroVm *vm, void *cluster);
void install_test_loader(VitroVm *vm);
VitroValue agent_object(VitroVm *vm, Cluster *cluster);

/* Runs jobs until none is left or awaited. Rejections that nothing handles are no failure. */
bool run_all_jobs(VitroVm *vm);
