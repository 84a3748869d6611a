#include "worker/shard.h"

#include <stdlib.h>
#include <unistd.h>

#include "core/base/machine.h"
#include "core/base/packing.h"
#include "core/base/units.h"
#include "core/base/wakeup.h"
#include "core/shard/committer.h"
#include "core/shard/scratch.h"
#include "core/store/seal.h"

enum {
    INVENTORY_BLOCKS = 256 /* in a message; each may cost a read from the disk */
};
static const double CHECK_SECONDS = 0.5;

typedef struct {
    uint64_t lease;
    wire_parcel result;
} unsynced_job;

struct shard {
    shard_options options;
    db *database;
    uint64_t id, catalogue;
    bool takes_inventory;
    db_key inventory_from;
    double next_check;

    pthread_mutex_t lock; /* guards the rest */
    committer *writer;
    ARRAY(unsynced_job) unsynced; /* in order */
    scratch_store scratch;
    uint64_t bytes; /* with those on their way to the disk */
};

static bool is_block(const char *key) {
    return strchr(key, '/') != NULL;
}

static cairn_status add_size(void *total, const char *key, bytes sealed, cairn_error *error) {
    (void)error;
    *(uint64_t *)total += is_block(key) ? sealed.size : 0;
    return CAIRN_OK;
}

static cairn_status write_record(shard *self, cairn_error *error) {
    Cairn__Shard record = CAIRN__SHARD__INIT;
    record.id = self->id;
    record.catalogue = self->catalogue;
    buffer value = {0};
    buffer_pack(&value, &record.base);
    seal_append(&value, DB_SHARD_KEY);
    db_change change = {DB_SHARD_KEY, buffer_bytes(&value)};
    cairn_status status =
        value.failed ? OUT_OF_MEMORY(error) : db_commit(self->database, &change, 1, error);
    buffer_free(&value);
    return status;
}

/* Counts the bytes, and leaves `id` 0 if there is no record. */
static cairn_status read_record(shard *self, cairn_error *error) {
    block_source *held;
    TRY(db_snapshot_open(self->database, &held, error));
    Cairn__Shard *record = NULL;
    self->bytes = 0;
    cairn_status status = block_scan(held, "", add_size, &self->bytes, error);
    if (status == CAIRN_OK)
        status = block_get_message(held, DB_SHARD_KEY, &cairn__shard__descriptor, &record, error);
    block_source_close(held);
    if (record) {
        self->id = record->id;
        self->catalogue = record->catalogue;
    }
    cairn__shard__free_unpacked(record, NULL);
    return status == CAIRN_MISSING ? CAIRN_OK : status;
}

static cairn_status create(shard *self, cairn_error *error) {
    if (self->bytes > 0)
        return FAIL(error, CAIRN_BAD_INPUT,
                    "%s is a database, and no shard; give --shard a new folder. To build on a "
                    "database, give it to the coordinator as --db",
                    db_path(self->database));
    self->id = machine_random() | 1;
    TRY(db_mark_sharded(self->database, error));
    return write_record(self, error);
}

static cairn_status start_writer(shard *self, cairn_error *error) {
    TRY(committer_open(self->database, &self->writer, error));
    return committer_start(self->writer, self->options.outgoing->wakeup, error);
}

cairn_status shard_open(const shard_options *options, shard **opened, cairn_error *error) {
    shard *self = *opened = malloc(sizeof *self);
    if (!self)
        return OUT_OF_MEMORY(error);
    *self = (shard){.options = *options, .lock = PTHREAD_MUTEX_INITIALIZER};
    TRY(db_open_part(options->folder, DB_WRITE, &self->database, error));
    TRY(read_record(self, error));
    if (!self->id)
        TRY(create(self, error));
    const char *folder = db_path(self->database);
    self->scratch = (scratch_store){.folder = folder, .budget = options->memory};
    if (!options->capacity)
        self->options.capacity = self->bytes + machine_free_disk(folder);
    return start_writer(self, error);
}

