#include "cli/bench/simulate.h"

#include <time.h>

#include "cli/bench/model.h"
#include "cli/bench/report.h"
#include "core/base/machine.h"
#include "core/kalah/table/memory.h"

enum {
    DEFAULT_STONES = 34,
    MOST_STONES = 48,
    MOST_WORKERS = 1024,
    SAMPLE_STONES = 22 /* most of its positions are in jobs of the full size */
};
static const double DEFAULT_LINK = 1.1 * GIB, DEFAULT_DISK = 1 * GIB, COMMIT_SECONDS = 0.002;

const cli_option cli_simulate_options[] = {
    {"simulate", NULL, "simulate a Kalah table's build on up to 1024 --workers of --threads each"},
    {"link", "RATE", "the coordinator's link, bytes a second or `free` (default 1.1G)"},
    {"disk", "RATE", "its disk, bytes a second or `free` (default 1G)"},
    {"kernel", "N", "positions a second for each thread (default: measured here)"},
    {0},
};

typedef struct {
    const cli *call;
    int workers[BENCH_MAX_COUNTS], worker_counts, threads, stones;
    uint64_t kernel_rate; /* 0 if it is to be measured */
    model_costs costs;
    bench_report report;
} simulation;

static cairn_status read_rate(const params *given, const char *name, double *rate,
                              cairn_error *error) {
    const char *text = params_get(given, name);
    uint64_t size = (uint64_t)*rate;
    bool is_free = text && strcmp(text, "free") == 0;
    if (!is_free && params_size(given, name, &size, error) != CAIRN_OK)
        return FAIL(error, CAIRN_BAD_INPUT,
                    "--%s takes bytes a second, such as 110M, or `free`; not '%.40s'", name, text);
    *rate = is_free ? INFINITY : (double)size;
    return CAIRN_OK;
}

static cairn_status read_options(simulation *self, cairn_error *error) {
    const params *given = &self->call->options;
    for (int workers = 1; workers <= MOST_WORKERS; workers *= 4)
        self->workers[self->worker_counts++] = workers;
    TRY(params_int_list(given, "workers", 1, MOST_WORKERS, self->workers, BENCH_MAX_COUNTS,
                        &self->worker_counts, error));
    TRY(params_int(given, "threads", 1, CLI_MAX_THREADS, &self->threads, error));
    TRY(params_int(given, "stones", 1, MOST_STONES, &self->stones, error));
    TRY(params_u64(given, "kernel", 1, UINT64_MAX, &self->kernel_rate, error));
    TRY(read_rate(given, "link", &self->costs.link_rate, error));
    TRY(read_rate(given, "disk", &self->costs.disk_rate, error));
    self->costs.commit_seconds = isfinite(self->costs.disk_rate) ? COMMIT_SECONDS : 0;
    return CAIRN_OK;
}

