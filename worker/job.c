#include "worker/job.h"

#include <stdlib.h>
#include <xxhash.h>

#include "core/base/machine.h"
#include "core/store/seal.h"

/* An input that the job cannot read from the database: in the host's cache, or fetched. */
typedef struct {
    bytes cached;
    fetch *fetched;
} listed_input;

struct job {
    const job_site *site;
    Cairn__Envelope *envelope;
    atomic_bool cancelled;
    int thread;
    double started;
    listed_input *inputs; /* one for each of the order's */
    block_cache_view cache_view;

    pthread_mutex_t lock; /* guards the rest */
    db_snapshot *snapshot;
    ARRAY(fetch *) late_fetches;
    wire_blocks outputs;
    buffer summary;
};

static bool request_inputs(job *work) {
    const job_site *site = work->site;
    const Cairn__Job *order = job_order(work);
    work->inputs = calloc(order->n_inputs + 1, sizeof *work->inputs);
    for (size_t i = 0; work->inputs && i < order->n_inputs; i++) {
        const Cairn__BlockRef *name = order->inputs[i];
        listed_input *input = &work->inputs[i];
        if (site->cache)
            input->cached = block_cache_get(site->cache, &work->cache_view, name->key, name->stamp);
        if (!input->cached.data &&
            !(input->fetched = fetcher_ask(site->fetching, name->key, name->stamp)))
            return false;
    }
    return work->inputs != NULL;
}

job *job_new(const job_site *site, Cairn__Envelope *envelope) {
    job *work = malloc(sizeof *work);
    if (!work) {
        cairn__envelope__free_unpacked(envelope, NULL);
        return NULL;
    }
    *work = (job){.site = site, .envelope = envelope, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (request_inputs(work))
        return work;
    job_free(work);
    return NULL;
}

void job_free(job *work) {
    for (size_t i = 0; work->inputs && i < job_order(work)->n_inputs; i++)
        fetcher_release(work->site->fetching, work->inputs[i].fetched);
    for (size_t i = 0; i < work->late_fetches.count; i++)
        fetcher_release(work->site->fetching, work->late_fetches.items[i]);
    free(work->inputs);
    free(work->late_fetches.items);
    block_cache_view_close(&work->cache_view);
    db_snapshot_close(work->snapshot);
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

void job_cancel(job *work) {
    work->cancelled = true;
    fetcher_wake(work->site->fetching);
}

bool job_cancelled(const job *work) {
    return atomic_load_explicit(&work->cancelled, memory_order_relaxed);
}

static cairn_status check_once(const job *work, const char *key, bytes sealed, bytes *payload,
                               cairn_error *error) {
    /* The task is part of it, so that a later task finds damage that was done in between. */
    uint64_t place[] = {job_order(work)->task, (uintptr_t)sealed.data, sealed.size,
                        sealed.size >= 8 ? load_u64(sealed.data + sealed.size - 8) : 0};
    uint64_t fingerprint = XXH3_64bits_withSeed(key, strlen(key), XXH3_64bits(place, sizeof place));
    _Atomic uint64_t *slot = &work->site->checked[fingerprint % JOB_CHECKED_SLOTS];
    if (atomic_load_explicit(slot, memory_order_relaxed) != fingerprint) {
        TRY(seal_check(key, sealed, NULL, error));
        atomic_store_explicit(slot, fingerprint, memory_order_relaxed);
    }
    *payload = seal_payload(sealed);
    return CAIRN_OK;
}

static cairn_status await(job *work, fetch *wanted, const char *key, bytes *payload,
                          cairn_error *error) {
    bytes sealed;
    TRY(fetcher_wait(work->site->fetching, wanted, &work->cancelled, &sealed, error));
    return check_once(work, key, sealed, payload, error);
}

static cairn_status fetch_now(job *work, const char *key, bytes *payload, cairn_error *error) {
    fetch *wanted = fetcher_ask(work->site->fetching, key, 0);
    pthread_mutex_lock(&work->lock);
    bool held = wanted && ARRAY_PUSH(&work->late_fetches, wanted);
    pthread_mutex_unlock(&work->lock);
    if (held)
        return await(work, wanted, key, payload, error);
    fetcher_release(work->site->fetching, wanted);
    return OUT_OF_MEMORY(error);
}

static cairn_status read_in_place(job *work, const char *key, bytes *payload, cairn_error *error) {
    bytes sealed;
    pthread_mutex_lock(&work->lock);
    cairn_status status = work->snapshot
                              ? CAIRN_OK
                              : db_snapshot_open(work->site->host.database, &work->snapshot, error);
    if (status == CAIRN_OK)
        status = db_get_sealed(work->snapshot, key, &sealed, error);
    pthread_mutex_unlock(&work->lock);
    return status == CAIRN_OK ? check_once(work, key, sealed, payload, error) : status;
}

static cairn_status find_input(job *work, const char *key, bytes *payload, cairn_error *error) {
    const Cairn__Job *order = job_order(work);
    for (size_t i = 0; i < order->n_inputs; i++) {
        if (strcmp(order->inputs[i]->key, key) != 0)
            continue;
        if (work->inputs[i].fetched)
            return await(work, work->inputs[i].fetched, key, payload, error);
        if (check_once(work, key, work->inputs[i].cached, payload, NULL) == CAIRN_OK)
            return CAIRN_OK;
        return fetch_now(work, key, payload, error); /* which also mends the cache */
    }
    return work->site->host.database ? read_in_place(work, key, payload, error)
                                     : fetch_now(work, key, payload, error);
}

cairn_status job_input(job *work, const char *key, bytes *payload, cairn_error *error) {
    cairn_status status = find_input(work, key, payload, error);
    return status == CAIRN_MISSING ? db_lost(key, error) : status;
}

cairn_status job_output(job *work, const char *key, buffer *payload, bool scratch,
                        cairn_error *error) {
    wire_block *block = wire_block_seal(key, payload);
    if (!block)
        return OUT_OF_MEMORY(error);
    block->scratch = scratch;
    if (work->site->cache && !work->site->host.database)
        block_cache_put(work->site->cache, key, block->sealed); /* it is likely an input soon */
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
    work->started = machine_seconds();
}

void job_end(job *work, cairn_status status, const cairn_error *cause) {
    if (job_cancelled(work))
        return;
    cairn_error lack;
    if (status == CAIRN_OK && work->summary.failed) {
        status = OUT_OF_MEMORY(&lack);
        cause = &lack;
    }
    Cairn__Failure failure = wire_failure(status, cause);
    Cairn__Result result = CAIRN__RESULT__INIT;
    result.lease = job_order(work)->lease;
    result.failure = status == CAIRN_OK ? NULL : &failure;
    result.summary = bytes_to_field(buffer_bytes(&work->summary));
    result.seconds = machine_seconds() - work->started;
    outbox_post(work->site->outgoing, WIRE_ENVELOPE(RESULT, result, &result),
                status == CAIRN_OK ? &work->outputs : NULL);
}
