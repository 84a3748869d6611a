#include "coordinator/scheduler.h"

#include <stdio.h>
#include <stdlib.h>

#include "coordinator/inputs.h"
#include "core/base/machine.h"
#include "core/store/seal.h"

enum {
    MAX_WORKER_THREADS = 4096
};
static const double PING_SECONDS = 0.2;

typedef struct lease {
    uint64_t id;
    task_job *job;
    struct member *holder;
    double expires;
} lease;

/* A worker that has joined. */
typedef struct member {
    wire_peer peer;
    char name[64];
    int threads;
    bool pulling, reads_database, unreachable;
    double last_heard, last_pinged;
    ARRAY(lease *) leases;
} member;

static void tell(scheduler *self, member *worker, const Cairn__Envelope *envelope) {
    worker->unreachable |= !wire_send(self->socket, &worker->peer, envelope);
}

/* Returns the lease's job. */
static task_job *end_lease(lease *ended) {
    member *holder = ended->holder;
    task_job *job = ended->job;
    size_t i = 0;
    while (holder->leases.items[i] != ended)
        i++;
    holder->leases.items[i] = holder->leases.items[--holder->leases.count];
    free(ended);
    return job;
}

static void revoke_lease(void *context, task_job *job) {
    Cairn__Revoke message = CAIRN__REVOKE__INIT;
    message.lease = job->lease->id;
    tell(context, job->lease->holder, WIRE_ENVELOPE(REVOKE, revoke, &message));
    end_lease(job->lease);
}

static lease *find_lease(const member *worker, uint64_t id) {
    for (size_t i = 0; i < worker->leases.count; i++)
        if (worker->leases.items[i]->id == id)
            return worker->leases.items[i];
    return NULL;
}

static member *find_member(const scheduler *self, const wire_peer *peer) {
    for (size_t i = 0; i < self->members.count; i++)
        if (wire_peer_equal(&self->members.items[i]->peer, peer))
            return self->members.items[i];
    return NULL;
}

static void remove_member(scheduler *self, member *worker, const char *why) {
    LOG(self->log, "worker %s %s", worker->name, why);
    while (worker->leases.count > 0)
        task_job_lost(self->running, end_lease(worker->leases.items[0]));
    size_t i = 0;
    while (self->members.items[i] != worker)
        i++;
    self->members.items[i] = self->members.items[--self->members.count];
    self->host.workers--;
    self->host.threads -= worker->threads;
    free(worker->leases.items);
    free(worker);
}

void scheduler_forget(scheduler *self, const wire_peer *peer, const char *why) {
    member *worker = find_member(self, peer);
    if (worker)
        remove_member(self, worker, why);
}

void scheduler_init(scheduler *self) {
    self->host.revoke = revoke_lease;
    self->host.context = self;
    self->last_lease = machine_random(); /* so that no lease of an earlier run is one of ours */
}

void scheduler_free(scheduler *self) {
    scheduler_end(self);
    for (size_t i = 0; i < self->members.count; i++) {
        free(self->members.items[i]->leases.items);
        free(self->members.items[i]);
    }
    free(self->members.items);
}

bool scheduler_begin(scheduler *self, const plan_type *type, bytes spec) {
    self->task_id = machine_random();
    self->running = task_open(&self->host, type, spec);
    return self->running != NULL;
}

void scheduler_end(scheduler *self) {
    if (!self->running)
        return;
    task_close(self->running);
    self->running = NULL;
    Cairn__TaskEnded message = CAIRN__TASK_ENDED__INIT;
    message.task = self->task_id;
    for (size_t i = 0; i < self->members.count; i++)
        tell(self, self->members.items[i], WIRE_ENVELOPE(TASK_ENDED, task_ended, &message));
}

static cairn_status welcome(scheduler *self, const wire_peer *peer, const Cairn__Hello *hello,
                            cairn_error *error) {
    if (hello->threads < 1 || hello->threads > MAX_WORKER_THREADS)
        return FAIL(error, CAIRN_BAD_INPUT, "a worker has from 1 to %d threads",
                    MAX_WORKER_THREADS);
    member *worker = find_member(self, peer);
    if (!worker) {
        worker = calloc(1, sizeof *worker);
        if (!worker || !ARRAY_PUSH(&self->members, worker)) {
            free(worker);
            return OUT_OF_MEMORY(error);
        }
        *worker = (member){.peer = *peer, .threads = (int)hello->threads};
        snprintf(worker->name, sizeof worker->name, "%s", hello->name);
        self->host.workers++;
        self->host.threads += worker->threads;
        LOG(self->log, "worker %s joined (threads: %d)", worker->name, worker->threads);
    }
    worker->last_heard = machine_seconds();
    Cairn__Welcome message = CAIRN__WELCOME__INIT;
    message.lease_seconds = self->lease_seconds;
    message.machine = machine_identity();
    message.database_path = (char *)db_path(self->host.database);
    message.database_identity = db_identity(self->host.database);
    tell(self, worker, WIRE_ENVELOPE(WELCOME, welcome, &message));
    return CAIRN_OK;
}

static void renew(const scheduler *self, member *worker, const Cairn__Pull *pull) {
    worker->pulling = true;
    worker->reads_database = pull->reads_database;
    for (size_t i = 0; i < pull->n_leases; i++) {
        lease *held = find_lease(worker, pull->leases[i]);
        if (held)
            held->expires = worker->last_heard + self->lease_seconds;
    }
}

