/* Describing a coordinator's tasks and workers, for `cairn status`. */
#ifndef COORDINATOR_STATUS_H
#define COORDINATOR_STATUS_H

#include "coordinator/queue.h"

/* Sends a Status. `seconds` is how long the coordinator has run. */
cairn_status status_send(const task_queue *queue, double seconds, const wire_peer *to,
                         cairn_error *error);

#endif
