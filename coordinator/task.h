/* A running task, as the scheduler sees it: a plan, the jobs that it has given out, and its writes.
 * It knows nothing of sockets or workers. */
#ifndef COORDINATOR_TASK_H
#define COORDINATOR_TASK_H

#include "coordinator/jobs.h"
#include "coordinator/writes.h"

/* What a task needs of the scheduler. */
typedef struct {
    transport *outside;
    catalogue blocks; /* and its database */
    uint64_t memory;
    bool shares_memory;        /* among the slots; else it never has two tasks */
    task *running[TASK_SLOTS]; /* NULL where a slot is free */
    int workers, threads;
    /* Ends the lease of a job that is no longer wanted. */
    void (*revoke)(void *context, task_job *job);
    void *context;
} task_host;

struct task {
    task_host *host;
    uint64_t id; /* as workers know it; new at each opening, so that they start afresh too */
    int slot;
    uint64_t memory;
    const plan_type *type;
    bytes spec;
    void *plan;
    enum {
        TASK_OPENING,  /* the plan is closed, and is opened when nothing is left to commit */
        TASK_CLEARING, /* shards have yet to hear what it deleted on opening, and may make again */
        TASK_WORKING,
        TASK_STOPPED
    } stage;
    bool has_plan; /* one that opened without failing */
    bool has_more; /* as the plan said in this turn */
    int openings;
    uint64_t losses_seen;
    uint64_t room_needed; /* what task_check_room was last asked, less what has been made since */
    uint64_t drained;     /* as task_drain_shard was told */

    job_board jobs;
    task_writes writes;
    task_outcome outcome; /* the counts so far */
    cairn_status status;
    cairn_error error;
};

/* for (task *running = NULL; (running = task_host_next(host, running));) */
task *task_host_next(const task_host *host, const task *after);
/* The bytes that may still be stored, beyond what the tasks other than `asker` will need. */
uint64_t task_host_room(const task_host *host, const task *asker);

/* Every plan, ended by NULL. */
extern const plan_type *const plan_types[];
/* NULL if there is no such plan. */
const plan_type *plan_find(const char *name);

/* Takes the lowest free slot, which there must be. `spec` must outlive it. NULL only if memory ran
 * out: a task that the plan refuses has simply ended. */
task *task_open(task_host *host, const plan_type *type, bytes spec);
void task_close(task *self);

/* Asks the plan for jobs until `wanted` have no worker, and returns the first of `jobs.waiting`.
 * NULL if there is none, or if too much waits for the disk. */
task_job *task_ready_jobs(task *self, size_t wanted);
/* For a worker with no job waiting: lets the plan go on from a job whose blocks are not durable
 * yet, and so must be fetched. False if that would not help. */
bool task_run_ahead(task *self);
void task_job_leased(task_job *job, struct lease *granted);
/* As job_board_retry. Too many mishaps fail the task. */
void task_job_retry(task_job *job, job_mishap mishap, uint64_t process, const cairn_error *cause);
/* Frees the job, and takes `sent`, whose seals must have been checked. `holder` is the shard that
 * has the result's `kept` blocks. */
void task_job_done(task_job *job, const Cairn__Result *result, wire_blocks *sent,
                   catalogue_shard *holder);
/* May free the job. */
void task_job_reported(task_job *job, bytes report);
/* Withdraws it, and frees it. */
void task_job_drop(task_job *job);

/* Tells the plan of finished commits, of lost blocks and, if `tick`, of the passing of time. */
void task_advance(task *self, bool tick);
/* Withdraws the jobs. What was accepted is still written. The first cause is the one kept. */
void task_stop(task *self, cairn_status status, const cairn_error *cause);
bool task_has_ended(task *self);

task_progress task_progress_now(const task *self);
/* Once it has ended. The caller frees the answer. */
cairn_status task_result(task *self, task_outcome *outcome, cairn_error *error);

#endif
