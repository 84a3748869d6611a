#include "worker/site.h"

#include <stdlib.h>
#include <xxhash.h>

#include "core/base/machine.h"
#include "core/store/seal.h"

enum {
    CHECKED_SLOTS = 1 << 18,
    SECOND_BITS = 0xff /* of a slot: when its block was last known to be in memory */
};

typedef struct {
    range_claim claim; /* of one on another shard */
    fetch *fetched;
    bytes cached;
    bool used; /* from the cache */
} listed_input;

/* One that is fetched on the spot. */
typedef struct {
    db_key key;
    fetch *fetched;
    range_claim claim; /* if the coordinator said that a shard has it */
} late_input;

typedef struct {
    worker_site *site;
    const Cairn__Job *order;
    const atomic_bool *cancelled;
    size_t settled; /* so many of the listed are known to be */

    pthread_mutex_t lock; /* guards the rest */
    bool gathered;
    block_cache_view view;
    block_source *snapshot, *own;
    ARRAY(late_input *) late;
    const Cairn__BlockRef *unread; /* the last that a shard did not give, and why: */
    cairn_status unread_status;
    listed_input listed[];
} inputs;

job *site_take_job(worker_site *self, Cairn__Envelope *envelope) {
    job *work = job_new(&self->site, envelope);
    if (!work)
        return NULL;
    const Cairn__Job *order = job_order(work);
    inputs *own = work->inputs = calloc(1, sizeof *own + order->n_inputs * sizeof(listed_input));
    if (!own) {
        job_free(work);
        return NULL;
    }
    *own = (inputs){self, order, &work->cancelled, .lock = PTHREAD_MUTEX_INITIALIZER};
    bool asked = true;
    for (size_t i = 0; asked && i < order->n_inputs; i++) {
        const Cairn__BlockRef *name = own->listed[i].claim.name = order->inputs[i];
        if (!name->shard &&
            !(self->cache && block_cache_get(self->cache, &own->view, name->key, name->stamp).data))
            asked = (own->listed[i].fetched = fetcher_ask(self->fetching, name, false)) != NULL;
    }
    block_cache_view_close(&own->view); /* a job that waits must not pin pages */
    if (asked)
        return work;
    site_free_job(work);
    return NULL;
}

static void free_late_input(inputs *self, late_input *input) {
    if (self->unread == input->claim.name)
        self->unread = NULL;
    range_cache_release(self->site->ranges, &input->claim, false);
    fetcher_release(self->site->fetching, input->fetched);
    free(input);
}

static void release_input(job_site *site, job *work, const char *key) {
    (void)site;
    inputs *self = work->inputs;
    pthread_mutex_lock(&self->lock);
    for (size_t i = self->late.count; i-- > 0;) {
        if (strcmp(self->late.items[i]->key.text, key) == 0) {
            free_late_input(self, self->late.items[i]);
            self->late.items[i] = self->late.items[--self->late.count];
        }
    }
    pthread_mutex_unlock(&self->lock);
}

void site_free_job(job *work) {
    inputs *self = work->inputs;
    for (size_t i = 0; i < self->order->n_inputs; i++) {
        fetcher_release(self->site->fetching, self->listed[i].fetched);
        range_cache_release(self->site->ranges, &self->listed[i].claim, true);
    }
    for (size_t i = 0; i < self->late.count; i++)
        free_late_input(self, self->late.items[i]);
    free(self->late.items);
    block_cache_view_close(&self->view);
    block_source_close(self->snapshot);
    block_source_close(self->own);
    free(self);
    job_free(work);
}

void site_wake(worker_site *self) {
    pthread_mutex_lock(&self->lock);
    pthread_cond_broadcast(&self->arrived);
    pthread_mutex_unlock(&self->lock);
}

void site_cancel_job(job *work) {
    worker_site *site = (worker_site *)work->site;
    work->cancelled = true;
    fetcher_wake(site->fetching);
    site_wake(site);
}

static void want(job_site *site, job *work, size_t input, block_range range) {
    (void)site;
    range_claim_want(&((inputs *)work->inputs)->listed[input].claim, range);
}

