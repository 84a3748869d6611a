#include "worker/worker.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/machine.h"
#include "core/base/wakeup.h"
#include "core/store/seal.h"
#include "core/wire/link.h"
#include "worker/crew.h"
#include "worker/store.h"

static const double POLL_SECONDS = 0.05, MIN_PATIENCE_SECONDS = 2;

struct worker {
    worker_options options;
    atomic_bool stopped;
    wire_link link;
    host_store store;
    outbox outgoing;
    fetcher fetching;
    job_site site;
    crew *team;
    lease_list leases;

    bool joined;
    double pull_seconds, next_pull;
};

static cairn_status set_up(worker *self, cairn_error *error) {
    const worker_options *options = &self->options;
    TRY(wakeup_open(&self->outgoing.wakeup, error));
    TRY(wire_link_open(&options->coordinator, &self->link, error));
    host_store_choose(options->store, &self->store);
    self->site = (job_site){
        .host = {options->threads, options->memory, options->database, self->store.folder},
        .outgoing = &self->outgoing,
        .fetching = &self->fetching,
        .checked = calloc(JOB_CHECKED_SLOTS, sizeof *self->site.checked)};
    if (!self->site.checked)
        return OUT_OF_MEMORY(error);
    if (!options->database) {
        TRY(host_store_prepare(&self->store, error));
        TRY(block_cache_open(self->store.folder, options->cache_bytes, &self->site.cache, error));
    }
    return crew_start(&self->site.host, &self->team, error);
}

cairn_status worker_open(const worker_options *options, worker **opened, cairn_error *error) {
    worker *self = malloc(sizeof *self);
    if (!self)
        return OUT_OF_MEMORY(error);
    *self = (worker){.options = *options,
                     .outgoing = {.lock = PTHREAD_MUTEX_INITIALIZER},
                     .fetching = {.requests = &self->outgoing,
                                  .lock = PTHREAD_MUTEX_INITIALIZER,
                                  .changed = PTHREAD_COND_INITIALIZER}};
    cairn_status status = set_up(self, error);
    if (status != CAIRN_OK) {
        worker_close(self);
        self = NULL;
    }
    *opened = self;
    return status;
}

void worker_stop(worker *self) {
    self->stopped = true;
    wakeup_ring(self->outgoing.wakeup);
}

void worker_close(worker *self) {
    if (!self)
        return;
    crew_stop(self->team);
    outbox_flush(&self->outgoing, NULL);
    wire_link_close(&self->link);
    if (self->outgoing.wakeup >= 0)
        close(self->outgoing.wakeup);
    if (!self->options.database)
        db_close(self->site.host.database);
    block_cache_close(self->site.cache);
    free(self->site.checked);
    free(self->fetching.fetches.items);
    free(self->leases.items);
    free(self);
}

/* The connection has gone, so our jobs are someone else's now. */
static void start_over(worker *self) {
    self->joined = false;
    crew_end_task(self->team);
    fetcher_abandon(&self->fetching);
}

static void join(worker *self, const Cairn__Welcome *welcome) {
    if (self->joined || !self->link.introduced)
        return;
    runner_host *host = &self->site.host;
    if (!self->options.database) {
        db_close(host->database);
        host->database = host_store_open_database(&self->store, welcome);
    }
    LOG(self->options.log, "joined %s; %s %s", self->options.coordinator.address,
        host->database ? "reading the database in" : "fetching blocks into",
        host->database ? db_path(host->database) : self->store.folder);
    self->joined = true;
    self->link.patience = MAX(welcome->lease_seconds, MIN_PATIENCE_SECONDS);
    self->pull_seconds = MIN(welcome->lease_seconds / 5, 1);
    self->next_pull = 0;
}