/* A result whose lease has ended is dropped, so a plan hears of each job once. */
static cairn_status take_result(scheduler *self, member *worker, wire_message *message,
                                cairn_error *error) {
    const Cairn__Result *result = message->envelope->result;
    lease *held = find_lease(worker, result->lease);
    if (!held)
        return CAIRN_OK;
    if (result->failure) {
        cairn_error cause;
        task_stop(self->running, wire_failure_status(result->failure, &cause), &cause);
        return CAIRN_OK;
    }
    for (size_t i = 0; i < message->blocks.count; i++)
        TRY(seal_check(message->blocks.items[i]->key, message->blocks.items[i]->sealed, NULL,
                       error));
    task_job_done(self->running, end_lease(held), bytes_of_field(result->summary), &message->blocks,
                  result->seconds);
    return CAIRN_OK;
}

static void take_report(scheduler *self, const member *worker, const Cairn__Report *report) {
    lease *held = find_lease(worker, report->lease);
    if (held)
        task_job_reported(self->running, held->job, bytes_of_field(report->report));
}

cairn_status scheduler_hear(scheduler *self, wire_message *message, cairn_error *error) {
    const Cairn__Envelope *envelope = message->envelope;
    if (envelope->body_case == CAIRN__ENVELOPE__BODY_HELLO)
        return welcome(self, &message->from, envelope->hello, error);
    member *worker = find_member(self, &message->from);
    if (!worker) {
        wire_send(self->socket, &message->from, WIRE_SIGNAL(REJOIN, rejoin));
        return CAIRN_OK;
    }
    worker->last_heard = machine_seconds();
    switch (envelope->body_case) {
    case CAIRN__ENVELOPE__BODY_PULL:
        renew(self, worker, envelope->pull);
        return CAIRN_OK;
    case CAIRN__ENVELOPE__BODY_RESULT:
        return take_result(self, worker, message, error);
    case CAIRN__ENVELOPE__BODY_REPORT:
        take_report(self, worker, envelope->report);
        return CAIRN_OK;
    case CAIRN__ENVELOPE__BODY_FETCH: {
        wire_parcel delivery = inputs_deliver(self->host.database, self->running, envelope->fetch);
        worker->unreachable |= !wire_send_parcel(self->socket, &worker->peer, &delivery);
        return CAIRN_OK;
    }
    case CAIRN__ENVELOPE__BODY_GOODBYE:
        remove_member(self, worker, "left");
        return CAIRN_OK;
    default:
        return FAIL(error, CAIRN_BAD_INPUT, "a worker sent a message that is not a worker's");
    }
}

static size_t capacity(const member *worker, job_shape shape) {
    if (shape == JOB_TEAM)
        return 1;
    return shape == JOB_SINGLE ? (size_t)worker->threads : 2 * (size_t)worker->threads + 2;
}

/* Of the workers that have room, the one with the fewest jobs for each thread. */
static member *least_loaded(const scheduler *self) {
    member *best = NULL;
    for (size_t i = 0; i < self->members.count; i++) {
        member *worker = self->members.items[i];
        if (!worker->pulling || worker->unreachable ||
            worker->leases.count >= capacity(worker, task_shape(self->running)))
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
    cairn_status status = inputs_list(worker->reads_database ? NULL : self->host.database,
                                      self->running, asked, &message, error);
    if (status == CAIRN_OK)
        tell(self, worker, WIRE_ENVELOPE(JOB, job, &message));
    free(message.inputs);
    return status;
}

void scheduler_dispatch(scheduler *self) {
    cairn_error error;
    for (member *worker; self->running && (worker = least_loaded(self));) {
        lease *granted = malloc(sizeof *granted);
        if (!granted || !ARRAY_RESERVE(&worker->leases, worker->leases.count + 1))
            task_stop(self->running, OUT_OF_MEMORY(&error), &error);
        task_job *job = granted ? task_next_job(self->running) : NULL;
        if (!job) {
            free(granted);
            return;
        }
        *granted =
            (lease){++self->last_lease, job, worker, machine_seconds() + self->lease_seconds};
        worker->leases.items[worker->leases.count++] = job->lease = granted;
        cairn_status status = send_job(self, worker, granted, &error);
        if (status != CAIRN_OK)
            task_stop(self->running, status, &error);
    }
}

static void expire_leases(scheduler *self, member *worker, double now) {
    for (size_t i = 0; i < worker->leases.count;) {
        task_job *job = worker->leases.items[i]->job;
        if (worker->leases.items[i]->expires >= now) {
            i++;
            continue;
        }
        revoke_lease(self, job);
        task_job_lost(self->running, job);
    }
}

void scheduler_patrol(scheduler *self) {
    double now = machine_seconds();
    for (size_t i = self->members.count; i-- > 0;) {
        member *worker = self->members.items[i];
        /* Sending is the only way to learn that a connection has closed. */
        if (now - worker->last_pinged > PING_SECONDS) {
            worker->last_pinged = now;
            tell(self, worker, WIRE_SIGNAL(PING, ping));
        }
        if (worker->unreachable)
            remove_member(self, worker, "was lost: its connection closed");
        else if (now - worker->last_heard > self->lease_seconds)
            remove_member(self, worker, "was lost: it fell silent");
        else
            expire_leases(self, worker, now);
    }
}
