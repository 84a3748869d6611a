#include "coordinator/status.h"

#include <stdlib.h>

#include "core/base/machine.h"

typedef struct {
    Cairn__WorkerStatus message;
    Cairn__Traffic moved;
} worker_entry;

/* What only the running task has. */
typedef struct {
    task_progress progress;
    Cairn__Progress progress_message;
    Cairn__Traffic moved;
} running_entry;

static Cairn__Traffic traffic_message(const traffic *moved) {
    Cairn__Traffic message = CAIRN__TRAFFIC__INIT;
    message.jobs = moved->jobs.count;
    message.retries = moved->retries;
    message.bytes_received = moved->received.count;
    message.bytes_sent = moved->sent.count;
    message.jobs_rate = moved->jobs.rate;
    message.received_rate = moved->received.rate;
    message.sent_rate = moved->sent.rate;
    return message;
}

static Cairn__WorkerStatus *describe_worker(const member *worker, worker_entry *entry) {
    Cairn__WorkerStatus *message = &entry->message;
    cairn__worker_status__init(message);
    message->name = (char *)worker->name;
    message->threads = (uint32_t)worker->threads;
    message->leases = (uint32_t)worker->leases.count;
    message->reads_database = worker->reads_database;
    message->silent_seconds = machine_seconds() - worker->last_heard;
    entry->moved = traffic_message(&worker->moved);
    message->traffic = &entry->moved;
    return message;
}

static Cairn__TaskStatus *describe_task(const queued_task *asked, Cairn__TaskStatus *message) {
    cairn__task_status__init(message);
    message->id = asked->id;
    message->plan = (char *)asked->plan->name;
    message->clients = (uint32_t)asked->clients.count;
    return message;
}

static void describe_running(const task_queue *queue, running_entry *entry,
                             Cairn__TaskStatus *message) {
    const task_outcome *cost = task_cost(queue->runs->running);
    entry->progress = task_progress_now(queue->runs->running);
    entry->progress_message = progress_message(&entry->progress);
    entry->moved = traffic_message(&queue->runs->moved);
    entry->moved.jobs = cost->jobs;
    entry->moved.retries = cost->retries;
    entry->moved.bytes_received = cost->bytes_received;
    entry->moved.bytes_sent = cost->bytes_sent;
    message->running = true;
    message->seconds = machine_seconds() - queue->began;
    message->rate = queue->work.rate;
    message->progress = &entry->progress_message;
    message->traffic = &entry->moved;
}

cairn_status status_send(const task_queue *queue, double seconds, const wire_peer *to,
                         cairn_error *error) {
    const scheduler *runs = queue->runs;
    Cairn__Traffic moved = traffic_message(&runs->moved);
    Cairn__Status message = CAIRN__STATUS__INIT;
    message.database_path = (char *)db_path(runs->host.database);
    message.seconds = seconds;
    message.traffic = &moved;
    message.n_tasks = queue->tasks.count;
    message.n_workers = runs->workers.members.count;
    /* The pointers that protobuf-c wants, then what they point to. */
    message.tasks = calloc(message.n_tasks + 1, sizeof(void *) + sizeof(Cairn__TaskStatus));
    message.workers = calloc(message.n_workers + 1, sizeof(void *) + sizeof(worker_entry));
    bool allocated = message.tasks && message.workers;
    if (allocated) {
        Cairn__TaskStatus *tasks = (void *)(message.tasks + message.n_tasks);
        worker_entry *workers = (void *)(message.workers + message.n_workers);
        for (size_t i = 0; i < message.n_tasks; i++)
            message.tasks[i] = describe_task(queue->tasks.items[i], &tasks[i]);
        for (size_t i = 0; i < message.n_workers; i++)
            message.workers[i] = describe_worker(runs->workers.members.items[i], &workers[i]);
        running_entry running;
        if (runs->running)
            describe_running(queue, &running, &tasks[0]);
        wire_send(runs->socket, to, WIRE_ENVELOPE(STATUS, status, &message));
    }
    free(message.tasks);
    free(message.workers);
    return allocated ? CAIRN_OK : OUT_OF_MEMORY(error);
}
