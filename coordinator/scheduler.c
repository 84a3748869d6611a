#include "coordinator/scheduler.h"

#include <stdio.h>
#include <stdlib.h>

#include "coordinator/members.h"
#include "core/base/machine.h"
#include "core/base/packing.h"
#include "core/shard/reads.h"
#include "core/store/seal.h"

static const double PING_SECONDS = 0.2;
/* So that a job that failed on one worker is tried on another. */
static const double REST_SECONDS = 1;
/* How many leases long a task waits for a new worker after one job has seen off all the old. */
static const double DESERTED_LEASES = 4;

static void tell_revoked(scheduler *self, const lease *held) {
    Cairn__Revoke message = CAIRN__REVOKE__INIT;
    message.lease = held->id;
    scheduler_tell(self, held->holder, WIRE_ENVELOPE(REVOKE, revoke, &message));
}

static void revoke_lease(void *context, task_job *job) {
    tell_revoked(context, job->lease);
    lease_end(job->lease);
}

void scheduler_refuse(scheduler *self, const wire_peer *peer, cairn_status status,
                      const cairn_error *cause) {
    LOG(self->log, "refused a peer: %s", cause->message);
    Cairn__Failure failure = wire_failure(status, cause);
    /* A refusal can be final. After a failure of our own, such as a full disk, it may try again. */
    self->host.outside->dismiss(self->host.outside, peer,
                                status == CAIRN_FAILED ? WIRE_SIGNAL(REJOIN, rejoin)
                                                       : WIRE_ENVELOPE(REFUSAL, refusal, &failure));
    member *worker = roster_find(&self->workers, peer);
    if (worker)
        members_remove(self, worker, JOB_LOST, "was refused");
}

cairn_status scheduler_init(scheduler *self, cairn_error *error) {
    self->host.revoke = revoke_lease;
    self->host.context = self;
    /* So that no lease or generation of an earlier run is one of ours. */
    self->last_lease = machine_random();
    self->host.blocks.version = machine_random() >> 16;
    return catalogue_load(&self->host.blocks, error);
}

void scheduler_free(scheduler *self) {
    roster_free(&self->workers);
    catalogue_free(&self->host.blocks);
    free(self->admitted.items);
}

bool scheduler_has_slot(const scheduler *self) {
    for (int slot = 0; slot < TASK_SLOTS; slot++)
        if (!self->host.running[slot])
            return true;
    return false;
}

task *scheduler_begin(scheduler *self, const plan_type *type, bytes spec) {
    catalogue *blocks = &self->host.blocks;
    for (size_t i = 0; i < blocks->shards.count; i++)
        catalogue_set_full(blocks, blocks->shards.items[i], false); /* room may have been made */
    task *running = task_open(&self->host, type, spec);
    if (running)
        shares_init(&self->shares[running->slot], running);
    return running;
}

cairn_status scheduler_result(scheduler *self, task *running, task_outcome *outcome,
                              cairn_error *error) {
    TRY(task_result(running, outcome, error));
    catalogue_shard *drained = catalogue_find_shard(&self->host.blocks, running->drained);
    if (drained && drained->facts->bytes > 0)
        return FAIL(error, CAIRN_BUSY, "%s has come to hold blocks again; drain it once more",
                    shard_name_of(drained->facts).text);
    return drained ? members_forget_shard(self, drained, error) : CAIRN_OK;
}

void scheduler_end(scheduler *self, task *running) {
    task_stop(running, CAIRN_OK, NULL);
    Cairn__TaskEnded message = CAIRN__TASK_ENDED__INIT;
    message.task = running->id;
    message.slot = (uint32_t)running->slot;
    for (size_t i = 0; i < self->workers.members.count; i++) {
        member *worker = self->workers.members.items[i];
        if (worker->only_task && worker->only_task != running)
            continue;
        worker->only_task = NULL;
        scheduler_tell(self, worker, WIRE_ENVELOPE(TASK_ENDED, task_ended, &message));
    }
    task_close(running);
    shares_free(&self->shares[message.slot]);
}

task_progress scheduler_progress(const scheduler *self, const task *running) {
    task_progress progress = task_progress_now(running);
    const catalogue *blocks = &self->host.blocks;
    const shares *dealt = &self->shares[running->slot];
    if (dealt->stuck.count == 0 || running->jobs.leased.count > 0)
        return progress;
    const catalogue_shard *awaited = catalogue_find_shard(blocks, dealt->awaited);
    for (size_t i = 0; !awaited && i < blocks->shards.count; i++)
        if (!blocks->shards.items[i]->facts->online)
            awaited = blocks->shards.items[i];
    if (awaited)
        snprintf(progress.note, sizeof progress.note, "%s %.70s",
                 awaited->facts->online ? "its peers cannot reach" : "waiting for",
                 shard_name_of(awaited->facts).text);
    return progress;
}

static void take_pull(scheduler *self, member *worker, const Cairn__Pull *pull) {
    if (!worker->pulling)
        roster_settle(&self->workers, worker, pull->reads_database);
    for (size_t i = 0; i < MIN(pull->n_leases, WIRE_QUEUE_LIMIT); i++) {
        lease *held = lease_find(worker, pull->leases[i]);
        if (held)
            held->expires = worker->last_heard + self->lease_seconds;
    }
}

