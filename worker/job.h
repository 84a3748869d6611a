/* A job inside a worker: its order, its inputs and its result. */
#ifndef WORKER_JOB_H
#define WORKER_JOB_H

#include "worker/inputs.h"
#include "worker/outbox.h"
#include "worker/runner.h"

/* What a worker's jobs share. */
typedef struct {
    input_sources sources;
    outbox *outgoing;
    double (*clock)(void *context); /* a simulation's, given `sources.context`; else NULL */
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
