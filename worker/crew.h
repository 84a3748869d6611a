/* A worker's computing threads: an OpenMP team in which each thread takes whole jobs, in the order
 * in which they came. A job that wants the whole worker runs alone, outside the team. */
#ifndef WORKER_CREW_H
#define WORKER_CREW_H

#include "worker/job.h"

typedef struct crew crew;

/* `host` must not change while the crew has jobs or a task. */
cairn_status crew_start(const runner_host *host, crew **started, cairn_error *error);
/* Cancels its jobs and waits for them. */
void crew_stop(crew *self);

/* Takes over the job. False if memory ran out. */
bool crew_add(crew *self, job *work);
void crew_cancel(crew *self, uint64_t lease);
/* Cancels every job, and has the runners' state closed once they have returned. */
void crew_end_task(crew *self);
/* Whether that has happened, and no job has come since. */
bool crew_is_idle(crew *self);

typedef ARRAY(uint64_t) lease_list;

/* Replaces `leases` with those of the jobs that are waiting or running. */
void crew_list_leases(crew *self, lease_list *leases);

#endif
