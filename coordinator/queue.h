/* The tasks that clients have asked for. They run one at a time, in order, and go on if their
 * clients leave. */
#ifndef COORDINATOR_QUEUE_H
#define COORDINATOR_QUEUE_H

#include "coordinator/scheduler.h"

typedef struct {
    scheduler *runs;
    ARRAY(struct request *) requests; /* the first is the running one */
    double last_progress;
} task_queue;

void task_queue_free(task_queue *queue);

/* Takes a message of a kind that clients send. A failure is the sender's fault. */
cairn_status task_queue_hear(task_queue *queue, const wire_message *message, cairn_error *error);

/* Answers for a task that has ended, begins the next, and tells clients how theirs are going. */
void task_queue_advance(task_queue *queue);

#endif