static cairn_status fetch_wanted(job_site *site, job *work, cairn_error *error) {
    inputs *self = work->inputs;
    ARRAY(range_claim *) claims = {0};
    bool fits = true;
    for (size_t i = 0; fits && i < self->order->n_inputs; i++) {
        range_claim *claim = &self->listed[i].claim;
        if (!job_is_remote(work, claim->name))
            continue;
        if (work->surveyed && !claim->wanted && job_find_input(work, claim->name->key) == i)
            range_claim_want_all(claim);
        fits = ARRAY_PUSH(&claims, claim);
    }
    fits = fits && range_cache_ask(((worker_site *)site)->ranges, claims.items, claims.count);
    free(claims.items);
    self->settled = 0;
    return fits ? CAIRN_OK : OUT_OF_MEMORY(error);
}

bool site_job_is_ready(job *work) {
    inputs *self = work->inputs;
    while (self->settled < self->order->n_inputs &&
           range_claim_is_settled(&self->listed[self->settled].claim))
        self->settled++;
    return self->settled == self->order->n_inputs || job_cancelled(work);
}

/* Waits for the fetches, so that one view of the cache shows all that went there, and then asks
 * again for whatever has been evicted since the job came. */
static cairn_status gather(inputs *self, cairn_error *error) {
    const worker_site *site = self->site;
    for (size_t i = 0; i < self->order->n_inputs; i++) {
        listed_input *input = &self->listed[i];
        fetched_block got;
        if (input->fetched &&
            fetcher_wait(site->fetching, input->fetched, self->cancelled, &got, NULL) == CAIRN_OK &&
            !got.sealed.data && !got.elsewhere) {
            fetcher_release(site->fetching, input->fetched);
            input->fetched = NULL;
        }
    }
    for (size_t i = 0; i < self->order->n_inputs; i++) {
        listed_input *input = &self->listed[i];
        const Cairn__BlockRef *name = self->order->inputs[i];
        if (name->shard)
            continue;
        if (!input->fetched)
            input->cached = block_cache_get(site->cache, &self->view, name->key, name->stamp);
        if (!input->fetched && !input->cached.data &&
            !(input->fetched = fetcher_ask(site->fetching, name, true)))
            return OUT_OF_MEMORY(error);
    }
    self->gathered = true;
    return CAIRN_OK;
}

/* Unless `afresh`, a block is checked about once however many jobs read it, and the system is asked
 * at most once a second whether it is still in memory. */
static cairn_status check(const inputs *self, const char *key, bytes sealed, bool afresh,
                          cairn_error *error) {
    __builtin_prefetch(sealed.data); /* for the runner */
    /* The task is part of it, so that a later task finds damage that was done in between. */
    uint64_t place[] = {self->order->task, (uintptr_t)sealed.data, sealed.size};
    uint64_t hash = XXH3_64bits_withSeed(key, strlen(key), XXH3_64bits(place, sizeof place));
    _Atomic uint64_t *slot = &self->site->checked[hash % CHECKED_SLOTS];
    uint64_t second = (uint64_t)machine_seconds() & SECOND_BITS;
    uint64_t last_checksum = sealed.size >= 8 ? load_u64(sealed.data + sealed.size - 8) : 0;
    uint64_t fingerprint = ((hash ^ last_checksum) & ~(uint64_t)SECOND_BITS) | second;
    uint64_t known = atomic_load_explicit(slot, memory_order_relaxed);
    if (!afresh && (known ^ fingerprint) <= SECOND_BITS) {
        if (known != fingerprint && atomic_compare_exchange_strong(slot, &known, fingerprint))
            machine_will_read(sealed.data, sealed.size);
        return CAIRN_OK;
    }
    cairn_status status = seal_check(key, sealed, NULL, error);
    atomic_store_explicit(slot, status == CAIRN_OK ? fingerprint : 0, memory_order_relaxed);
    return status;
}

/* From the host's shard or else the coordinator's database, through a source that the job keeps. */
static cairn_status read_in_place(inputs *self, bool from_shard, const char *key, bytes *payload,
                                  cairn_error *error) {
    block_source **source = from_shard ? &self->own : &self->snapshot;
    bytes sealed = {0};
    pthread_mutex_lock(&self->lock);
    cairn_status status = *source      ? CAIRN_OK
                          : from_shard ? shard_source(self->site->shard, source, error)
                                       : db_snapshot_open(self->site->database, source, error);
    if (status == CAIRN_OK)
        status = block_get_sealed(*source, key, &sealed, error);
    pthread_mutex_unlock(&self->lock);
    TRY(status);
    *payload = seal_payload(sealed);
    return check(self, key, sealed, false, error);
}

