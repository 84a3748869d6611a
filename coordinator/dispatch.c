/* The half of the scheduler that gives out jobs. */
#include <stdlib.h>

#include "coordinator/placement.h"
#include "coordinator/scheduler.h"

static size_t capacity(const member *worker, job_shape shape) {
    return shape == JOB_TEAM ? 1 : 2 * (size_t)worker->threads + 2;
}

/* One that has missed several Pulls is probably gone, and a job would only wait there. */
static bool is_available(const scheduler *self, const member *worker, double now) {
    return worker->pulling && !worker->unreachable && now >= worker->rests_until &&
           now - worker->last_heard < self->lease_seconds / 2;
}

/* Of the workers that have room, the one with the fewest jobs for each thread. */
static member *least_loaded(const scheduler *self) {
    job_shape shape = task_shape(self->running);
    member *best = NULL;
    for (size_t i = 0; i < self->workers.members.count; i++) {
        member *worker = self->workers.members.items[i];
        if (!worker->available || worker->leases.count >= capacity(worker, shape))
            continue;
        if (!best || worker->leases.count * best->threads < best->leases.count * worker->threads)
            best = worker;
    }
    return best;
}

static cairn_status send_job(scheduler *self, member *worker, const lease *granted,
                             cairn_error *error) {
    const plan_job *asked = &granted->job->asked;
    Cairn__Job message = CAIRN__JOB__INIT;
    message.lease = granted->id;
    message.task = self->task_id;
    message.runner = (char *)asked->runner;
    message.spec = bytes_to_field(asked->spec);
    message.memory = asked->memory;
    message.whole_worker = task_shape(self->running) == JOB_TEAM;
    cairn_status status =
        inputs_list(self->running, asked, worker->reads_database, &message, error);
    if (status == CAIRN_OK)
        scheduler_tell(self, worker, WIRE_ENVELOPE(JOB, job, &message));
    for (size_t i = 0; worker->host && i < message.n_inputs; i++)
        holdings_add(worker->host, block_weigh(message.inputs[i]->key, message.inputs[i]->size));
    free(message.inputs);
    return status;
}

static cairn_status lease_job(scheduler *self, member *worker, task_job *job, cairn_error *error) {
    lease *granted = lease_grant(worker, ++self->last_lease, job,
                                 task_seconds(self->running) + self->lease_seconds);
    if (!granted)
        return OUT_OF_MEMORY(error);
    task_job_leased(self->running, job, granted);
    return send_job(self, worker, granted, error);
}

void scheduler_dispatch(scheduler *self) {
    if (!self->running)
        return;
    double now = task_seconds(self->running);
    for (size_t i = 0; i < self->workers.members.count; i++) {
        member *worker = self->workers.members.items[i];
        worker->available = is_available(self, worker, now);
    }
    for (member *worker; (worker = least_loaded(self));) {
        task_job *job = placement_choose(&self->workers, worker, self->running);
        if (!job)
            return;
        cairn_error error;
        cairn_status status = lease_job(self, worker, job, &error);
        if (status != CAIRN_OK)
            task_stop(self->running, status, &error);
        worker->available = !worker->unreachable;
    }
}
