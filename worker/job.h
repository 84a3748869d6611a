/* A job inside a worker: finding its inputs, and gathering its result. */
#ifndef WORKER_JOB_H
#define WORKER_JOB_H

#include "worker/cache.h"
#include "worker/fetcher.h"
#include "worker/runner.h"

enum {
    JOB_CHECKED_SLOTS = 1 << 18
};

/* What a worker's jobs share. */
typedef struct {
    runner_host host;
    block_cache *cache; /* NULL in the coordinator's own process */
    outbox *outgoing;
    fetcher *fetching;
    /* Fingerprints of blocks that passed their checksums where they now lie, so that each is
     * checked about once however many jobs read it. */
    _Atomic uint64_t *checked;
} job_site;

/* Takes over an envelope that holds a Job, and starts fetching the inputs that the host lacks.
 * NULL if memory ran out. */
job *job_new(const job_site *site, Cairn__Envelope *envelope);
void job_free(job *work);

const Cairn__Job *job_order(const job *work);
/* Safe from any thread. */
void job_cancel(job *work);

void job_begin(job *work, int thread);
/* Posts the result, unless the job was cancelled. */
void job_end(job *work, cairn_status status, const cairn_error *cause);

#endif