static cairn_status read_from_shard(inputs *self, const range_claim *claim, bytes *payload,
                                    cairn_error *error) {
    const Cairn__BlockRef *name = claim->name;
    cairn_status status = name->shard == self->site->site.shard
                              ? read_in_place(self, true, name->key, payload, error)
                              : range_claim_payload(claim, payload, error);
    if (status == CAIRN_MISSING)
        status = db_lost(name->key, error);
    if (status == CAIRN_DAMAGED || (status == CAIRN_BUSY && claim->block)) {
        pthread_mutex_lock(&self->lock);
        if (!self->unread || self->unread_status != CAIRN_DAMAGED) { /* which matters more */
            self->unread = name;
            self->unread_status = status;
        }
        pthread_mutex_unlock(&self->lock);
    }
    return status;
}

static cairn_status await_whole(const inputs *self, range_claim *claim, cairn_error *error) {
    worker_site *site = self->site;
    range_claim_want_all(claim);
    if (!range_cache_ask(site->ranges, &claim, 1))
        return OUT_OF_MEMORY(error);
    pthread_mutex_lock(&site->lock);
    while (!range_claim_is_settled(claim) && !*self->cancelled)
        pthread_cond_wait(&site->arrived, &site->lock);
    pthread_mutex_unlock(&site->lock);
    return *self->cancelled ? FAIL(error, CAIRN_INTERRUPTED, "the job was cancelled") : CAIRN_OK;
}

/* Unless `holder` says which shard has it, asks the coordinator, which may name one. That also
 * mends the cache. */
static cairn_status fetch_now(inputs *self, const char *key, const Cairn__BlockRef *holder,
                              bytes *payload, cairn_error *error) {
    late_input *input = calloc(1, sizeof *input);
    if (input)
        input->key = db_key_of("%s", key);
    pthread_mutex_lock(&self->lock);
    bool held = input && ARRAY_PUSH(&self->late, input);
    pthread_mutex_unlock(&self->lock);
    if (!held) {
        free(input);
        return OUT_OF_MEMORY(error);
    }
    if (!holder) {
        Cairn__BlockRef name = CAIRN__BLOCK_REF__INIT;
        name.key = (char *)key;
        if (!(input->fetched = fetcher_ask(self->site->fetching, &name, true)))
            return OUT_OF_MEMORY(error);
        fetched_block got;
        TRY(fetcher_wait(self->site->fetching, input->fetched, self->cancelled, &got, error));
        *payload = seal_payload(got.sealed);
        if (!(holder = got.elsewhere))
            return CAIRN_OK;
    }
    input->claim.name = holder;
    if (holder->shard != self->site->site.shard)
        TRY(await_whole(self, &input->claim, error));
    return read_from_shard(self, &input->claim, payload, error);
}

static cairn_status read_listed(inputs *self, listed_input *input, bytes *payload,
                                cairn_error *error) {
    const char *key = input->claim.name->key;
    if (input->claim.name->shard)
        return read_from_shard(self, &input->claim, payload, error);
    pthread_mutex_lock(&self->lock);
    cairn_status status = self->gathered || !self->site->cache ? CAIRN_OK : gather(self, error);
    pthread_mutex_unlock(&self->lock);
    TRY(status);
    if (input->fetched) {
        fetched_block got;
        TRY(fetcher_wait(self->site->fetching, input->fetched, self->cancelled, &got, error));
        *payload = seal_payload(got.sealed);
        return got.elsewhere ? fetch_now(self, key, NULL, payload, error) : CAIRN_OK;
    }
    if (check(self, key, input->cached, false, NULL) != CAIRN_OK)
        return fetch_now(self, key, NULL, payload, error);
    pthread_mutex_lock(&self->lock);
    input->used = true;
    pthread_mutex_unlock(&self->lock);
    *payload = seal_payload(input->cached);
    return CAIRN_OK;
}

static cairn_status read_input(job_site *site, job *work, const char *key, bytes *payload,
                               cairn_error *error) {
    (void)site;
    inputs *self = work->inputs;
    size_t index = job_find_input(work, key);
    if (index < self->order->n_inputs)
        return self->order->on_demand
                   ? fetch_now(self, key, self->order->inputs[index], payload, error)
                   : read_listed(self, &self->listed[index], payload, error);
    cairn_status status =
        self->site->database ? read_in_place(self, false, key, payload, error) : CAIRN_MISSING;
    /* A database that was read in place may since have come to have shards. */
    return status == CAIRN_MISSING ? fetch_now(self, key, NULL, payload, error) : status;
}