static void forget_unsynced(shard *self, size_t count) {
    if (count > 0)
        memmove(self->unsynced.items, self->unsynced.items + count,
                (self->unsynced.count -= count) * sizeof(unsynced_job));
}

void shard_close(shard *self) {
    if (!self)
        return;
    while (self->writer && !committer_look(self->writer, NULL).idle) {
        committer_hurry(self->writer);
        commit_batch_free(committer_take(self->writer));
        usleep(1000);
    }
    committer_close(self->writer);
    for (size_t i = 0; i < self->unsynced.count; i++)
        wire_parcel_free(&self->unsynced.items[i].result);
    free(self->unsynced.items);
    scratch_clear(&self->scratch);
    db_close(self->database);
    free(self);
}

db *shard_database(const shard *self) {
    return self->database;
}

Cairn__Shard shard_facts(shard *self) {
    Cairn__Shard facts = CAIRN__SHARD__INIT;
    facts.folder = (char *)db_path(self->database);
    facts.capacity = self->options.capacity;
    pthread_mutex_lock(&self->lock);
    facts.id = self->id;
    facts.bytes = self->bytes;
    facts.catalogue = self->bytes > 0 ? self->catalogue : 0; /* an empty one may join any */
    pthread_mutex_unlock(&self->lock);
    return facts;
}

typedef struct {
    block_source source;
    shard *of;
    block_source *stored;
    wire_blocks lent; /* scratch blocks */
} shard_view;

static cairn_status get_sealed(block_source *source, const char *key, bytes *sealed,
                               cairn_error *error) {
    shard_view *view = (shard_view *)source;
    pthread_mutex_lock(&view->of->lock);
    wire_block *scratch = scratch_get(&view->of->scratch, key);
    bool lent = scratch && wire_blocks_add(&view->lent, wire_block_share(scratch));
    pthread_mutex_unlock(&view->of->lock);
    if (!scratch)
        return block_get_sealed(view->stored, key, sealed, error);
    if (!lent)
        return OUT_OF_MEMORY(error);
    *sealed = view->lent.items[view->lent.count - 1]->sealed;
    return CAIRN_OK;
}

static void close_view(block_source *source) {
    shard_view *view = (shard_view *)source;
    block_source_close(view->stored);
    wire_blocks_free(&view->lent);
    free(view);
}

cairn_status shard_source(shard *self, block_source **source, cairn_error *error) {
    static const block_source_type type = {.get_sealed = get_sealed, .close = close_view};
    shard_view *view = malloc(sizeof *view);
    if (!view)
        return OUT_OF_MEMORY(error);
    *view = (shard_view){.source = {&type}, .of = self};
    cairn_status status = db_snapshot_open(self->database, &view->stored, error);
    if (status == CAIRN_OK)
        *source = &view->source;
    else
        free(view);
    return status;
}

/* The bytes that the batch's blocks, or its deletions, take the place of. */
static uint64_t size_replaced(const shard *self, const commit_batch *batch) {
    block_source *held;
    if (db_snapshot_open(self->database, &held, NULL) != CAIRN_OK)
        return 0;
    uint64_t size = 0;
    bytes sealed;
    for (size_t i = 0; i < batch->blocks.count; i++)
        if (block_get_sealed(held, batch->blocks.items[i]->key, &sealed, NULL) == CAIRN_OK)
            size += sealed.size;
    block_source_close(held);
    return size;
}

/* With the lock held. Takes over the batch. */
static void commit(shard *self, commit_batch *batch, uint64_t replaced) {
    self->bytes += batch->size - MIN(replaced, self->bytes);
    committer_add(self->writer, batch);
    committer_hurry(self->writer);
}

