/* cairn bench jobs */
#include <stdio.h>
#include <sys/resource.h>

#include "cli/bench_cluster.h"
#include "core/base/machine.h"
#include "core/base/units.h"
#include "core/wire/client.h"
#include "core/wire/empty.h"

enum {
    MAX_WORKERS = 500
};

typedef struct {
    int workers[BENCH_MAX_COUNTS], worker_counts;
    int repeats;
    uint64_t jobs, block_bytes;
} wish;

static cairn_status read_wish(const cli *call, wish *asked, cairn_error *error) {
    *asked = (wish){.workers = {1, 200}, .worker_counts = 2, .repeats = 3, .jobs = 50000};
    TRY(params_int_list(&call->options, "workers", 1, MAX_WORKERS, asked->workers, BENCH_MAX_COUNTS,
                        &asked->worker_counts, error));
    TRY(params_int(&call->options, "repeats", 1, BENCH_MAX_REPEATS, &asked->repeats, error));
    TRY(params_u64(&call->options, "jobs", 1, UINT32_MAX, &asked->jobs, error));
    TRY(params_size(&call->options, "block", &asked->block_bytes, error));
    if (asked->block_bytes > EMPTY_MAX_BLOCK)
        return FAIL(error, CAIRN_BAD_INPUT, "--block can be at most %s",
                    units_size(EMPTY_MAX_BLOCK).text);
    return CAIRN_OK;
}

static cairn_status run_once(const cli *call, const wish *asked, const bench_cluster *cluster,
                             bench_result *result, cairn_error *error) {
    Cairn__EmptyTask task = CAIRN__EMPTY_TASK__INIT;
    task.jobs = asked->jobs;
    task.block_bytes = (uint32_t)asked->block_bytes;
    uint8_t spec[32];
    wire_request request = {.coordinator = cluster->endpoint,
                            .plan = EMPTY_PLAN,
                            .spec = {spec, cairn__empty_task__pack(&task, spec)},
                            .stop = call->stop};
    task_outcome outcome = {0};
    double started = machine_seconds();
    cairn_status status = wire_run_task(&request, &outcome, error);
    result->seconds[result->runs++] = machine_seconds() - started;
    result->work = (double)outcome.jobs;
    buffer_free(&outcome.answer);
    return status;
}

static cairn_status report(const cli *call, int workers, bench_result *result, cairn_error *error) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    uint64_t peak = (uint64_t)usage.ru_maxrss * KIB;
    char name[64];
    snprintf(name, sizeof name, "%d worker%s (peak %s)", workers, workers == 1 ? "" : "s",
             units_size(peak).text);
    result->name = call->json ? "empty jobs" : name;
    result->extra = json_pack("{si sI}", "workers", workers, "peak_memory_bytes", (json_int_t)peak);
    cairn_status status = bench_print(call, result, error);
    result->name = NULL;
    return status;
}

static cairn_status measure(const cli *call, const wish *asked, int workers, cairn_error *error) {
    bench_result result = {.bench = "jobs", .threads = 1, .unit = "jobs"};
    bench_cluster cluster = {0};
    cairn_status status = bench_cluster_start(&cluster, call, workers, error);
    while (status == CAIRN_OK && result.runs < asked->repeats)
        status = run_once(call, asked, &cluster, &result, error);
    bench_cluster_stop(&cluster);
    return status == CAIRN_OK ? report(call, workers, &result, error) : status;
}

static cairn_status run(const cli *call, cairn_error *error) {
    wish asked;
    TRY(read_wish(call, &asked, error));
    for (int i = 0; i < asked.worker_counts; i++)
        TRY(measure(call, &asked, asked.workers[i], error));
    return CAIRN_OK;
}

static const cli_option options[] = {
    {"workers", "LIST", "the numbers of workers to try, up to 500 (default 1,200)"},
    {"jobs", "N", "jobs in each run (default 50000)"},
    {"block", "SIZE", "have each job return a block of this size"},
    {"repeats", "N", "runs of each measurement; the median is shown (default 3)"},
    {0},
};

const cli_command bench_jobs_command = {
    .verb = "bench",
    .subject = "jobs",
    .summary = "time a coordinator on jobs that compute nothing",
    .details =
        "Starts a coordinator and worker processes of one thread each, on loopback, and times\n"
        "empty jobs through them. The peak is the coordinator's resident memory so far.\n\n"
        "  cairn bench jobs --workers 200\n"
        "  cairn bench jobs --workers 8 --block 1M --jobs 10000",
    .options = {options},
    .stops_itself = true,
    .run = run,
};
