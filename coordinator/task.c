#include "coordinator/task.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/machine.h"
#include "core/base/packing.h"
#include "core/base/units.h"
#include "core/store/seal.h"
#include "registry.h"

/* No job is given out while more than this, or an eighth of the budget, waits for the disk. */
#define MAX_UNWRITTEN (192 * MIB)

enum {
    MAX_OPENINGS = 1000
};

#define DECLARE(name) extern const plan_type name##_plan;
#define LIST(name) &name##_plan,
EACH_PLAN(DECLARE)
const plan_type *const plan_types[] = {EACH_PLAN(LIST) NULL};

const plan_type *plan_find(const char *name) {
    const plan_type *const *type = plan_types;
    while (*type && strcmp((*type)->name, name) != 0)
        type++;
    return *type;
}

task *task_host_next(const task_host *host, const task *after) {
    for (int slot = after ? after->slot + 1 : 0; slot < TASK_SLOTS; slot++)
        if (host->running[slot])
            return host->running[slot];
    return NULL;
}

uint64_t task_host_room(const task_host *host, const task *asker) {
    const catalogue *blocks = &host->blocks;
    uint64_t room = blocks->shards.count ? 0 : host->outside->free_disk(db_path(blocks->database));
    for (size_t i = 0; i < blocks->shards.count; i++) {
        const Cairn__Shard *shard = blocks->shards.items[i]->facts;
        if (!asker || shard->id != asker->drained)
            room += MIN(shard->capacity - MIN(shard->bytes, shard->capacity), UINT64_MAX - room);
    }
    for (const task *other = NULL; (other = task_host_next(host, other));)
        room -= other == asker ? 0 : MIN(other->room_needed, room);
    return room;
}

static double now(const task *self) {
    return self->host->outside->seconds(self->host->outside);
}

static void fail(task *self, cairn_status status, const cairn_error *cause) {
    if (self->status == CAIRN_OK && status != CAIRN_OK) {
        self->status = status;
        self->error = *cause;
    }
}

/* Of a block that takes `size` bytes with its seal. */
static uint64_t payload_size(uint64_t size) {
    return seal_payload((bytes){NULL, size}).size;
}

static task_job *revoked(task_job *job) {
    const task_host *host = job->owner->host;
    if (job->lease)
        host->revoke(host->context, job);
    return job;
}

void task_job_drop(task_job *job) {
    job_board_remove(&job->owner->jobs, revoked(job));
}

static void withdraw_jobs(task *self) {
    while (self->jobs.count > 0)
        job_board_set_aside(&self->jobs, revoked(TAILQ_FIRST(&self->jobs.all)));
    if (self->writes.writer)
        committer_hurry(self->writes.writer);
}

void task_stop(task *self, cairn_status status, const cairn_error *cause) {
    if (self->stage != TASK_STOPPED)
        fail(self, status, cause);
    self->stage = TASK_STOPPED;
    withdraw_jobs(self);
}

static uint64_t losses(const task *self) {
    return self->host->blocks.losses + self->host->blocks.scratch_losses;
}

/* Follows every call of the plan: commits what it wrote, unless it failed. */
static void conclude(task *self, cairn_status status, const cairn_error *error) {
    fail(self, status, error);
    cairn_error own;
    fail(self, task_writes_end_batch(&self->writes, self->status == CAIRN_OK, &own), &own);
    if (self->status != CAIRN_OK || self->stage == TASK_STOPPED ||
        (self->losses_seen == losses(self) && self->type->finished(self->plan)))
        task_stop(self, CAIRN_OK, NULL);
}

static void open_plan(task *self) {
    if (self->plan)
        self->type->close(self->plan);
    self->plan = NULL;
    task_writes_drop_all_scratch(&self->writes);
    self->losses_seen = losses(self);
    self->id = machine_random();
    self->stage = TASK_CLEARING;
    cairn_error error;
    cairn_status status =
        ++self->openings <= MAX_OPENINGS
            ? self->type->open(self, self->spec, &self->plan, &error)
            : FAIL(&error, CAIRN_FAILED, "blocks were lost %d times; see the coordinator's log",
                   MAX_OPENINGS);
    self->has_plan = status == CAIRN_OK;
    conclude(self, status, &error);
}