/* Stores the scratch blocks, and moves the others into the batch. */
static cairn_status sort_outputs(shard *self, wire_blocks *outputs, commit_batch *batch,
                                 cairn_error *error) {
    for (size_t i = 0; i < outputs->count; i++) {
        wire_block *block = outputs->items[i];
        outputs->items[i] = NULL;
        if (block->scratch) {
            pthread_mutex_lock(&self->lock);
            cairn_status status = scratch_put(&self->scratch, block, error);
            pthread_mutex_unlock(&self->lock);
            TRY(status);
            continue;
        }
        batch->size += block->sealed.size;
        if (!wire_blocks_add(&batch->blocks, block))
            return OUT_OF_MEMORY(error);
    }
    return CAIRN_OK;
}

/* Takes over the batch and the result if it succeeds. */
static cairn_status send_to_disk(shard *self, commit_batch *batch, const wire_parcel *result,
                                 cairn_error *error) {
    uint64_t replaced = size_replaced(self, batch), capacity = self->options.capacity;
    cairn_status status = CAIRN_OK;
    pthread_mutex_lock(&self->lock);
    bool has_room = self->bytes + batch->size <= capacity + replaced;
    pthread_mutex_unlock(&self->lock);
    if (has_room) /* which is too slow to do with the lock held */
        db_expect_write(self->database, batch->size);
    pthread_mutex_lock(&self->lock);
    if (self->bytes + batch->size > capacity + replaced)
        status = FAIL(error, CAIRN_FAILED, "it has reached its --capacity of %s",
                      units_size(capacity).text);
    else if (!self->writer || !ARRAY_PUSH(&self->unsynced, (unsynced_job){batch->job, *result}))
        status = OUT_OF_MEMORY(error);
    else
        commit(self, batch, replaced);
    pthread_mutex_unlock(&self->lock);
    return status;
}

void shard_keep(shard *self, uint64_t lease, wire_blocks *outputs, wire_parcel *result) {
    cairn_error error;
    commit_batch *batch = malloc(sizeof *batch);
    if (batch)
        *batch = (commit_batch){.of_job = true, .job = lease};
    cairn_status status =
        batch ? sort_outputs(self, outputs, batch, &error) : OUT_OF_MEMORY(&error);
    wire_blocks_free(outputs);
    if (status == CAIRN_OK && batch->blocks.count > 0 &&
        (status = send_to_disk(self, batch, result, &error)) == CAIRN_OK)
        return;
    commit_batch_free(batch);
    if (status != CAIRN_OK) {
        wire_parcel_free(result);
        *result = job_failure(lease, (job_ending){status, &error, .full = true});
    }
    outbox_post(self->options.outgoing, *result);
}

void shard_drop(shard *self, const Cairn__Drop *drop) {
    commit_batch *batch = calloc(1, sizeof *batch);
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; batch && i < drop->n_keys; i++) {
        const char *key = drop->keys[i];
        if (scratch_get(&self->scratch, key))
            scratch_drop(&self->scratch, key);
        else if (is_block(key) && strlen(key) < DB_KEY_SIZE)
            wire_blocks_add(&batch->blocks, wire_block_copy(key, (bytes){(const uint8_t *)"", 0}));
    }
    if (batch && batch->blocks.count > 0)
        commit(self, batch, size_replaced(self, batch));
    else
        commit_batch_free(batch);
    pthread_mutex_unlock(&self->lock);
}

void shard_drop_scratch(shard *self) {
    pthread_mutex_lock(&self->lock);
    scratch_clear(&self->scratch);
    pthread_mutex_unlock(&self->lock);
}

cairn_status shard_join(shard *self, uint64_t catalogue, cairn_error *error) {
    self->takes_inventory = true;
    self->inventory_from.text[0] = '\0';
    if (self->catalogue == catalogue)
        return CAIRN_OK;
    self->catalogue = catalogue;
    return write_record(self, error);
}

typedef struct {
    db_key keys[INVENTORY_BLOCKS], next;
    Cairn__BlockRef names[INVENTORY_BLOCKS], *pointers[INVENTORY_BLOCKS];
    size_t count;
} inventory_page;

