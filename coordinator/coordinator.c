#include "coordinator/coordinator.h"

#include <stdlib.h>
#include <unistd.h>

#include "coordinator/queue.h"
#include "core/base/machine.h"
#include "core/base/wakeup.h"

static const double TICK_SECONDS = 0.02, IDLE_SECONDS = 0.1;
/* So that a flood of messages cannot keep the rest of the loop from running. */
enum {
    MESSAGES_AT_ONCE = 256
};

struct coordinator {
    const atomic_bool *stop;
    atomic_bool stopped;
    scheduler scheduler;
    task_queue queue;
};

cairn_status coordinator_open(const coordinator_options *options, coordinator **opened,
                              cairn_error *error) {
    coordinator *self = calloc(1, sizeof *self);
    if (!self)
        return OUT_OF_MEMORY(error);
    self->stop = options->stop;
    self->scheduler =
        (scheduler){.lease_seconds = options->lease_seconds,
                    .log = options->log,
                    .host = {.database = options->database, .memory = options->memory}};
    scheduler_init(&self->scheduler);
    self->queue.runs = &self->scheduler;
    cairn_status status = wakeup_open(&self->scheduler.host.wakeup, error);
    if (status == CAIRN_OK)
        status = wire_listen(&options->endpoint, ZMQ_ROUTER, &self->scheduler.socket, error);
    if (status != CAIRN_OK) {
        coordinator_close(self);
        self = NULL;
    }
    *opened = self;
    return status;
}

wire_address coordinator_address(const coordinator *self) {
    return wire_bound_address(self->scheduler.socket);
}

void coordinator_stop(coordinator *self) {
    self->stopped = true;
    wakeup_ring(self->scheduler.host.wakeup);
}

void coordinator_close(coordinator *self) {
    if (!self)
        return;
    scheduler_free(&self->scheduler);
    task_queue_free(&self->queue);
    if (self->scheduler.socket)
        zmq_close(self->scheduler.socket);
    if (self->scheduler.host.wakeup >= 0)
        close(self->scheduler.host.wakeup);
    free(self);
}

static cairn_status route(coordinator *self, wire_message *message, cairn_error *error) {
    switch (message->envelope->body_case) {
    case CAIRN__ENVELOPE__BODY_SUBMIT:
    case CAIRN__ENVELOPE__BODY_CANCEL:
    case CAIRN__ENVELOPE__BODY_PING:
        return task_queue_hear(&self->queue, message, error);
    default:
        return scheduler_hear(&self->scheduler, message, error);
    }
}

static void refuse(coordinator *self, const wire_peer *peer, cairn_status status,
                   const cairn_error *cause) {
    LOG(self->scheduler.log, "refused a peer: %s", cause->message);
    Cairn__Failure failure = wire_failure(status, cause);
    wire_send(self->scheduler.socket, peer, WIRE_ENVELOPE(REFUSAL, refusal, &failure));
    scheduler_forget(&self->scheduler, peer, "was refused");
}

/* False if nothing had come. */
static bool receive(coordinator *self) {
    wire_message message;
    cairn_error error;
    cairn_status status = wire_receive(self->scheduler.socket, true, &message, &error);
    if (status == CAIRN_MISSING)
        return false;
    if (status == CAIRN_OK)
        status = route(self, &message, &error);
    if (status != CAIRN_OK)
        refuse(self, &message.from, status, &error);
    wire_message_free(&message);
    return true;
}

/* The task's clients are not told: they ask again when a coordinator is back. */
static void save_task(scheduler *runs) {
    cairn_error cause;
    task_stop(runs->running, FAIL(&cause, CAIRN_INTERRUPTED, "the coordinator stopped"), &cause);
    for (task_advance(runs->running, false); !task_has_ended(runs->running);
         task_advance(runs->running, false))
        wire_wait(runs->socket, 0, runs->host.wakeup, TICK_SECONDS);
}

void coordinator_run(coordinator *self) {
    scheduler *runs = &self->scheduler;
    double next_tick = 0;
    while (!self->stopped && !(self->stop && *self->stop)) {
        double now = machine_seconds();
        int received = 0;
        while (received < MESSAGES_AT_ONCE && receive(self))
            received++;
        bool tick = now >= next_tick;
        if (tick)
            next_tick = now + TICK_SECONDS;
        /* Only a coordinator that has heard everything can tell who is silent. */
        if (tick && received < MESSAGES_AT_ONCE)
            scheduler_patrol(runs);
        if (runs->running)
            task_advance(runs->running, tick);
        task_queue_advance(&self->queue);
        scheduler_dispatch(runs);
        if (!runs->running || !task_has_ended(runs->running))
            wire_wait(runs->socket, ZMQ_POLLIN, runs->host.wakeup,
                      runs->running ? next_tick - machine_seconds() : IDLE_SECONDS);
    }
    if (runs->running)
        save_task(runs);
}
