#include "cli/bench/scaling.h"

#include <stdlib.h>

#include "cli/bench/report.h"
#include "cli/bench/workload.h"
#include "cli/keys.h"
#include "cli/output.h"
#include "cli/task.h"
#include "core/base/machine.h"
#include "core/peg/request.h"

/* The default table is the largest with at most this many positions: 22 stones on six pits. */
#define DEFAULT_POSITIONS 600000000U
enum {
    DEFAULT_SEEDS = 4,
    MOST_SEEDS = 6,
    DEFAULT_LOOKUPS = 10 * 1000 * 1000
};

const cli_option cli_scaling_options[] = {
    {"workers", "LIST", "sweep these numbers of worker processes, such as 1,2,4"},
    {"fetch", NULL, "sweep with workers that fetch their inputs, as if on other hosts"},
    {"out", "DIR", "sweep, and save an HTML report, JSON and CSV there"},
    {"csv", NULL, "sweep, and print CSV"},
    {"connect", "ADDR", "compare the cluster there with one thread here; needs --keep"},
    {"keep", NULL, "let that coordinator's database keep the benchmark's tables"},
    CLI_CONNECT_KEY_OPTIONS,
    {0},
};

bool bench_wants_scaling(const cli *call) {
    for (const cli_option *option = cli_scaling_options; option->name; option++)
        if (params_get(&call->options, option->name))
            return true;
    return false;
}

typedef struct {
    bench_suite suite;
    rig_shape shapes[1 + 2 * BENCH_MAX_COUNTS]; /* the first is one thread: the baseline */
    bench_row whole[1 + 2 * BENCH_MAX_COUNTS];  /* each shape's row for the whole of the work */
    int shape_count, repeats;
    bench_report report;
} sweep;

