#include "cli/bench/model.h"

#include <math.h>
#include <stdlib.h>
#include <sys/queue.h>

#include "cli/bench/agenda.h"
#include "core/base/units.h"
#include "core/kalah/table/graph.h"

/* The coordinator's limits: see its committer.c, task.c and placement.c. */
static const double COMMIT_BYTES = 64 * MIB, MAX_UNWRITTEN = 192 * MIB;
enum {
    JOBS_IN_VIEW = 64,
    MAX_RIVALS = 7
};

enum {
    COMPUTED,
    RECEIVED,
    COMMITTED
};

typedef struct {
    int leases;
    double fed;      /* when all that it has asked for will have come */
    double *idle_at; /* for each thread */
} host;

typedef struct {
    uint32_t number, bytes;
} input;

typedef struct job {
    kalah_tile_id id;
    double seconds, bytes;
    host *holder;
    TAILQ_ENTRY(job) link;
    size_t input_count;
    input inputs[];
} job;

typedef TAILQ_HEAD(, job) job_list;

typedef struct {
    const kalah_layout *layout;
    const model_costs *costs;
    int host_count, threads;
    bool places; /* jobs go near their inputs; on a free link that would gain nothing */
    host *hosts;
    double *thread_times;
    kalah_graph *graph;
    uint64_t *holders; /* by tile number, `words` each: a bit for each host that has the tile */
    size_t words;
    double *paths; /* by tile number: the longest chain of jobs that ends there */

    agenda events;
    job_list ready, leased, unwritten, writing;
    size_t ready_count;
    double now, unwritten_bytes;
    double sent_until, received_until; /* each way, the link serves one block after another */
    bool failed;
    model_outcome total;
} model;

static void expect(model *self, double time, int kind, job *subject) {
    self->failed |= !agenda_add(&self->events, (agenda_event){time, kind, subject});
}

static bool has_tile(const model *self, const host *at, uint32_t number) {
    size_t index = (size_t)(at - self->hosts);
    return self->holders[number * self->words + index / 64] >> index % 64 & 1;
}

static void give_tile(model *self, const host *to, uint32_t number) {
    size_t index = (size_t)(to - self->hosts);
    self->holders[number * self->words + index / 64] |= (uint64_t)1 << index % 64;
}

static double lack_of(const model *self, const host *at, const job *work) {
    uint64_t lack = 0;
    for (size_t i = 0; i < work->input_count; i++)
        lack += (uint64_t)!has_tile(self, at, work->inputs[i].number) * work->inputs[i].bytes;
    return (double)lack;
}

static void price(model *self, job *work, const kalah_tile_list *inputs) {
    const kalah_layout *layout = self->layout;
    const model_costs *costs = self->costs;
    double positions = kalah_tile_positions(layout, work->id), path = 0;
    positions *= work->id.mover == work->id.waiter ? 1 : 2;
    work->seconds = positions * costs->position_seconds;
    work->bytes = positions * costs->position_bytes;
    for (size_t i = 0; i < inputs->count; i++) {
        kalah_tile_id tile = inputs->items[i];
        work->inputs[i] =
            (input){kalah_tile_number(layout, tile),
                    (uint32_t)(kalah_tile_positions(layout, tile) * costs->position_bytes)};
        path = MAX(path, self->paths[kalah_tile_number(layout, kalah_tile_job(tile))]);
    }
    self->paths[kalah_tile_number(layout, work->id)] = path += work->seconds;
    self->total.path_seconds = MAX(self->total.path_seconds, path);
}

/* Asks the graph until enough jobs are in view. False if there is none to give out. */
static bool find_ready_jobs(model *self) {
    if (self->unwritten_bytes > MAX_UNWRITTEN)
        return false;
    while (!self->failed && self->ready_count < (self->places ? JOBS_IN_VIEW : 1)) {
        kalah_tile_id id;
        const kalah_tile_list *inputs = NULL;
        self->failed = kalah_graph_take(self->graph, &id, &inputs, NULL) != CAIRN_OK;
        job *work = inputs ? malloc(sizeof *work + inputs->count * sizeof(input)) : NULL;
        self->failed |= inputs && !work;
        if (!work)
            break;
        *work = (job){.id = id, .input_count = inputs->count};
        price(self, work, inputs);
        TAILQ_INSERT_TAIL(&self->ready, work, link);
        self->ready_count++;
    }
    return self->ready_count > 0;
}

/* What the worker lacks of a job's inputs, against the best placed of the hosts that follow it. */
static double disadvantage(const model *self, const host *worker, const job *work) {
    double best_rival = INFINITY;
    for (int i = 1; i < self->host_count && i <= MAX_RIVALS; i++) {
        const host *rival = &self->hosts[(worker - self->hosts + i) % self->host_count];
        best_rival = fmin(best_rival, lack_of(self, rival, work));
    }
    return (1 + lack_of(self, worker, work)) / (1 + best_rival);
}

static job *choose_job(const model *self, const host *worker) {
    job *work, *best = TAILQ_FIRST(&self->ready);
    if (!self->places)
        return best;
    double least = INFINITY;
    TAILQ_FOREACH (work, &self->ready, link) {
        double score = disadvantage(self, worker, work);
        best = score < least ? work : best;
        least = MIN(least, score);
    }
    return best;
}

