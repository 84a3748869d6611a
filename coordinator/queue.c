#include "coordinator/queue.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/base/machine.h"

static const double PROGRESS_SECONDS = 0.1;

typedef struct request {
    const plan_type *plan;
    buffer spec;
    ARRAY(wire_peer) clients;
    bool cancelled;
} request;

static void free_request(request *asked) {
    buffer_free(&asked->spec);
    free(asked->clients.items);
    free(asked);
}

void task_queue_free(task_queue *queue) {
    for (size_t i = 0; i < queue->requests.count; i++)
        free_request(queue->requests.items[i]);
    free(queue->requests.items);
}

/* Forgets the clients that have gone. */
static void tell_clients(const task_queue *queue, request *asked, const Cairn__Envelope *envelope) {
    for (size_t i = asked->clients.count; i-- > 0;)
        if (!wire_send(queue->runs->socket, &asked->clients.items[i], envelope))
            asked->clients.items[i] = asked->clients.items[--asked->clients.count];
}

static void finish(task_queue *queue, size_t index, cairn_status status, const cairn_error *cause,
                   const task_outcome *outcome) {
    request *asked = queue->requests.items[index];
    Cairn__Failure failure = wire_failure(status, cause);
    Cairn__Outcome message = CAIRN__OUTCOME__INIT;
    message.failure = status == CAIRN_OK ? NULL : &failure;
    message.answer = bytes_to_field(buffer_bytes(&outcome->answer));
    message.jobs = outcome->jobs;
    message.retries = outcome->retries;
    message.bytes_received = outcome->bytes_received;
    message.bytes_sent = outcome->bytes_sent;
    message.compute_seconds = outcome->compute_seconds;
    message.commit_seconds = outcome->commit_seconds;
    tell_clients(queue, asked, WIRE_ENVELOPE(OUTCOME, outcome, &message));
    LOG(queue->runs->log, "a %s task ended: %s", asked->plan->name,
        status == CAIRN_OK ? "done" : cause->message);
    free_request(asked);
    memmove(&queue->requests.items[index], &queue->requests.items[index + 1],
            (--queue->requests.count - index) * sizeof(request *));
}

/* The index of the client's request, or the queue's length. */
static size_t request_of(const task_queue *queue, const wire_peer *client) {
    for (size_t i = 0; i < queue->requests.count; i++)
        for (size_t k = 0; k < queue->requests.items[i]->clients.count; k++)
            if (wire_peer_equal(&queue->requests.items[i]->clients.items[k], client))
                return i;
    return queue->requests.count;
}

static request *find_or_add(task_queue *queue, const plan_type *plan, bytes spec) {
    for (size_t i = 0; i < queue->requests.count; i++) {
        request *asked = queue->requests.items[i];
        if (asked->plan == plan && !asked->cancelled &&
            bytes_equal(buffer_bytes(&asked->spec), spec))
            return asked;
    }
    request *asked = calloc(1, sizeof *asked);
    if (!asked)
        return NULL;
    asked->plan = plan;
    buffer_append(&asked->spec, spec.data, spec.size);
    if (!asked->spec.failed && ARRAY_PUSH(&queue->requests, asked))
        return asked;
    free_request(asked);
    return NULL;
}

static cairn_status submit(task_queue *queue, const wire_peer *client, const Cairn__Submit *message,
                           cairn_error *error) {
    const plan_type *plan = plan_find(message->plan);
    if (!plan)
        return FAIL(error, CAIRN_BAD_INPUT, "the coordinator knows no task '%.40s'", message->plan);
    request *asked = find_or_add(queue, plan, bytes_of_field(message->spec));
    return asked && ARRAY_PUSH(&asked->clients, *client) ? CAIRN_OK : OUT_OF_MEMORY(error);
}

static void cancel(task_queue *queue, size_t index) {
    cairn_error cause;
    error_format(&cause, "interrupted; the work so far is saved, and the same command resumes");
    queue->requests.items[index]->cancelled = true;
    if (index == 0 && queue->runs->running)
        task_stop(queue->runs->running, CAIRN_INTERRUPTED, &cause);
    else
        finish(queue, index, CAIRN_INTERRUPTED, &cause, &(task_outcome){0});
}

cairn_status task_queue_hear(task_queue *queue, const wire_message *message, cairn_error *error) {
    size_t index = request_of(queue, &message->from);
    bool known = index < queue->requests.count;
    if (message->envelope->body_case == CAIRN__ENVELOPE__BODY_SUBMIT)
        return known ? CAIRN_OK : submit(queue, &message->from, message->envelope->submit, error);
    if (!known)
        wire_send(queue->runs->socket, &message->from, WIRE_SIGNAL(REJOIN, rejoin));
    else if (message->envelope->body_case == CAIRN__ENVELOPE__BODY_CANCEL)
        cancel(queue, index);
    return CAIRN_OK;
}

static void send_progress(task_queue *queue) {
    for (size_t i = 0; i < queue->requests.count; i++) {
        task_progress progress = {0};
        if (i == 0)
            progress = task_progress_now(queue->runs->running);
        else
            snprintf(progress.note, sizeof progress.note, "queued; tasks ahead: %zu", i);
        Cairn__Progress message = CAIRN__PROGRESS__INIT;
        message.done = progress.done;
        message.total = progress.total;
        message.unit = progress.unit;
        message.note = progress.note;
        tell_clients(queue, queue->requests.items[i], WIRE_ENVELOPE(PROGRESS, progress, &message));
    }
}

void task_queue_advance(task_queue *queue) {
    scheduler *runs = queue->runs;
    while (queue->requests.count > 0 && (!runs->running || task_has_ended(runs->running))) {
        const request *first = queue->requests.items[0];
        task_outcome outcome = {0};
        cairn_error cause;
        if (runs->running) {
            cairn_status status = task_result(runs->running, &outcome, &cause);
            finish(queue, 0, status, &cause, &outcome);
            buffer_free(&outcome.answer);
            scheduler_end(runs);
        } else if (scheduler_begin(runs, first->plan, buffer_bytes(&first->spec))) {
            LOG(runs->log, "a %s task began", first->plan->name);
            queue->last_progress = 0;
        } else {
            finish(queue, 0, OUT_OF_MEMORY(&cause), &cause, &outcome);
        }
    }
    double now = machine_seconds();
    if (now - queue->last_progress > PROGRESS_SECONDS) {
        queue->last_progress = now;
        send_progress(queue);
    }
}