static int ascending(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

/* Adds a shape for each count past 1. With neither list given, both double up to the CPUs. */
static cairn_status add_shapes(const cli *call, bool by_workers, sweep *plan, cairn_error *error) {
    const params *given = &call->options;
    int limit = by_workers ? BENCH_MAX_WORKERS : CLI_MAX_THREADS;
    int counts[BENCH_MAX_COUNTS], count = 0, most = MIN(MAX(call->threads, 2), limit);
    if (!params_get(given, "threads") && !params_get(given, "workers"))
        for (int next = 2; next < 2 * most; next *= 2)
            counts[count++] = MIN(next, most);
    TRY(params_int_list(given, by_workers ? "workers" : "threads", 1, limit, counts,
                        BENCH_MAX_COUNTS, &count, error));
    qsort(counts, (size_t)count, sizeof *counts, ascending);
    for (int i = 0; i < count; i++)
        if (counts[i] > (i > 0 ? counts[i - 1] : 1))
            plan->shapes[plan->shape_count++] = (rig_shape){BENCH_LOCAL, by_workers ? counts[i] : 1,
                                                            counts[i], plan->shapes[0].fetching};
    return CAIRN_OK;
}

static cairn_status add_cluster(const cli *call, sweep *plan, cairn_error *error) {
    const params *given = &call->options;
    if (params_get(given, "workers") || params_get(given, "threads"))
        return FAIL(error, CAIRN_BAD_INPUT,
                    "--connect times the workers that the cluster has; leave out --workers and "
                    "--threads");
    if (!params_get(given, "keep"))
        return FAIL(error, CAIRN_BAD_INPUT,
                    "the benchmark's tables would stay in that coordinator's database; start one "
                    "on an empty folder, and add --keep");
    rig_shape *cluster = &plan->shapes[plan->shape_count++];
    TRY(rig_survey(call, cluster, error));
    return cluster->threads > 0
               ? CAIRN_OK
               : FAIL(error, CAIRN_FAILED, "the coordinator has no workers; start `cairn worker`");
}

static cairn_status read_shapes(const cli *call, sweep *plan, cairn_error *error) {
    bool fetching = params_get(&call->options, "fetch") != NULL;
    plan->shapes[plan->shape_count++] = (rig_shape){BENCH_LOCAL, 1, 1, fetching};
    if (cli_task_is_remote(call))
        return add_cluster(call, plan, error);
    TRY(add_shapes(call, false, plan, error));
    return add_shapes(call, true, plan, error);
}

static cairn_status read_board(const params *given, peg_table_id *id, cairn_error *error) {
    params board = {.prefix = given->prefix};
    peg_request request;
    if (params_get(given, "board"))
        TRY(params_add(&board, "board", params_get(given, "board"), error));
    TRY(peg_request_read(&board, &request, error));
    *id = (peg_table_id){PEG_TABLE_FULL, request.problem};
    return peg_table_id_check(id, error);
}

static cairn_status read_sizes(const cli *call, bench_suite *suite, cairn_error *error) {
    const params *given = &call->options;
    *suite = (bench_suite){.call = call, .seeds = DEFAULT_SEEDS, .lookups = DEFAULT_LOOKUPS};
    TRY(kalah_rules_from_params(given, &suite->rules, error));
    int pits = suite->rules.pits;
    while (suite->stones < KALAH_TABLE_MAX_STONES &&
           kalah_table_positions(pits, suite->stones + 1) <= DEFAULT_POSITIONS)
        suite->stones++;
    TRY(params_int(given, "stones", 1, KALAH_TABLE_MAX_STONES, &suite->stones, error));
    TRY(kalah_table_check_size(pits, suite->stones, error));
    uint64_t needed = kalah_table_disk(pits, suite->stones);
    if (needed > machine_free_disk(machine_temporary_folder()))
        return FAIL(error, CAIRN_BAD_INPUT,
                    "a table of %d stones takes about %s, more than %s has free; ask for fewer, "
                    "set TMPDIR, or try `cairn bench --simulate`",
                    suite->stones, units_size(needed).text, machine_temporary_folder());
    TRY(params_int(given, "seeds", 1, MOST_SEEDS, &suite->seeds, error));
    TRY(params_u64(given, "lookups", 1, 1000ULL * DEFAULT_LOOKUPS, &suite->lookups, error));
    return read_board(given, &suite->peg_table, error);
}

static cairn_status run_once(sweep *plan, const bench_workload *workload, rig_shape shape,
                             double share, bench_trial *trial, cairn_error *error) {
    if (workload->run_here)
        return workload->run_here(&plan->suite, shape.threads, share, trial, error);
    bench_rig rig;
    cairn_status status = rig_open(plan->suite.call, shape, &rig, error);
    if (status == CAIRN_OK)
        status = workload->run_task(&plan->suite, &rig, share, trial, error);
    return rig_close(&rig, status, error);
}

static int by_seconds(const void *a, const void *b) {
    double first = ((const bench_trial *)a)->seconds, second = ((const bench_trial *)b)->seconds;
    return (first > second) - (first < second);
}

/* A cluster's database keeps the answer, so there is only one run to time. */
static cairn_status measure(sweep *plan, const bench_workload *workload, rig_shape shape,
                            double share, bench_row *row, cairn_error *error) {
    int runs = shape.site == BENCH_CLUSTER ? 1 : plan->repeats;
    *row = (bench_row){
        .timing = {workload->name, "", shape.threads, .unit = workload->unit, .runs = runs},
        .site = shape.site,
        .workers = shape.workers,
        .extra_nodes = NAN,
        .path_seconds = NAN};
    bench_trial trials[BENCH_MAX_REPEATS] = {0};
    for (int i = 0; i < runs; i++) {
        TRY(run_once(plan, workload, shape, share, &trials[i], error));
        row->timing.seconds[i] = trials[i].seconds;
    }
    qsort(trials, (size_t)runs, sizeof *trials, by_seconds);
    const bench_trial *median = &trials[(runs - 1) / 2];
    row->timing.work = median->work;
    row->cost = median->cost;
    row->size = median->size;
    row->answer = median->answer;
    return CAIRN_OK;
}

static bool suits(const bench_workload *workload, rig_shape shape) {
    return workload->run_task || (shape.site == BENCH_LOCAL && shape.workers == 1);
}

/* Weak scaling gives the most threads the whole of the work, so their row is that of strong
 * scaling, and every answer has been seen before. `weak_threads` is that most, or 0. */
static cairn_status trace_curve(sweep *plan, const bench_workload *workload, int weak_threads,
                                cairn_error *error) {
    bench_result baseline = {0};
    for (int i = 0; i < plan->shape_count; i++) {
        rig_shape shape = plan->shapes[i];
        if (!suits(workload, shape))
            continue;
        if (!weak_threads)
            TRY(measure(plan, workload, shape, 1, &plan->whole[i], error));
        bench_row row = plan->whole[i];
        if (shape.threads < weak_threads)
            TRY(measure(plan, workload, shape, (double)shape.threads / weak_threads, &row, error));
        baseline = i == 0 ? row.timing : baseline;
        if (workload->searches) {
            row.extra_nodes = row.timing.work / baseline.work - 1;
            row.timing.work = baseline.work;
        }
        row.weak = weak_threads > 0;
        row.timing.baseline = bench_rate(&baseline);
        TRY(bench_report_add(&plan->report, &row, error));
    }
    return CAIRN_OK;
}

static cairn_status sweep_workload(sweep *plan, const bench_workload *workload,
                                   cairn_error *error) {
    int most_threads = 1;
    for (int i = 0; i < plan->shape_count; i++)
        if (plan->shapes[i].site == BENCH_LOCAL && suits(workload, plan->shapes[i]))
            most_threads = MAX(most_threads, plan->shapes[i].threads);
    const params *given = &plan->suite.call->options;
    if (workload->run_here && (params_get(given, "workers") || params_get(given, "connect")))
        cli_note(plan->suite.call, "workers answer no lookups, so only threads are swept for them");
    TRY(trace_curve(plan, workload, 0, error));
    bool grows = workload->has_sizes && most_threads > 1;
    return grows ? trace_curve(plan, workload, most_threads, error) : CAIRN_OK;
}

cairn_status bench_scaling(const cli *call, const char *workload, cairn_error *error) {
    static const bench_workload *const all[] = {&bench_table_workload, &bench_search_workload,
                                                &bench_peg_workload, &bench_lookup_workload};
    bench_sweep asked;
    TRY(bench_read_sweep(call, &asked, error));
    sweep plan = {.repeats = asked.repeats};
    TRY(read_sizes(call, &plan.suite, error));
    TRY(read_shapes(call, &plan, error));
    cairn_status status = bench_report_open(call, &plan.report, error);
    for (size_t i = 0; status == CAIRN_OK && i < COUNT_OF(all); i++)
        if (!workload || strcmp(workload, all[i]->name) == 0)
            status = sweep_workload(&plan, all[i], error);
    lookup_stock_free(plan.suite.stock);
    return bench_report_close(&plan.report, status, error);
}