static void fetch_inputs(model *self, host *worker, const job *work) {
    double lack = lack_of(self, worker, work);
    for (size_t i = 0; i < work->input_count; i++)
        give_tile(self, worker, work->inputs[i].number);
    self->total.bytes_sent += lack;
    if (lack > 0)
        worker->fed = self->sent_until =
            MAX(self->sent_until, self->now) + lack / self->costs->link_rate;
}

static void lease(model *self, host *worker, job *work) {
    TAILQ_REMOVE(&self->ready, work, link);
    TAILQ_INSERT_TAIL(&self->leased, work, link);
    self->ready_count--;
    work->holder = worker;
    worker->leases++;
    fetch_inputs(self, worker, work);
    double *idle_at = worker->idle_at;
    for (int i = 1; i < self->threads; i++)
        idle_at = worker->idle_at[i] < *idle_at ? &worker->idle_at[i] : idle_at;
    *idle_at = fmax(*idle_at, fmax(self->now, worker->fed)) + work->seconds;
    expect(self, *idle_at, COMPUTED, work);
}

/* The least loaded workers choose first. */
static void dispatch(model *self) {
    if (!find_ready_jobs(self))
        return;
    for (int load = 0; load < 2 * self->threads + 2; load++) {
        for (host *worker = self->hosts; worker < self->hosts + self->host_count; worker++) {
            if (worker->leases != load)
                continue;
            lease(self, worker, choose_job(self, worker));
            if (!find_ready_jobs(self))
                return;
        }
    }
}

static void begin_commit(model *self) {
    if (!TAILQ_EMPTY(&self->writing) || TAILQ_EMPTY(&self->unwritten))
        return;
    double size = 0;
    for (job *work; size < COMMIT_BYTES && (work = TAILQ_FIRST(&self->unwritten));) {
        TAILQ_REMOVE(&self->unwritten, work, link);
        TAILQ_INSERT_TAIL(&self->writing, work, link);
        size += work->bytes;
    }
    double seconds = self->costs->commit_seconds + size / self->costs->disk_rate;
    self->total.commit_seconds += seconds;
    expect(self, self->now + seconds, COMMITTED, NULL);
}

static void send_result(model *self, job *work) {
    self->received_until =
        MAX(self->received_until, self->now) + work->bytes / self->costs->link_rate;
    expect(self, self->received_until, RECEIVED, work);
}

static void take_result(model *self, job *work) {
    give_tile(self, work->holder, kalah_tile_number(self->layout, work->id));
    give_tile(self, work->holder, kalah_tile_number(self->layout, kalah_tile_mirror(work->id)));
    work->holder->leases--;
    TAILQ_REMOVE(&self->leased, work, link);
    TAILQ_INSERT_TAIL(&self->unwritten, work, link);
    self->unwritten_bytes += work->bytes;
    self->total.jobs++;
    self->total.bytes_received += work->bytes;
    self->total.compute_seconds += work->seconds;
}

static void free_jobs(job_list *list) {
    for (job *work = TAILQ_FIRST(list), *next; work; work = next) {
        next = TAILQ_NEXT(work, link);
        free(work);
    }
    TAILQ_INIT(list);
}

static void end_commit(model *self) {
    const job *work;
    TAILQ_FOREACH (work, &self->writing, link) {
        self->unwritten_bytes -= work->bytes;
        kalah_graph_mark_done(self->graph, work->id);
    }
    free_jobs(&self->writing);
}

static void run_events(model *self, const atomic_bool *stop) {
    dispatch(self);
    while (self->events.count > 0 && !self->failed && !*stop) {
        agenda_event event = agenda_take(&self->events);
        self->now = self->total.seconds = event.time;
        if (event.kind == COMPUTED) {
            send_result(self, event.subject);
            continue;
        }
        if (event.kind == RECEIVED)
            take_result(self, event.subject);
        else
            end_commit(self);
        begin_commit(self);
        dispatch(self);
    }
}

static bool allocate(model *self) {
    size_t tiles = self->layout->tiles, hosts = (size_t)self->host_count;
    self->words = divide_up(hosts, 64);
    self->hosts = calloc(hosts, sizeof *self->hosts);
    self->thread_times = calloc(hosts * self->threads, sizeof *self->thread_times);
    self->holders = calloc(tiles * self->words, sizeof *self->holders);
    self->paths = calloc(tiles, sizeof *self->paths);
    self->graph = kalah_graph_new(self->layout, 0);
    if (!self->hosts || !self->thread_times || !self->holders || !self->paths || !self->graph)
        return false;
    for (size_t i = 0; i < hosts; i++)
        self->hosts[i].idle_at = self->thread_times + i * self->threads;
    return true;
}

cairn_status model_run(const kalah_layout *layout, const model_costs *costs, int workers,
                       int threads, const atomic_bool *stop, model_outcome *outcome,
                       cairn_error *error) {
    model self = {.layout = layout,
                  .costs = costs,
                  .host_count = workers,
                  .threads = threads,
                  .places = workers > 1 && isfinite(costs->link_rate)};
    job_list *lists[] = {&self.ready, &self.leased, &self.unwritten, &self.writing};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        TAILQ_INIT(lists[i]);
    self.failed = !allocate(&self);
    if (!self.failed)
        run_events(&self, stop);
    *outcome = self.total;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        free_jobs(lists[i]);
    kalah_graph_free(self.graph);
    free(self.events.items);
    free(self.paths);
    free(self.holders);
    free(self.thread_times);
    free(self.hosts);
    if (*stop)
        return FAIL(error, CAIRN_INTERRUPTED, "interrupted");
    return self.failed ? OUT_OF_MEMORY(error) : CAIRN_OK;
}