/* A loss sends the task back to its beginning, from where the plan resumes as after a crash. */
static void mind_stage(task *self) {
    if (self->stage != TASK_STOPPED && losses(self) != self->losses_seen)
        self->stage = TASK_OPENING;
    if (self->stage == TASK_OPENING) {
        withdraw_jobs(self);
        if (committer_look(self->writes.writer, NULL).idle)
            open_plan(self);
    }
    if (self->stage == TASK_CLEARING && self->writes.batches_with_drops == 0)
        self->stage = TASK_WORKING;
}

task *task_open(task_host *host, const plan_type *type, bytes spec) {
    task *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (task){.host = host, .type = type, .spec = spec, .outcome = {.reached = TASK_RAN}};
    while (host->running[self->slot])
        self->slot++;
    host->running[self->slot] = self;
    self->memory = host->shares_memory ? task_slot_memory(host->memory, self->slot) : host->memory;
    job_board_init(&self->jobs);
    cairn_error error;
    cairn_status status =
        task_writes_open(&self->writes, host->outside, &host->blocks, self->memory, &error);
    if (status == CAIRN_OK)
        mind_stage(self);
    else
        task_stop(self, status, &error);
    return self;
}

void task_close(task *self) {
    if (!self)
        return;
    task_stop(self, CAIRN_OK, NULL);
    if (self->plan)
        self->type->close(self->plan);
    job_board_free(&self->jobs);
    task_writes_close(&self->writes);
    self->host->running[self->slot] = NULL;
    free(self);
}

/* False if it had no job. */
static bool ask_plan(task *self) {
    plan_job asked = {0};
    cairn_error error;
    cairn_status status = self->type->next(self->plan, &asked, &error);
    if (status == CAIRN_OK && asked.runner && !job_board_add(&self->jobs, self, &asked))
        status = OUT_OF_MEMORY(&error);
    self->has_more = asked.has_more;
    conclude(self, status, &error);
    return asked.runner != NULL;
}

static uint64_t backlog_limit(const task *self) {
    return MIN(MAX_UNWRITTEN, self->memory / 8);
}

task_job *task_ready_jobs(task *self, size_t wanted) {
    if (self->stage != TASK_WORKING)
        return NULL;
    uint64_t backlog = committer_look(self->writes.writer, NULL).waiting;
    if (backlog > backlog_limit(self) / 2)
        committer_hurry(self->writes.writer);
    if (backlog > backlog_limit(self))
        return NULL;
    const job_board *jobs = &self->jobs;
    while (self->stage == TASK_WORKING &&
           jobs->count - jobs->leased.count - jobs->resting.count < wanted && ask_plan(self)) {
    }
    return job_list_first(&jobs->waiting);
}

bool task_run_ahead(task *self) {
    uint64_t id;
    cairn_error error;
    if (self->stage != TASK_WORKING || self->has_more ||
        committer_look(self->writes.writer, NULL).waiting > backlog_limit(self) ||
        !task_writes_take_early(&self->writes, &id))
        return false;
    conclude(self, self->type->committed(self->plan, id, &error), &error);
    return true;
}

void task_job_leased(task_job *job, struct lease *granted) {
    assert(!job->lease);
    job->lease = granted;
    job_move(job, &job->owner->jobs.leased);
}

void task_job_retry(task_job *job, job_mishap mishap, uint64_t process, const cairn_error *cause) {
    task *self = job->owner;
    self->outcome.retries++;
    cairn_error error;
    cairn_status status =
        job_board_retry(&self->jobs, job, mishap, process, now(self), cause, &error);
    if (status != CAIRN_OK)
        task_stop(self, status, &error);
}

/* The blocks are stored as shares, so that the plan may drop or delete them at once. */
static cairn_status store_sent(task *self, const wire_blocks *sent, plan_block *views,
                               cairn_error *error) {
    for (size_t i = 0; i < sent->count; i++) {
        wire_block *block = sent->items[i], *share = wire_block_share(block);
        uint64_t size = self->host->outside->size_of(block->sealed);
        views[i] = (plan_block){block->key, payload_size(size), block->scratch};
        self->outcome.bytes_received += size;
        self->room_needed -= block->scratch ? 0 : MIN(self->room_needed, size);
        if (share && share->scratch)
            TRY(scratch_put(&self->writes.scratch, share, error));
        else
            task_writes_put(&self->writes, share);
    }
    return CAIRN_OK;
}