/* On a slow link, Jobs and Pulls wait behind blocks. While blocks move, no lease ends. */
static void count_blocks(scheduler *self, member *worker, uint64_t received, uint64_t sent) {
    worker->moved.received.count += received;
    worker->moved.sent.count += sent;
    self->moved.received.count += received;
    self->moved.sent.count += sent;
    for (size_t i = 0; received + sent > 0 && i < worker->leases.count; i++)
        worker->leases.items[i]->expires = worker->last_heard + self->lease_seconds;
}

/* Deals with an input that its holder did not give. What the worker says of a block that has since
 * moved, or a holder that has gone, is no news. */
static void take_unread(scheduler *self, member *worker, const Cairn__BlockRef *unread,
                        cairn_status status, const cairn_error *cause) {
    catalogue *blocks = &self->host.blocks;
    catalogue_block *listed = catalogue_find(blocks, unread->key);
    const Cairn__Shard *holder = listed && listed->holder ? listed->holder->facts : NULL;
    if (!holder || !holder->online || holder->id != unread->shard || listed->stamp != unread->stamp)
        return;
    if (status == CAIRN_DAMAGED) {
        LOG(self->log, "%s; it will be computed again", cause->message);
        catalogue_lose(blocks, listed);
    } else if (member_cut_off(worker, holder->id, worker->last_heard)) {
        LOG(self->log, "worker %s says that %s", worker->name, cause->message);
        blocks->version++;
    }
}

static bool lists_input(const task_job *job, const Cairn__BlockRef *name) {
    for (size_t i = 0; name && i < job->asked.input_count; i++)
        if (strcmp(job->inputs[i], name->key) == 0)
            return true;
    return false;
}

static void take_failure(scheduler *self, member *worker, lease *held,
                         const Cairn__Result *result) {
    cairn_error cause;
    cairn_status status = wire_failure_status(result->failure, &cause);
    if (result->unread)
        take_unread(self, worker, result->unread, status, &cause);
    if (result->full && worker->shard && !worker->shard->full) {
        LOG(self->log, "%s is full: %s", shard_name_of(worker->shard->facts).text, cause.message);
        catalogue_set_full(&self->host.blocks, worker->shard, true);
    }
    /* Shares keep a job from a shard that would fail it in the same way. */
    if ((lists_input(held->job, result->unread) || result->full) && worker->shard &&
        !held->job->asked.shard && held->job->owner->type->shape == JOB_STREAMED) {
        members_retry(self, held, JOB_RETURNED, &cause);
        return;
    }
    if (result->unread && held->job->owner->type->shape == JOB_TEAM)
        status = CAIRN_BUSY; /* a search can do without a block that a shard has lost */
    /* Bad input and damage would be the same on any worker. The rest may be this one's own. */
    if (status != CAIRN_FAILED && status != CAIRN_BUSY) {
        task_stop(held->job->owner, status, &cause);
        return;
    }
    LOG(self->log, "a job failed on worker %s: %s", worker->name, cause.message);
    if (self->host.workers > 1)
        worker->rests_until = worker->last_heard + REST_SECONDS;
    members_retry(self, held, status == CAIRN_BUSY ? JOB_LOST : JOB_FAILED, &cause);
}

static cairn_status check_kept(const member *worker, const Cairn__Result *result,
                               cairn_error *error) {
    for (size_t i = 0; i < result->n_kept; i++)
        if (!worker->shard || result->kept[i]->key[0] == '\0' ||
            strlen(result->kept[i]->key) + strlen(CATALOGUE_BLOCKS) >= DB_KEY_SIZE)
            return FAIL(error, CAIRN_BAD_INPUT, "a worker kept a block that it cannot have kept");
    return CAIRN_OK;
}

/* A result whose lease has ended is dropped, so a plan hears of each job once. */
static cairn_status take_result(scheduler *self, member *worker, wire_message *message,
                                cairn_error *error) {
    const Cairn__Result *result = message->envelope->result;
    lease *held = lease_find(worker, result->lease);
    if (held)
        held->job->owner->outcome.bytes_read += result->bytes_read;
    if (held && result->failure)
        take_failure(self, worker, held, result);
    for (size_t i = 0; !held && worker->shard && i < result->n_kept; i++)
        buffer_append(&worker->shard->litter, result->kept[i]->key,
                      strlen(result->kept[i]->key) + 1);
    if (!held || result->failure)
        return CAIRN_OK;
    TRY(check_kept(worker, result, error));
    for (size_t i = 0; i < message->blocks.count; i++) {
        const wire_block *block = message->blocks.items[i];
        if (!member_is_embedded(worker)) /* else it is the very memory that was sealed */
            TRY(seal_check(block->key, block->sealed, NULL, error));
        uint64_t size = self->host.outside->size_of(block->sealed);
        count_blocks(self, worker, size, 0);
        if (worker->host)
            holdings_add(worker->host, block_weigh(block->key, size));
    }
    worker->moved.jobs.count++;
    self->moved.jobs.count++;
    task *running = held->job->owner;
    task_job_done(lease_end(held), result, &message->blocks, worker->shard);
    /* A command's own worker runs ahead of the disk instead. But its first commit is kept small,
     * because LMDB cannot yet give it the pages that the one before freed. */
    if (!member_is_embedded(worker) || running->outcome.jobs == 1)
        task_writes_hurry_marked(&running->writes);
    return CAIRN_OK;
}

