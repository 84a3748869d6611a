/* The contract between the scheduler, which knows no game, and a plan, which knows one kind of
 * task. A plan hands out ready jobs and takes their results. It keeps nothing that it cannot
 * rebuild from the database, so running a task again resumes it.
 *
 * coordinator/GAME/NAME_plan.c defines `const plan_type GAME_NAME_plan`. All its functions are
 * called from the scheduler's thread, and should return within milliseconds. */
#ifndef COORDINATOR_PLAN_H
#define COORDINATOR_PLAN_H

#include "core/store/db.h"
#include "core/wire/task.h"
#include "schema/cluster.pb-c.h"

/* The scheduler's side of a running plan. */
typedef struct task task;

/* The scheduler copies it, and runs it until a result comes, however many workers that takes. */
typedef struct {
    uint64_t id; /* the plan's own name for it, unique among the task's unfinished jobs */
    const char *runner;
    bytes spec;
    const db_key *inputs; /* stored, accepted or scratch blocks that the runner will ask for */
    size_t input_count;
    bool on_demand;  /* it may read few of them: the worker is just told which shards hold them */
    uint64_t memory; /* the most that it allocates; a worker runs no more at once than fit */

    /* Among shards, each of which prefers a stretch of (0, 1]. Jobs that read each other's blocks
     * should lie close, and those that are ready together should lie evenly. 0 for anywhere. */
    double place;
    /* About how many threads it and its like can keep busy, or 0 for any number. They are spread
     * over no more shards than that needs, since inputs from afar delay a job. */
    uint32_t breadth;
    uint64_t shard; /* unless 0, it runs there alone, and the task is busy if that is away */

    bool has_more; /* with no runner: the plan is still looking, and is to be asked again at once */
} plan_job;

typedef struct {
    const char *key;
    uint64_t size; /* of its payload */
    bool scratch;
} plan_block;

typedef struct {
    uint64_t id;
    bytes summary;
    const plan_block *blocks; /* the scheduler stores them, or records their shard */
    size_t block_count;
} plan_result;

typedef struct {
    const char *name;
    job_shape shape;
    bool only_reads; /* its jobs have no outputs, so a shard that is full can do them */
    bool transient;  /* its tasks are not resumed after the coordinator restarts */

    /* Optional. Gives what the keys that the task writes start with, or "" if no other task can
     * disturb it. Tasks whose claims overlap take turns. Without this, or if it is false, the task
     * runs alone. */
    bool (*claims)(bytes spec, db_key *prefix);
    /* Reads the task's spec and what the database holds already. Refuses what cannot be done.
     * If it fails after setting `*plan`, `close` is still called. A plan is closed and opened again
     * whenever a shard loses a block, once all that it wrote is committed. */
    cairn_status (*open)(task *host, bytes spec, void **plan, cairn_error *error);
    void (*close)(void *plan);

    /* Called when a worker has room. Leaves `job->runner` NULL if no job is ready. */
    cairn_status (*next)(void *plan, plan_job *job, cairn_error *error);
    /* Takes a job's one result. Its durable blocks and all that this call writes go into one
     * transaction. All its blocks can be listed as inputs at once. */
    cairn_status (*accept)(void *plan, const plan_result *result, cairn_error *error);
    /* Optional. The job's blocks will be durable no later than anything that is written from now
     * on. Mostly they are so already, which lets jobs read them in place; it is called sooner if a
     * command's own worker would be idle. */
    cairn_status (*committed)(void *plan, uint64_t id, cairn_error *error);
    /* Optional. Takes what a running job sent with job_report. May come again if the job does. */
    cairn_status (*report)(void *plan, uint64_t id, bytes report, cairn_error *error);
    /* Optional. Called about every 20 ms. */
    cairn_status (*tick)(void *plan, cairn_error *error);

    /* Once this is true, jobs still out are cancelled, and the task ends when its writes have. */
    bool (*finished)(const void *plan);
    void (*progress)(const void *plan, task_progress *progress);
    /* Optional. The answer for the client; also called when the task is interrupted. */
    void (*outcome)(const void *plan, buffer *answer);

    /* Optional. If the lost block `key` is of a table that this plan builds, appends the spec of
     * the task that makes the table whole; else returns CAIRN_MISSING. It is asked of one key for
     * each table, which is taken to be all the keys that agree up to their second slash. */
    cairn_status (*mends)(block_source *records, const char *key, buffer *spec, cairn_error *error);
} plan_type;

/* For reading. If it is open as DB_READ, the task's writes are dropped. */
db *task_database(const task *host);
/* The task's budget for working memory. Scratch blocks past a quarter of it go to disk. */
uint64_t task_memory(const task *host);
/* Refuses to go on unless `needed` bytes more fit on the database's disk, or in its shards. */
cairn_status task_check_room(task *host, uint64_t needed, cairn_error *error);
/* The time. Plans use no other clock, so that they can be simulated. */
double task_seconds(const task *host);
/* The workers now connected, and their threads in all. */
int task_workers(const task *host);
int task_threads(const task *host);

/* As block_get_message, but it also sees the task's writes that are not yet committed. */
cairn_status task_get_message(const task *host, const char *key,
                              const ProtobufCMessageDescriptor *type, void *message,
                              cairn_error *error);

/* Writes a record; the scheduler seals it. The writes of one call of the plan are atomic, and all
 * are committed in order. A failure fails the task. */
void task_put(task *host, const char *key, bytes payload);
void task_put_message(task *host, const char *key, const ProtobufCMessage *message);
/* Deletes a record, or a block wherever it is. */
void task_delete(task *host, const char *key);

/* Withdraws a job. The plan hears no more of it. */
void task_cancel_job(task *host, uint64_t id);
/* Frees a scratch block that no unfinished job needs. The rest go when the task ends. */
void task_drop_scratch(task *host, const char *key);

/* Shards. A database that has none has no blocks in its catalogue either. */

/* The `index`th, or NULL past the last. */
const Cairn__Shard *task_shard(const task *host, size_t index);
/* Gives that shard nothing more to keep, and has it forgotten if the task leaves it empty. */
void task_drain_shard(task *host, uint64_t id);

/* Whether the database has that block anywhere, or has lost it. It sees the task's own writes. */
bool task_has_block(const task *host, const char *key);
/* Whether any block is lost, and whether that one is. A lost block stays so until a job makes it
 * again or it is deleted. No job may list one as an input. */
bool task_has_losses(const task *host);
bool task_is_lost(const task *host, const char *key);

/* Visits the catalogue's stored blocks whose keys start with `prefix`, in no particular order,
 * until a visit fails. A visit may delete the block that it is given, and no other. */
typedef cairn_status task_block_visitor(void *context, const Cairn__BlockRef *block,
                                        cairn_error *error);
cairn_status task_each_block(const task *host, const char *prefix, task_block_visitor *visit,
                             void *context, cairn_error *error);

#endif
