#include "worker/job.h"

#include <stdlib.h>

#include "core/base/machine.h"
#include "core/store/seal.h"

struct job {
    const job_site *site;
    Cairn__Envelope *envelope;
    atomic_bool cancelled;
    int thread;
    double started;
    job_inputs inputs;

    pthread_mutex_t lock; /* guards the rest */
    wire_blocks outputs;
    buffer summary;
};

job *job_new(const job_site *site, Cairn__Envelope *envelope) {
    job *work = malloc(sizeof *work);
    if (!work) {
        cairn__envelope__free_unpacked(envelope, NULL);
        return NULL;
    }
    *work = (job){.site = site, .envelope = envelope, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (job_inputs_request(&work->inputs, &site->sources, envelope->job, &work->cancelled))
        return work;
    job_free(work);
    return NULL;
}

void job_free(job *work) {
    job_inputs_free(&work->inputs);
    wire_blocks_free(&work->outputs);
    buffer_free(&work->summary);
    cairn__envelope__free_unpacked(work->envelope, NULL);
    free(work);
}

const Cairn__Job *job_order(const job *work) {
    return work->envelope->job;
}

bytes job_spec(const job *work) {
    return bytes_of_field(job_order(work)->spec);
}

int job_thread(const job *work) {
    return work->thread;
}

double job_seconds(const job *work) {
    const job_site *site = work->site;
    return site->clock ? site->clock(site->sources.context) : machine_seconds();
}

void job_cancel(job *work) {
    work->cancelled = true;
    fetcher_wake(work->site->sources.fetching);
}

bool job_cancelled(const job *work) {
    return atomic_load_explicit(&work->cancelled, memory_order_relaxed);
}

cairn_status job_input(job *work, const char *key, bytes *payload, cairn_error *error) {
    return job_inputs_get(&work->inputs, key, payload, error);
}

cairn_status job_output(job *work, const char *key, buffer *payload, bool scratch,
                        cairn_error *error) {
    if (seal_size(payload->size) > WIRE_MAX_FRAME) {
        buffer_free(payload);
        return FAIL(error, CAIRN_BAD_INPUT, "the block %s passes the limit of %d MiB", key,
                    WIRE_MAX_FRAME >> 20);
    }
    wire_block *block = wire_block_seal(key, payload);
    if (!block)
        return OUT_OF_MEMORY(error);
    block->scratch = scratch;
    if (work->site->sources.cache)
        block_cache_put(work->site->sources.cache, key,
                        block->sealed); /* it is likely an input soon */
    pthread_mutex_lock(&work->lock);
    bool added = wire_blocks_add(&work->outputs, block);
    pthread_mutex_unlock(&work->lock);
    return added ? CAIRN_OK : OUT_OF_MEMORY(error);
}

void job_summarise(job *work, const ProtobufCMessage *summary) {
    pthread_mutex_lock(&work->lock);
    work->summary.size = 0;
    buffer_pack(&work->summary, summary);
    pthread_mutex_unlock(&work->lock);
}

void job_report(job *work, const ProtobufCMessage *report) {
    buffer packed = {0};
    buffer_pack(&packed, report);
    Cairn__Report message = CAIRN__REPORT__INIT;
    message.lease = job_order(work)->lease;
    message.report = bytes_to_field(buffer_bytes(&packed));
    if (!packed.failed && !job_cancelled(work))
        outbox_post(work->site->outgoing, WIRE_ENVELOPE(REPORT, report, &message), NULL);
    buffer_free(&packed);
}

void job_begin(job *work, int thread) {
    work->thread = thread;
    work->started = job_seconds(work);
}

void job_end(job *work, cairn_status status, const cairn_error *cause) {
    if (job_cancelled(work))
        return;
    cairn_error own;
    cairn_status soundness = job_inputs_confirm(&work->inputs, &own);
    if (soundness == CAIRN_OK && work->summary.failed)
        soundness = OUT_OF_MEMORY(&own);
    if (soundness != CAIRN_OK) {
        status = soundness;
        cause = &own;
    }
    Cairn__Failure failure = wire_failure(status, cause);
    Cairn__Result result = CAIRN__RESULT__INIT;
    result.lease = job_order(work)->lease;
    result.failure = status == CAIRN_OK ? NULL : &failure;
    result.summary = bytes_to_field(buffer_bytes(&work->summary));
    result.seconds = job_seconds(work) - work->started;
    outbox_post(work->site->outgoing, WIRE_ENVELOPE(RESULT, result, &result),
                status == CAIRN_OK ? &work->outputs : NULL);
}
