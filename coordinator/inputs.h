/* Getting jobs' inputs to workers: naming those that must be fetched, and delivering them. */
#ifndef COORDINATOR_INPUTS_H
#define COORDINATOR_INPUTS_H

#include "coordinator/task.h"
#include "core/wire/message.h"

/* Lists in `message` the job's scratch inputs and, unless `database` is NULL because the worker
 * reads it in place, the others too. The caller frees message->inputs. */
cairn_status inputs_list(db *database, const task *running, const plan_job *asked,
                         Cairn__Job *message, cairn_error *error);

/* The answer to a fetch. `running` may be NULL. */
wire_parcel inputs_deliver(db *database, task *running, const Cairn__Fetch *fetch);

#endif