static double cpu_seconds(void) {
    struct timespec used = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

static cairn_status time_kernel(int stones, model_costs *costs, cairn_error *error) {
    kalah_memory_table table = {0};
    cairn_status status =
        kalah_layout_init(&table.layout, &KALAH_DEFAULT_RULES, stones, KALAH_BAND_ROWS, error);
    double started = cpu_seconds();
    if (status == CAIRN_OK)
        status = kalah_memory_table_compute(&table, 1, machine_has_avx2(), error);
    double positions = (double)kalah_table_positions(KALAH_DEFAULT_RULES.pits, stones);
    costs->position_seconds = (cpu_seconds() - started) / positions;
    costs->position_bytes = (double)table.summary.bytes / positions;
    kalah_memory_table_free(&table);
    return status;
}

static cairn_status price_jobs(simulation *self, cairn_error *error) {
    model_costs *costs = &self->costs;
    if (self->kernel_rate)
        costs->position_seconds = 1 / (double)self->kernel_rate;
    else
        TRY(time_kernel(MIN(self->stones, SAMPLE_STONES), costs, error));
    int pits = KALAH_DEFAULT_RULES.pits, large = MAX(self->stones, SAMPLE_STONES);
    if (self->kernel_rate || self->stones > SAMPLE_STONES)
        costs->position_bytes =
            (double)kalah_table_disk(pits, large) / (double)kalah_table_positions(pits, large);
    return CAIRN_OK;
}

static void describe_rate(simulation *self, json_t *model, const char *name, double rate) {
    bool is_free = !isfinite(rate);
    buffer_printf(&self->report.caption, "; %s %s%s", name,
                  is_free ? "free" : units_size((uint64_t)rate).text, is_free ? "" : "/s");
    json_object_set_new(model, name, is_free ? json_null() : json_real(rate));
}

static cairn_status describe(simulation *self, cairn_error *error) {
    const model_costs *costs = &self->costs;
    json_t *model = json_pack("{sf sb sf sf}", "kernel", 1 / costs->position_seconds,
                              "kernel_measured", !self->kernel_rate, "position_bytes",
                              costs->position_bytes, "commit_seconds", costs->commit_seconds);
    buffer_printf(&self->report.caption,
                  "SIMULATED, not measured: %s positions/s for each thread (%s)",
                  units_rounded(1 / costs->position_seconds).text,
                  self->kernel_rate ? "given" : "timed here");
    describe_rate(self, model, "link", costs->link_rate);
    describe_rate(self, model, "disk", costs->disk_rate);
    buffer_printf(&self->report.caption, "\n");
    return json_object_set_new(self->report.heading, "model", model) == 0 ? CAIRN_OK
                                                                          : OUT_OF_MEMORY(error);
}

/* Each of these is a time that no schedule could beat. The longest is the cap. */
static const char *cap_of(const model_outcome *outcome, double link_seconds, double disk_rate,
                          int threads) {
    const struct {
        const char *name;
        double seconds;
    } bounds[] = {{"computing", outcome->compute_seconds / threads},
                  {"the critical path", outcome->path_seconds},
                  {"the coordinator's link", link_seconds},
                  {"the disk", outcome->bytes_received / disk_rate}};
    size_t longest = 0;
    for (size_t i = 1; i < COUNT_OF(bounds); i++)
        longest = bounds[i].seconds > bounds[longest].seconds ? i : longest;
    return bounds[longest].name;
}

static cairn_status add_row(simulation *self, const kalah_layout *layout, int workers,
                            cairn_error *error) {
    model_outcome outcome;
    TRY(model_run(layout, &self->costs, workers, self->threads, self->call->stop, &outcome, error));
    int threads = workers * self->threads;
    double positions = (double)kalah_table_positions(layout->rules.pits, self->stones);
    double link_seconds = MAX(outcome.bytes_sent, outcome.bytes_received) / self->costs.link_rate;
    bench_row row = {.timing = {.bench = "kalah-table",
                                .threads = threads,
                                .work = positions,
                                .unit = "positions",
                                .seconds = {outcome.seconds},
                                .runs = 1,
                                .baseline = positions / outcome.compute_seconds},
                     .site = BENCH_SIMULATED,
                     .workers = workers,
                     .cost = {.computing = outcome.compute_seconds,
                              .moving = link_seconds * threads,
                              .committing = outcome.commit_seconds,
                              .bytes_sent = outcome.bytes_sent,
                              .bytes_received = outcome.bytes_received,
                              .memory = NAN,
                              .jobs = (double)outcome.jobs},
                     .extra_nodes = NAN,
                     .path_seconds = outcome.path_seconds,
                     .cap = cap_of(&outcome, link_seconds, self->costs.disk_rate, threads)};
    snprintf(row.size.text, sizeof row.size.text, "%d stones", self->stones);
    return bench_report_add(&self->report, &row, error);
}

static cairn_status simulate_all(simulation *self, cairn_error *error) {
    TRY(price_jobs(self, error));
    TRY(describe(self, error));
    kalah_layout layout;
    cairn_status status =
        kalah_layout_init(&layout, &KALAH_DEFAULT_RULES, self->stones, KALAH_BAND_ROWS, error);
    for (int i = 0; status == CAIRN_OK && i < self->worker_counts; i++)
        status = add_row(self, &layout, self->workers[i], error);
    kalah_layout_free(&layout);
    return status;
}

cairn_status bench_simulate(const cli *call, cairn_error *error) {
    simulation self = {.call = call,
                       .threads = 1,
                       .stones = DEFAULT_STONES,
                       .costs = {.link_rate = DEFAULT_LINK, .disk_rate = DEFAULT_DISK}};
    TRY(read_options(&self, error));
    cairn_status status = bench_report_open(call, &self.report, error);
    if (status == CAIRN_OK)
        status = simulate_all(&self, error);
    return bench_report_close(&self.report, status, error);
}
