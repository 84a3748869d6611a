#include "core/wire/client.h"

#include <stdio.h>

#include "core/base/machine.h"
#include "core/wire/message.h"

static const double PING_SECONDS = 0.5, POLL_SECONDS = 0.01, COMPLAIN_SECONDS = 2;
/* How long a cancelled task's coordinator may be silent before we leave without its outcome. */
static const double CANCEL_PATIENCE_SECONDS = 5;

typedef struct {
    const wire_request *request;
    void *socket;
    bool submitted, cancelled, complained, ended;
    double last_heard, last_sent;
} client;

static void speak(client *self, double now) {
    if (*self->request->stop) {
        if (!self->cancelled)
            self->submitted &= wire_send(self->socket, NULL, WIRE_SIGNAL(CANCEL, cancel));
        self->cancelled = true;
    } else if (!self->submitted) {
        Cairn__Submit submit = CAIRN__SUBMIT__INIT;
        submit.plan = (char *)self->request->plan;
        submit.spec = bytes_to_field(self->request->spec);
        self->submitted = wire_send(self->socket, NULL, WIRE_ENVELOPE(SUBMIT, submit, &submit));
        self->last_sent = now;
    } else if (now - self->last_sent > PING_SECONDS) {
        self->submitted = wire_send(self->socket, NULL, WIRE_SIGNAL(PING, ping));
        self->last_sent = now;
    }
    if (!self->submitted && !self->complained && now - self->last_heard > COMPLAIN_SECONDS) {
        LOG(self->request->log, "no coordinator answers at %s; still trying",
            self->request->coordinator.address);
        self->complained = true;
    }
}

static void show_progress(const client *self, const Cairn__Progress *message) {
    task_progress progress = {.done = message->done, .total = message->total};
    cairn_error printable;
    error_format(&printable, "%s", message->unit);
    snprintf(progress.unit, sizeof progress.unit, "%.15s", printable.message);
    error_format(&printable, "%s", message->note);
    snprintf(progress.note, sizeof progress.note, "%.95s", printable.message);
    if (self->request->show)
        self->request->show(self->request->show_context, &progress);
}

static cairn_status take_outcome(const Cairn__Outcome *message, task_outcome *outcome,
                                 cairn_error *error) {
    *outcome = (task_outcome){.jobs = message->jobs,
                              .retries = message->retries,
                              .bytes_received = message->bytes_received,
                              .bytes_sent = message->bytes_sent,
                              .compute_seconds = message->compute_seconds,
                              .commit_seconds = message->commit_seconds};
    buffer_append(&outcome->answer, message->answer.data, message->answer.len);
    return outcome->answer.failed ? OUT_OF_MEMORY(error)
                                  : wire_failure_status(message->failure, error);
}

static cairn_status hear(client *self, const Cairn__Envelope *envelope, task_outcome *outcome,
                         cairn_error *error) {
    self->last_heard = machine_seconds();
    self->complained = false;
    switch (envelope->body_case) {
    case CAIRN__ENVELOPE__BODY_PROGRESS:
        show_progress(self, envelope->progress);
        return CAIRN_OK;
    case CAIRN__ENVELOPE__BODY_OUTCOME:
        self->ended = true;
        return take_outcome(envelope->outcome, outcome, error);
    case CAIRN__ENVELOPE__BODY_REJOIN:
        self->submitted = false;
        return CAIRN_OK;
    case CAIRN__ENVELOPE__BODY_REFUSAL:
        return wire_failure_status(envelope->refusal, error);
    default:
        return CAIRN_OK;
    }
}

static cairn_status follow(client *self, task_outcome *outcome, cairn_error *error) {
    while (!self->ended) {
        wire_message message;
        cairn_status status = wire_receive(self->socket, false, &message, error);
        bool idle = status == CAIRN_MISSING;
        if (status == CAIRN_OK)
            status = hear(self, message.envelope, outcome, error);
        wire_message_free(&message);
        if (!idle) {
            TRY(status);
            continue;
        }
        double now = machine_seconds();
        speak(self, now);
        if (self->cancelled &&
            (!self->submitted || now - self->last_heard > CANCEL_PATIENCE_SECONDS))
            return FAIL(error, CAIRN_INTERRUPTED, "interrupted; the same command resumes");
        wire_wait(self->socket, ZMQ_POLLIN | (self->submitted ? 0 : ZMQ_POLLOUT), -1, POLL_SECONDS);
    }
    return CAIRN_OK;
}

cairn_status wire_run_task(const wire_request *request, task_outcome *outcome, cairn_error *error) {
    client self = {.request = request, .last_heard = machine_seconds()};
    TRY(wire_connect(&request->coordinator, ZMQ_DEALER, &self.socket, error));
    cairn_status status = follow(&self, outcome, error);
    zmq_close(self.socket);
    return status;
}
