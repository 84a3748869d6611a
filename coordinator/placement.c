#include "coordinator/placement.h"

/* Each ready job is given a *home*: the host that lacks the fewest bytes of its inputs. A worker
 * takes the oldest job that is at home with it. If there is none, and it is running short of work,
 * it takes the job that costs least to move. Hosts thus settle on regions of the task's graph. */
enum {
    JOBS_IN_VIEW = 64
};

static uint64_t lack_of(const holdings *host, const task_job *job) {
    return holdings_lack(host, job->weights, job->asked.input_count);
}

static void find_home(const roster *workers, task_job *job) {
    job->home_lack = UINT64_MAX;
    for (size_t i = 0; i < workers->hosts.count; i++) {
        uint64_t lack = lack_of(workers->hosts.items[i], job);
        if (lack < job->home_lack) {
            job->home = workers->hosts.items[i]->store;
            job->home_lack = lack;
        }
    }
}

static task_job *cheapest_to_move(const holdings *host, task_job *first) {
    task_job *best = NULL;
    int64_t least = INT64_MAX;
    for (task_job *job = first; job; job = TAILQ_NEXT(job, link)) {
        int64_t cost = (int64_t)lack_of(host, job) - (int64_t)job->home_lack;
        if (cost < least) {
            best = job;
            least = cost;
        }
    }
    return best;
}

task_job *placement_choose(const roster *workers, const member *worker, task *running) {
    if (!worker->host || workers->hosts.count < 2 || task_shape(running) != JOB_STREAMED)
        return task_ready_jobs(running, 1);
    task_job *first = task_ready_jobs(running, JOBS_IN_VIEW);
    for (task_job *job = first; job; job = TAILQ_NEXT(job, link)) {
        if (!job->home) {
            inputs_weigh(running, job);
            find_home(workers, job);
        }
        if (job->home == worker->store || job->asked.input_count == 0)
            return job;
    }
    bool is_short = worker->leases.count < 2 * (size_t)worker->threads;
    return is_short ? cheapest_to_move(worker->host, first) : NULL;
}