static cairn_status list_block(void *context, const char *key, bytes sealed, cairn_error *error) {
    (void)error;
    inventory_page *page = context;
    if (page->count == INVENTORY_BLOCKS) {
        page->next = db_key_of("%s", key);
        return CAIRN_INTERRUPTED;
    }
    if (!is_block(key))
        return CAIRN_OK;
    Cairn__BlockRef *name = page->pointers[page->count] = &page->names[page->count];
    cairn__block_ref__init(name);
    page->keys[page->count] = db_key_of("%s", key);
    name->key = page->keys[page->count++].text;
    name->stamp = seal_stamp(sealed);
    return CAIRN_OK;
}

static cairn_status post_inventory(shard *self, cairn_error *error) {
    block_source *held;
    TRY(db_snapshot_open(self->database, &held, error));
    inventory_page page;
    page.count = 0;
    cairn_status status =
        held->type->walk(held, self->inventory_from.text, 0, list_block, &page, error);
    block_source_close(held);
    self->takes_inventory = status == CAIRN_INTERRUPTED;
    if (self->takes_inventory)
        self->inventory_from = page.next;
    else
        TRY(status);
    Cairn__Inventory message = CAIRN__INVENTORY__INIT;
    message.blocks = page.pointers;
    message.n_blocks = page.count;
    message.last = !self->takes_inventory;
    outbox_post(self->options.outgoing,
                wire_pack(WIRE_ENVELOPE(INVENTORY, inventory, &message), NULL));
    return CAIRN_OK;
}

/* With the lock held. All that was on its way to the disk has failed, but what it holds is sound.
 */
static cairn_status recover(shard *self, cairn_status status, const cairn_error *cause,
                            cairn_error *error) {
    TRY(db_check_in_place(self->database, error));
    if (status == CAIRN_DAMAGED)
        return FAIL(error, status, "%s", cause->message);
    LOG(self->options.log, "%s", cause->message);
    for (size_t i = 0; i < self->unsynced.count; i++) {
        unsynced_job *failed = &self->unsynced.items[i];
        wire_parcel_free(&failed->result);
        outbox_post(self->options.outgoing,
                    job_failure(failed->lease, (job_ending){status, cause, .full = true}));
    }
    self->unsynced.count = 0;
    committer_close(self->writer);
    self->writer = NULL;
    TRY(read_record(self, error));
    return start_writer(self, error);
}

static cairn_status post_durable(shard *self, cairn_error *error) {
    cairn_error cause;
    /* Looked at first, so that no batch before the one that failed is still to be taken. */
    cairn_status status = committer_look(self->writer, &cause).status;
    size_t posted = 0;
    for (commit_batch *batch; (batch = committer_take(self->writer)); commit_batch_free(batch))
        if (batch->of_job)
            outbox_post(self->options.outgoing, self->unsynced.items[posted++].result);
    forget_unsynced(self, posted);
    return status == CAIRN_OK ? CAIRN_OK : recover(self, status, &cause, error);
}

cairn_status shard_tend(shard *self, cairn_error *error) {
    double now = machine_seconds();
    if (now >= self->next_check) {
        self->next_check = now + CHECK_SECONDS;
        TRY(db_check_in_place(self->database, error));
    }
    pthread_mutex_lock(&self->lock);
    cairn_status status = post_durable(self, error);
    pthread_mutex_unlock(&self->lock);
    return status == CAIRN_OK && self->takes_inventory ? post_inventory(self, error) : status;
}

bool shard_is_idle(shard *self) {
    return !self->takes_inventory && committer_look(self->writer, NULL).idle;
}

void shard_list_leases(shard *self, lease_list *leases) {
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < self->unsynced.count; i++)
        if (!ARRAY_PUSH(leases, self->unsynced.items[i].lease))
            break;
    pthread_mutex_unlock(&self->lock);
}
