#include "coordinator/dispatch.h"

#include <stdlib.h>

#include "coordinator/members.h"
#include "coordinator/placement.h"
#include "core/base/packing.h"

/* For each task. A shard's job is also under way while its inputs come and its blocks are synced.
 */
static size_t capacity(const member *worker, job_shape shape) {
    size_t threads = (size_t)worker->threads;
    return shape == JOB_TEAM ? 1 : 2 * threads + (worker->shard ? 4 : 2);
}

static bool is_sharded(const task *running) {
    return running->host->blocks.shards.count > 0;
}

/* Among shards, the jobs that make blocks go to shards alone. */
static bool goes_by_shares(const task *running) {
    return is_sharded(running) && running->type->shape == JOB_STREAMED;
}

static bool is_fit(const task *running, const member *worker) {
    if (worker->only_task && worker->only_task != running)
        return false;
    if (worker->shard)
        return worker->shard->facts->online;
    return !is_sharded(running) || (worker->reads_shards && !goes_by_shares(running));
}

/* One that has missed several Pulls is probably gone, and a job would only wait there. */
static bool is_available(const scheduler *self, const member *worker, double now) {
    return worker->pulling && now >= worker->rests_until &&
           now - worker->last_heard < self->lease_seconds / 2;
}

static size_t load(const member *worker, const task *running) {
    return worker->leases_in_slot[running->slot];
}

static bool has_room(const member *worker, const task *running) {
    return worker->available && !worker->unreachable &&
           load(worker, running) < capacity(worker, running->type->shape);
}

static cairn_status send_job(scheduler *self, member *worker, const lease *granted,
                             cairn_error *error) {
    const plan_job *asked = &granted->job->asked;
    const task *running = granted->job->owner;
    Cairn__Job message = CAIRN__JOB__INIT;
    message.lease = granted->id;
    message.task = running->id;
    message.slot = (uint32_t)running->slot;
    message.runner = (char *)asked->runner;
    message.spec = bytes_to_field(asked->spec);
    message.memory = asked->memory;
    message.on_demand = asked->on_demand;
    message.whole_worker = running->type->shape == JOB_TEAM;
    cairn_status status = inputs_list(granted->job, worker->reads_database, &message, error);
    members_tell_shards(self, worker);
    if (status == CAIRN_OK)
        scheduler_tell(self, worker, WIRE_ENVELOPE(JOB, job, &message));
    for (size_t i = 0; worker->host && !asked->on_demand && i < message.n_inputs; i++)
        holdings_add(worker->host, block_weigh(message.inputs[i]->key, message.inputs[i]->size));
    free(message.inputs);
    return status;
}

static cairn_status lease_job(scheduler *self, member *worker, task_job *job, cairn_error *error) {
    lease *granted =
        lease_grant(worker, ++self->last_lease, job, scheduler_now(self) + self->lease_seconds);
    if (!granted)
        return OUT_OF_MEMORY(error);
    task_job_leased(job, granted);
    if (!worker->has_slots)
        worker->only_task = job->owner;
    return send_job(self, worker, granted, error);
}

/* Of the workers that have room, the one with the fewest jobs, of any task, for each thread. */
static member *least_loaded(const scheduler *self, const task *running) {
    member *best = NULL;
    for (size_t i = 0; i < self->workers.members.count; i++) {
        member *worker = self->workers.members.items[i];
        if (has_room(worker, running) &&
            (!best || worker->leases.count * best->threads < best->leases.count * worker->threads))
            best = worker;
    }
    return best;
}

static bool is_running_dry(const member *worker, const task *running) {
    return has_room(worker, running) && load(worker, running) <= (size_t)worker->threads;
}

static cairn_status dispatch_by_load(scheduler *self, task *running, cairn_error *error) {
    shares_take_back(&self->shares[running->slot]); /* in case the last shard has just gone */
    for (member *worker; (worker = least_loaded(self, running));) {
        task_job *job = placement_choose(&self->workers, worker, running);
        if (job)
            TRY(lease_job(self, worker, job, error));
        else if (!member_is_embedded(worker) || !is_running_dry(worker, running) ||
                 !task_run_ahead(running))
            break;
    }
    return CAIRN_OK;
}

/* Goes round the shards a job at a time until none takes one, and then hands on what is left. */
static cairn_status dispatch_by_shares(scheduler *self, task *running, cairn_error *error) {
    shares *dealt = &self->shares[running->slot];
    TRY(shares_deal(dealt, &self->workers, error));
    task_job *job;
    for (bool taken = true; taken;) {
        taken = false;
        for (size_t i = 0; i < self->workers.members.count; i++) {
            member *worker = self->workers.members.items[i];
            if (has_room(worker, running) && (job = shares_own_job(dealt, worker))) {
                TRY(lease_job(self, worker, job, error));
                taken = true;
            }
            worker->wants_spare = is_running_dry(worker, running);
        }
    }
    for (member *worker; (job = shares_spare_job(dealt, &worker));) {
        TRY(lease_job(self, worker, job, error));
        worker->wants_spare = is_running_dry(worker, running);
    }
    return CAIRN_OK;
}

void dispatch_jobs(scheduler *self, task *running) {
    if (running->stage != TASK_WORKING)
        return;
    double now = scheduler_now(self);
    for (size_t i = 0; i < self->workers.members.count; i++) {
        member *worker = self->workers.members.items[i];
        worker->available = is_available(self, worker, now) && is_fit(running, worker);
    }
    cairn_error error;
    cairn_status status =
        (goes_by_shares(running) ? dispatch_by_shares : dispatch_by_load)(self, running, &error);
    if (status != CAIRN_OK)
        task_stop(running, status, &error);
}