static void take_report(const member *worker, const Cairn__Report *report) {
    lease *held = lease_find(worker, report->lease);
    if (held)
        task_job_reported(held->job, bytes_of_field(report->report));
}

static cairn_status take_fetch(scheduler *self, member *worker, const Cairn__Fetch *fetch,
                               cairn_error *error) {
    /* In one process a delivery is never "sent": the worker holds that very memory. */
    if (worker->peer.descriptor >= 0 && delivery_account_is_overdrawn(worker->deliveries))
        return FAIL(error, CAIRN_BAD_INPUT, "a worker asks for blocks faster than it takes them");
    wire_parcel delivery = inputs_deliver(&self->host, fetch, worker->deliveries);
    if (delivery.blocks.count > 0)
        count_blocks(self, worker, 0, delivery.blocks.items[0]->sealed.size);
    members_tell_shards(self, worker);
    scheduler_send(self, worker, delivery);
    return CAIRN_OK;
}

cairn_status scheduler_hear(scheduler *self, wire_message *message, cairn_error *error) {
    const Cairn__Envelope *envelope = message->envelope;
    member *worker = roster_find(&self->workers, &message->from);
    if (!worker && envelope->body_case == CAIRN__ENVELOPE__BODY_HELLO)
        return members_welcome(self, &message->from, envelope->hello, error);
    if (!worker) {
        self->host.outside->dismiss(self->host.outside, &message->from,
                                    WIRE_SIGNAL(REJOIN, rejoin));
        return CAIRN_OK;
    }
    worker->last_heard = scheduler_now(self);
    switch (envelope->body_case) {
    case CAIRN__ENVELOPE__BODY_PULL:
        take_pull(self, worker, envelope->pull);
        return CAIRN_OK;
    case CAIRN__ENVELOPE__BODY_RESULT:
        return take_result(self, worker, message, error);
    case CAIRN__ENVELOPE__BODY_REPORT:
        take_report(worker, envelope->report);
        return CAIRN_OK;
    case CAIRN__ENVELOPE__BODY_FETCH:
        return take_fetch(self, worker, envelope->fetch, error);
    case CAIRN__ENVELOPE__BODY_INVENTORY:
        return members_take_inventory(self, worker, envelope->inventory, error);
    case CAIRN__ENVELOPE__BODY_GOODBYE:
        members_remove(self, worker, JOB_RETURNED, "left");
        return CAIRN_OK;
    default:
        return FAIL(error, CAIRN_BAD_INPUT, "a worker said Hello twice");
    }
}

static void expire_leases(scheduler *self, member *worker, double now) {
    for (size_t i = 0; i < worker->leases.count;) {
        lease *held = worker->leases.items[i];
        if (held->expires >= now) {
            i++;
            continue;
        }
        cairn_error cause;
        error_format(&cause, "worker %s did not renew its lease", worker->name);
        tell_revoked(self, held);
        members_retry(self, held, JOB_LOST, &cause);
    }
}

static void patrol_member(scheduler *self, member *worker, double now, bool heard_all) {
    traffic_sample(&worker->moved, now);
    self->host.blocks.version += member_try_cuts_again(worker, now);
    /* This tells the worker that we are alive, and us if its connection has closed. */
    if (now - worker->last_pinged > PING_SECONDS) {
        worker->last_pinged = now;
        members_tell_shards(self, worker);
        scheduler_tell(self, worker, WIRE_SIGNAL(PING, ping));
    }
    double silence = now - worker->last_heard;
    if (!heard_all && silence < 2 * self->lease_seconds)
        return;
    if (worker->unreachable)
        members_dismiss(self, worker, JOB_ORPHANED, "was lost: its connection closed");
    else if (silence > self->lease_seconds)
        members_dismiss(self, worker, JOB_LOST, "was lost: it fell silent");
    else
        expire_leases(self, worker, now);
}

void scheduler_patrol(scheduler *self, bool heard_all) {
    double now = scheduler_now(self);
    traffic_sample(&self->moved, now);
    if (self->host.workers > 0)
        self->last_attended = now;
    for (size_t i = self->workers.members.count; i-- > 0;)
        patrol_member(self, self->workers.members.items[i], now, heard_all);
    if (now - self->last_attended <= DESERTED_LEASES * self->lease_seconds)
        return;
    cairn_error error;
    for (task *running = NULL; (running = task_host_next(&self->host, running));)
        if (job_board_check_deserted(&running->jobs, &error) != CAIRN_OK)
            task_stop(running, CAIRN_FAILED, &error);
}
