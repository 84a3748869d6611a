/* Asking a coordinator for a task, and following it to its end. */
#ifndef CORE_WIRE_CLIENT_H
#define CORE_WIRE_CLIENT_H

#include <stdatomic.h>

#include "core/base/log.h"
#include "core/wire/socket.h"
#include "core/wire/task.h"

typedef struct {
    wire_endpoint coordinator;
    const char *plan;
    bytes spec;
    const atomic_bool *stop; /* once set, the task is cancelled */
    void (*show)(void *context, const task_progress *progress);
    void *show_context;
    logger log;
} wire_request;

/* Waits for a coordinator that is unreachable, and asks again one that has restarted. `outcome`
 * starts zeroed, and may have an answer even if the task failed. */
cairn_status wire_run_task(const wire_request *request, task_outcome *outcome, cairn_error *error);

#endif
