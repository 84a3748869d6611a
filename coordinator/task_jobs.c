/* A task's jobs, from when the plan gives them until they are done or given up. */
#include <stdlib.h>

#include "coordinator/task_state.h"
#include "core/base/units.h"

enum {
    MAX_RETRIES = 100,
    MAX_FAILURES = 3
};
/* Workers often die together. A lost job waits until the others' deaths have been noticed. */
static const double REST_SECONDS = 0.25;
/* No job is given out while more than this, or an eighth of the budget, waits for the disk. */
#define MAX_UNWRITTEN (192 * MIB)

static void unlist(task *self, task_job *job) {
    job_list *list = job->lease             ? &self->leased
                     : job->rests_until > 0 ? &self->resting
                                            : &self->waiting;
    TAILQ_REMOVE(list, job, link);
    self->waiting_count -= list == &self->waiting;
}

static void drop_job(task *self, task_job *job) {
    unlist(self, job);
    if (job->lease)
        self->host->revoke(self->host->context, job);
    free(job);
}

void task_drop_jobs(task *self) {
    job_list *lists[] = {&self->waiting, &self->resting, &self->leased};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (task_job *job = TAILQ_FIRST(lists[i]), *next; job; job = next) {
            next = TAILQ_NEXT(job, link);
            drop_job(self, job);
        }
    }
}

static task_job *copy_job(const plan_job *asked) {
    size_t inputs_size = asked->input_count * sizeof(db_key), name_size = strlen(asked->runner) + 1;
    size_t weights_size = asked->input_count * sizeof(block_weight);
    task_job *job = malloc(sizeof *job + weights_size + inputs_size + name_size + asked->spec.size);
    if (!job)
        return NULL;
    *job = (task_job){.asked = *asked, .weights = (block_weight *)(job + 1)};
    uint8_t *inputs = (uint8_t *)(job + 1) + weights_size, *name = inputs + inputs_size,
            *spec = name + name_size;
    job->asked.inputs = inputs_size ? memcpy(inputs, asked->inputs, inputs_size) : NULL;
    job->asked.runner = memcpy(name, asked->runner, name_size);
    job->asked.spec.data =
        asked->spec.size ? memcpy(spec, asked->spec.data, asked->spec.size) : NULL;
    return job;
}

/* False if it had no job. */
static bool ask_plan(task *self) {
    plan_job asked = {0};
    cairn_error error;
    cairn_status status = self->type->next(self->plan, &asked, &error);
    task_job *job = NULL;
    if (status == CAIRN_OK && asked.runner && !(job = copy_job(&asked)))
        status = OUT_OF_MEMORY(&error);
    if (job) {
        TAILQ_INSERT_TAIL(&self->waiting, job, link);
        self->waiting_count++;
    }
    task_conclude(self, status, &error);
    return job != NULL;
}

task_job *task_ready_jobs(task *self, size_t wanted) {
    if (self->stopped)
        return NULL;
    uint64_t backlog = committer_look(self->writer, NULL).waiting;
    uint64_t limit = MIN(MAX_UNWRITTEN, self->host->memory / 8);
    if (backlog > limit / 2)
        committer_hurry(self->writer);
    if (backlog > limit)
        return NULL;
    while (!self->stopped && self->waiting_count < wanted && ask_plan(self)) {
    }
    return TAILQ_FIRST(&self->waiting);
}

void task_job_leased(task *self, task_job *job, struct lease *granted) {
    unlist(self, job);
    job->lease = granted;
    TAILQ_INSERT_TAIL(&self->leased, job, link);
}

static cairn_status judge(const task_job *job, const cairn_error *cause, cairn_error *error) {
    if (job->failures >= MAX_FAILURES)
        return FAIL(error, CAIRN_FAILED, "%s", cause->message);
    if (job->deaths >= JOB_MAX_DEATHS)
        return FAIL(error, CAIRN_FAILED,
                    "a %s job was lost %d times, each with a worker's death; see their logs and "
                    "their --memory",
                    job->asked.runner, job->deaths);
    if (job->retries >= MAX_RETRIES)
        return FAIL(error, CAIRN_FAILED, "a %s job was lost %d times; the last time, %s",
                    job->asked.runner, job->retries, cause->message);
    return CAIRN_OK;
}

void task_job_retry(task *self, task_job *job, job_mishap mishap, uint64_t process,
                    const cairn_error *cause) {
    unlist(self, job);
    job->lease = NULL;
    job->rests_until = task_seconds(self) + (mishap == JOB_ORPHANED ? REST_SECONDS : 0);
    TAILQ_INSERT_TAIL(&self->resting, job, link);
    self->outcome.retries++;
    job->retries += mishap != JOB_RETURNED;
    job->failures += mishap == JOB_FAILED;
    if (mishap == JOB_ORPHANED)
        job->dead[job->deaths++] = process;
    cairn_error error;
    if (judge(job, cause, &error) != CAIRN_OK)
        task_stop(self, CAIRN_FAILED, &error);
}

void task_acquit(task *self, uint64_t process) {
    job_list *lists[] = {&self->waiting, &self->resting, &self->leased};
    for (size_t i = 0; process && i < COUNT_OF(lists); i++) {
        task_job *job;
        TAILQ_FOREACH (job, lists[i], link)
            for (int k = job->deaths; k-- > 0;)
                if (job->dead[k] == process)
                    job->dead[k] = job->dead[--job->deaths];
    }
}

void task_wake_jobs(task *self) {
    double now = task_seconds(self);
    for (task_job *job = TAILQ_FIRST(&self->resting), *next; job; job = next) {
        next = TAILQ_NEXT(job, link);
        if (now < job->rests_until)
            continue;
        unlist(self, job);
        job->rests_until = 0;
        TAILQ_INSERT_HEAD(&self->waiting, job, link);
        self->waiting_count++;
    }
}

void task_deserted(task *self) {
    const task_job *job = TAILQ_FIRST(&self->waiting);
    while (job && job->deaths < 2)
        job = TAILQ_NEXT(job, link);
    cairn_error error;
    if (job)
        task_stop(self,
                  FAIL(&error, CAIRN_FAILED,
                       "a %s job was lost %d times and no worker is left; it may be what ends "
                       "them, so see their logs and their --memory",
                       job->asked.runner, job->deaths),
                  &error);
}

static task_job *find_job(job_list *list, uint64_t id) {
    task_job *job;
    TAILQ_FOREACH (job, list, link)
        if (job->asked.id == id)
            break;
    return job;
}

void task_cancel_job(task *host, uint64_t id) {
    task_job *job = find_job(&host->leased, id);
    if (job || (job = find_job(&host->waiting, id)) || (job = find_job(&host->resting, id)))
        drop_job(host, job);
}
