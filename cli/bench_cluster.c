#include "cli/bench_cluster.h"

#include <stdlib.h>
#include <sys/wait.h>

#include "cli/bench/process.h"
#include "core/wire/client.h"
#include "worker/store.h"

static const double LEASE_SECONDS = 60, POLL_SECONDS = 0.02;

static void *serve(void *service) {
    coordinator_run(service);
    return NULL;
}

static cairn_status start_coordinator(bench_cluster *cluster, const cli *call, cairn_error *error) {
    TRY(bench_database_open(&cluster->scratch, error));
    snprintf(cluster->store, sizeof cluster->store, "%s/store", cluster->scratch.path);
    TRY(wire_context_open(&cluster->endpoint.context, error));
    coordinator_options options = {
        .endpoint = {.context = cluster->endpoint.context, .address = "tcp://127.0.0.1:*"},
        .database = cluster->scratch.database,
        .memory = call->memory,
        .lease_seconds = LEASE_SECONDS};
    TRY(coordinator_open(&options, &cluster->coordinator, error));
    cluster->address = coordinator_address(cluster->coordinator);
    cluster->endpoint.address = cluster->address.text;
    int code = pthread_create(&cluster->thread, NULL, serve, cluster->coordinator);
    cluster->serving = code == 0;
    return code == 0 ? CAIRN_OK
                     : FAIL(error, CAIRN_FAILED, "cannot start a thread: %s", strerror(code));
}

static cairn_status start_worker(bench_cluster *cluster, cairn_error *error) {
    if (!ARRAY_RESERVE(&cluster->workers, cluster->workers.count + 1))
        return OUT_OF_MEMORY(error);
    const char *words[] = {
        "cairn", "worker",       "--quiet",   "--threads=1",         "--cache=1M",
        "--db",  cluster->store, "--connect", cluster->address.text, NULL};
    pid_t child;
    TRY(process_start(words, cluster->scratch.path, -1, &child, error));
    cluster->workers.items[cluster->workers.count++] = child;
    return CAIRN_OK;
}

static cairn_status await_workers(const bench_cluster *cluster, const cli *call,
                                  cairn_error *error) {
    for (size_t joined = 0; joined < cluster->workers.count;) {
        siginfo_t ended = {0};
        if (*call->stop)
            return FAIL(error, CAIRN_INTERRUPTED, "interrupted");
        if (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid)
            return FAIL(error, CAIRN_FAILED, "a worker could not start; try fewer --workers");
        wire_wait(NULL, 0, -1, POLL_SECONDS);
        wire_message reply;
        cairn_status status =
            wire_ask(&cluster->endpoint, WIRE_SIGNAL(STATUS_REQUEST, status_request), LEASE_SECONDS,
                     &reply, error);
        if (status == CAIRN_OK && reply.envelope->body_case == CAIRN__ENVELOPE__BODY_STATUS)
            joined = reply.envelope->status->n_workers;
        wire_message_free(&reply);
        TRY(status);
    }
    return CAIRN_OK;
}

cairn_status bench_cluster_start(bench_cluster *cluster, const cli *call, int workers,
                                 cairn_error *error) {
    TRY(start_coordinator(cluster, call, error));
    for (int i = 0; i < workers; i++)
        TRY(start_worker(cluster, error));
    return await_workers(cluster, call, error);
}

void bench_cluster_stop(bench_cluster *cluster) {
    for (size_t i = 0; i < cluster->workers.count; i++)
        process_end(cluster->workers.items[i]);
    free(cluster->workers.items);
    if (cluster->serving) {
        coordinator_stop(cluster->coordinator);
        pthread_join(cluster->thread, NULL);
    }
    coordinator_close(cluster->coordinator);
    wire_context_close(cluster->endpoint.context);
    if (cluster->store[0])
        host_store_delete(cluster->store);
    bench_database_close(&cluster->scratch);
}