static void take_delivery(worker *self, wire_message *message) {
    const Cairn__Delivery *delivery = message->envelope->delivery;
    cairn_error error;
    cairn_status status = wire_failure_status(delivery->failure, &error);
    if (status == CAIRN_OK && message->blocks.count != 1)
        status = FAIL(&error, CAIRN_FAILED, "the coordinator delivered no block");
    wire_block *block = status == CAIRN_OK ? message->blocks.items[0] : NULL;
    if (block && self->site.cache) {
        status = seal_check(block->key, block->sealed, NULL, &error);
        if (status == CAIRN_OK)
            block_cache_put(self->site.cache, block->key, block->sealed);
        else
            block = NULL;
    }
    if (block)
        message->blocks.items[0] = NULL;
    fetcher_deliver(&self->fetching, delivery->request, block, status, &error);
}

static cairn_status take_job(worker *self, wire_message *message, cairn_error *error) {
    if (!self->joined)
        return CAIRN_OK;
    job *work = job_new(&self->site, message->envelope);
    message->envelope = NULL;
    return work && crew_add(self->team, work) ? CAIRN_OK : OUT_OF_MEMORY(error);
}

static cairn_status hear(worker *self, wire_message *message, cairn_error *error) {
    const Cairn__Envelope *envelope = message->envelope;
    switch (envelope->body_case) {
    case CAIRN__ENVELOPE__BODY_JOB:
        return take_job(self, message, error);
    case CAIRN__ENVELOPE__BODY_WELCOME:
        join(self, envelope->welcome);
        break;
    case CAIRN__ENVELOPE__BODY_DELIVERY:
        take_delivery(self, message);
        break;
    case CAIRN__ENVELOPE__BODY_REVOKE:
        crew_cancel(self->team, envelope->revoke->lease);
        break;
    case CAIRN__ENVELOPE__BODY_TASK_ENDED:
        crew_end_task(self->team);
        break;
    default:
        break;
    }
    return CAIRN_OK;
}

static bool say_hello(worker *self) {
    char host[48] = "", name[64];
    gethostname(host, sizeof host - 1);
    snprintf(name, sizeof name, "%s:%d", host, (int)getpid());
    Cairn__Hello hello = CAIRN__HELLO__INIT;
    hello.name = name;
    hello.threads = (uint32_t)self->options.threads;
    return wire_link_send(&self->link, WIRE_ENVELOPE(HELLO, hello, &hello));
}

static void pull(worker *self) {
    crew_list_leases(self->team, &self->leases);
    Cairn__Pull message = CAIRN__PULL__INIT;
    message.reads_database = self->site.host.database != NULL;
    message.n_leases = self->leases.count;
    message.leases = self->leases.items;
    wire_link_send(&self->link, WIRE_ENVELOPE(PULL, pull, &message));
}

static void speak(worker *self) {
    wire_link *link = &self->link;
    if (!outbox_flush(&self->outgoing, self->joined ? link : NULL) && self->joined)
        wire_link_drop(link, "a message could not be sent");
    double now = machine_seconds();
    if (self->joined && now >= self->next_pull) {
        self->next_pull = now + self->pull_seconds;
        pull(self);
    }
    if (self->joined && !link->introduced)
        start_over(self);
    /* Joining may change the database, which the jobs of before must have finished with. */
    if (!link->introduced && crew_is_idle(self->team))
        link->introduced = say_hello(self);
}

cairn_status worker_run(worker *self, cairn_error *error) {
    while (!self->stopped && !(self->options.stop && *self->options.stop)) {
        wire_message message;
        cairn_status status = wire_link_receive(&self->link, &message, error);
        bool idle = status == CAIRN_MISSING;
        if (status == CAIRN_OK)
            status = hear(self, &message, error);
        wire_message_free(&message);
        if (!idle)
            TRY(status);
        speak(self);
        if (idle)
            wire_link_wait(&self->link, self->outgoing.wakeup, POLL_SECONDS);
    }
    if (self->joined && outbox_flush(&self->outgoing, &self->link))
        wire_link_send(&self->link, WIRE_SIGNAL(GOODBYE, goodbye));
    return CAIRN_OK;
}