/* Checks again what was read from the cache, which nothing protects from a bad disk. */
static cairn_status confirm(const inputs *self, cairn_error *error) {
    cairn_status status = CAIRN_OK;
    for (size_t i = 0; i < self->order->n_inputs; i++) {
        const char *key = self->order->inputs[i]->key;
        if (self->listed[i].used &&
            check(self, key, self->listed[i].cached, true, NULL) != CAIRN_OK)
            status = FAIL(error, CAIRN_BUSY, "the block %s was damaged in the host's cache", key);
    }
    return status;
}

/* A job that met nonsense may have read a block of the host's shard that was damaged after it was
 * checked. Returns that, or NULL. */
static const Cairn__BlockRef *find_spoilt(const inputs *self, cairn_error *error) {
    for (size_t i = 0; self->own && i < self->order->n_inputs; i++) {
        const Cairn__BlockRef *name = self->order->inputs[i];
        bytes sealed;
        if (name->shard == self->site->site.shard &&
            block_get_sealed(self->own, name->key, &sealed, NULL) == CAIRN_OK &&
            check(self, name->key, sealed, true, error) != CAIRN_OK)
            return name;
    }
    return NULL;
}

/* The bytes that have come from other shards since this was last asked. */
static uint64_t bytes_to_report(worker_site *site) {
    pthread_mutex_lock(&site->lock);
    uint64_t fresh = range_cache_bytes_read(site->ranges) - site->bytes_reported;
    site->bytes_reported += fresh;
    pthread_mutex_unlock(&site->lock);
    return fresh;
}

/* Takes what it can of the commit's work, if the coordinator's database is this process's. */
static void prepare_commit(db *database, const wire_blocks *outputs) {
    for (size_t i = 0; i < outputs->count; i++)
        if (!outputs->items[i]->scratch)
            db_expect_write(database, outputs->items[i]->sealed.size);
}

void site_end_job(job *work, cairn_status status, const cairn_error *cause) {
    if (job_cancelled(work))
        return;
    const inputs *self = work->inputs;
    worker_site *site = self->site;
    job_ending ending = {status, cause, status == self->unread_status ? self->unread : NULL, false,
                         0};
    cairn_error doubt;
    if (status == CAIRN_DAMAGED && !ending.unread && (ending.unread = find_spoilt(self, &doubt)))
        ending.cause = &doubt;
    if (confirm(self, &doubt) != CAIRN_OK)
        ending = (job_ending){CAIRN_BUSY, .cause = &doubt};
    ending.bytes_read = bytes_to_report(site);
    ++*(ending.status == CAIRN_OK ? &site->jobs : &site->failures);
    site->microseconds += (uint64_t)((job_seconds(work) - work->started) * 1e6);
    bool caches = ending.status == CAIRN_OK && site->cache && !site->shard;
    for (size_t i = 0; caches && i < work->outputs.count; i++) /* they are likely inputs soon */
        block_cache_put(site->cache, work->outputs.items[i]->key, work->outputs.items[i]->sealed);
    if (ending.status == CAIRN_OK && site->database)
        prepare_commit(site->database, &work->outputs);
    wire_parcel result = job_result(work, ending);
    if (work->outputs.count > 0)
        shard_keep(site->shard, self->order->lease, &work->outputs, &result);
    else
        outbox_post(site->outgoing, result);
}

static double read_clock(job_site *site) {
    (void)site;
    return machine_seconds();
}

static void post(job_site *site, wire_parcel *parcel) {
    outbox_post(((worker_site *)site)->outgoing, *parcel);
}

cairn_status site_open(worker_site *self, outbox *outgoing, shard *own, uint64_t memory,
                       cairn_error *error) {
    *self = (worker_site){.site = {own ? shard_facts(own).id : 0, read_clock, read_input,
                                   release_input, want, fetch_wanted, post},
                          .outgoing = outgoing,
                          .shard = own,
                          .fetching = fetcher_new(outgoing->wakeup),
                          .checked = calloc(CHECKED_SLOTS, sizeof *self->checked),
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .arrived = PTHREAD_COND_INITIALIZER};
    if (!self->fetching || !self->checked)
        return OUT_OF_MEMORY(error);
    return range_cache_open(memory, outgoing->wakeup, &self->ranges, error);
}

void site_close(worker_site *self) {
    fetcher_free(self->fetching);
    range_cache_free(self->ranges);
    free(self->checked);
}
