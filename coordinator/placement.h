/* Choosing a job for a worker so that its host has little to fetch. It goes by the names and sizes
 * of jobs' inputs alone. */
#ifndef COORDINATOR_PLACEMENT_H
#define COORDINATOR_PLACEMENT_H

#include "coordinator/roster.h"

/* A waiting job of `running`, or NULL if none is ready.
 */
task_job *placement_choose(const roster *workers, const member *worker, task *running);

#endif
