/* A cluster on loopback for a benchmark: a coordinator on a thread of this process, with a database
 * of its own, and workers that are processes. */
#ifndef CLI_BENCH_CLUSTER_H
#define CLI_BENCH_CLUSTER_H

#include <pthread.h>
#include <sys/types.h>

#include "cli/bench.h"
#include "coordinator/coordinator.h"
#include "core/base/array.h"

/* Starts zeroed. */
typedef struct {
    wire_endpoint endpoint; /* for clients */
    wire_address address;
    bench_database scratch;
    char store[PATH_MAX + 8];
    coordinator *coordinator;
    pthread_t thread;
    bool serving;
    ARRAY(pid_t) workers;
} bench_cluster;

/* Returns once all the workers, of one thread each, have joined. Stop it even if this fails. */
cairn_status bench_cluster_start(bench_cluster *cluster, const cli *call, int workers,
                                 cairn_error *error);
void bench_cluster_stop(bench_cluster *cluster);

#endif