static cairn_status record_kept(task *self, const Cairn__Result *result, catalogue_shard *holder,
                                plan_block *views, cairn_error *error) {
    for (size_t i = 0; i < result->n_kept; i++) {
        const Cairn__BlockRef *kept = result->kept[i];
        views[i] = (plan_block){kept->key, payload_size(kept->size), kept->scratch};
        self->room_needed -= kept->scratch ? 0 : MIN(self->room_needed, kept->size);
        TRY(task_writes_record(&self->writes, holder, kept, error));
    }
    return CAIRN_OK;
}

static cairn_status accept_result(task *self, uint64_t id, const Cairn__Result *result,
                                  const wire_blocks *sent, catalogue_shard *holder,
                                  cairn_error *error) {
    size_t count = sent->count + result->n_kept;
    plan_block *views = calloc(count + 1, sizeof *views);
    cairn_status status = views ? store_sent(self, sent, views, error) : OUT_OF_MEMORY(error);
    if (status == CAIRN_OK)
        status = record_kept(self, result, holder, views + sent->count, error);
    if (status == CAIRN_OK)
        status = self->type->accept(
            self->plan, &(plan_result){id, bytes_of_field(result->summary), views, count}, error);
    free(views);
    if (status != CAIRN_OK || !self->type->committed)
        return status;
    if (result->n_kept > 0 && sent->count == 0)
        return self->type->committed(self->plan, id, error);
    task_writes_mark(&self->writes, id);
    return CAIRN_OK;
}

void task_job_done(task_job *job, const Cairn__Result *result, wire_blocks *sent,
                   catalogue_shard *holder) {
    task *self = job->owner;
    assert(job->on == &self->jobs.leased);
    uint64_t id = job->asked.id;
    job_board_remove(&self->jobs, job);
    self->outcome.jobs++;
    if (result->seconds > 0 && result->seconds < 1e9)
        self->outcome.compute_seconds += result->seconds;
    cairn_error error;
    cairn_status status = accept_result(self, id, result, sent, holder, &error);
    wire_blocks_free(sent);
    conclude(self, status, &error);
}

void task_job_reported(task_job *job, bytes report) {
    task *self = job->owner;
    cairn_error error;
    if (self->type->report)
        conclude(self, self->type->report(self->plan, job->asked.id, report, &error), &error);
}

void task_advance(task *self, bool tick) {
    if (!self->writes.writer)
        return;
    cairn_error error;
    for (uint64_t id; task_writes_take_committed(&self->writes, &id);)
        if (self->status == CAIRN_OK)
            conclude(self, self->type->committed(self->plan, id, &error), &error);
    cairn_status status = committer_look(self->writes.writer, &error).status;
    if (status != CAIRN_OK)
        conclude(self, status, &error);
    mind_stage(self);
    if (tick)
        job_board_wake(&self->jobs, now(self));
    if (tick && self->type->tick && self->stage == TASK_WORKING)
        conclude(self, self->type->tick(self->plan, &error), &error);
}

bool task_has_ended(task *self) {
    return self->stage == TASK_STOPPED &&
           (!self->writes.writer || committer_look(self->writes.writer, NULL).idle);
}

task_progress task_progress_now(const task *self) {
    task_progress progress = {0};
    if (self->has_plan)
        self->type->progress(self->plan, &progress);
    if (self->host->workers == 0)
        snprintf(progress.note, sizeof progress.note, "waiting for a worker");
    return progress;
}

cairn_status task_result(task *self, task_outcome *outcome, cairn_error *error) {
    *outcome = self->outcome;
    if (self->writes.writer) {
        committer_state state = committer_look(self->writes.writer, error);
        fail(self, state.status, error);
        outcome->commit_seconds = state.seconds;
    }
    if (self->status == CAIRN_OK && db_opened_as(self->host->blocks.database) == DB_WRITE)
        fail(self, db_check_in_place(self->host->blocks.database, error), error);
    bool has_answer = self->status == CAIRN_OK || self->status == CAIRN_INTERRUPTED;
    if (self->has_plan && has_answer && self->type->outcome)
        self->type->outcome(self->plan, &outcome->answer);
    if (outcome->answer.failed)
        fail(self, OUT_OF_MEMORY(error), error);
    *error = self->error;
    return self->status;
}
