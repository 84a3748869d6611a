#include "coordinator/writes.h"

#include <stdlib.h>

#include "core/base/machine.h"

cairn_status task_writes_open(task_writes *self, transport *outside, catalogue *blocks,
                              uint64_t memory, cairn_error *error) {
    db *database = blocks->database;
    bool writable = db_opened_as(database) != DB_READ;
    *self = (task_writes){
        .outside = outside,
        .blocks = blocks,
        .scratch = {writable ? db_path(database) : machine_temporary_folder(), memory / 4}};
    STAILQ_INIT(&self->marked);
    TRY(committer_open(database, &self->writer, error));
    return outside->start_writer(outside, self->writer, error);
}

static void revert(void *blocks, const char *key) {
    if (strncmp(key, CATALOGUE_BLOCKS, strlen(CATALOGUE_BLOCKS)) == 0)
        catalogue_revert(blocks, key);
}

void task_writes_close(task_writes *self) {
    if (self->writer && self->outside->stop_writer)
        self->outside->stop_writer(self->outside, self->writer);
    committer_close(self->writer);
    commit_batch_free(self->batch);
    unwritten_each(&self->unwritten, revert, self->blocks);
    unwritten_free(&self->unwritten);
    task_writes_drop_all_scratch(self);
}

static commit_batch *open_batch(task_writes *self) {
    if (!self->batch && !(self->batch = calloc(1, sizeof *self->batch)))
        self->out_of_memory = true;
    return self->batch;
}

static void add(task_writes *self, wire_block *block) {
    if (!open_batch(self))
        wire_block_free(block);
    else if (!block || !wire_blocks_add(&self->batch->blocks, block) ||
             !unwritten_add(&self->unwritten, block))
        self->out_of_memory = true;
    else
        self->batch->size += self->outside->size_of(block->sealed);
}

static void add_deletion(task_writes *self, const char *key) {
    add(self, wire_block_copy(key, (bytes){(const uint8_t *)"", 0}));
}

/* A batch's note lists the copies that it makes rubbish, each as a shard's id and a key. */
static void discard_later(task_writes *self, const catalogue_block *block) {
    if (!block->holder || !open_batch(self))
        return;
    buffer_append(&self->batch->note, &block->holder->facts->id, sizeof(uint64_t));
    buffer_append(&self->batch->note, block->key, strlen(block->key) + 1);
}

static void discard_now(task_writes *self, bytes note) {
    for (size_t at = 0; at < note.size;) {
        const char *key = (const char *)note.data + at + sizeof(uint64_t);
        catalogue_discard(self->blocks,
                          catalogue_find_shard(self->blocks, load_u64(note.data + at)), key);
        at += sizeof(uint64_t) + strlen(key) + 1;
    }
}

static void unlist(task_writes *self, const char *key) {
    catalogue_block *listed = catalogue_find(self->blocks, key);
    if (!listed)
        return;
    add_deletion(self, db_key_of(CATALOGUE_BLOCKS "%s", key).text);
    discard_later(self, listed);
    catalogue_remove(self->blocks, listed);
}

void task_writes_put(task_writes *self, wire_block *block) {
    if (block)
        unlist(self, block->key);
    add(self, block);
}

void task_writes_delete(task_writes *self, const char *key) {
    add_deletion(self, key);
    unlist(self, key);
}

cairn_status task_writes_record(task_writes *self, catalogue_shard *holder,
                                const Cairn__BlockRef *kept, cairn_error *error) {
    const catalogue_block *listed = catalogue_find(self->blocks, kept->key);
    if (listed && !listed->scratch && listed->stamp && listed->stamp != kept->stamp)
        return FAIL(error, CAIRN_DAMAGED,
                    "the block %s was made again, and came out differently; run `cairn verify "
                    "--deep --repair`",
                    kept->key);
    if (listed && listed->holder != holder)
        discard_later(self, listed);
    if (!catalogue_put(self->blocks, holder, kept, kept->scratch ? self : NULL))
        return OUT_OF_MEMORY(error);
    if (!kept->scratch)
        add(self, catalogue_record(catalogue_find(self->blocks, kept->key)));
    return CAIRN_OK;
}

void task_writes_mark(task_writes *self, uint64_t job) {
    if (!open_batch(self))
        return;
    self->batch->of_job = true;
    self->batch->job = job;
}

cairn_status task_writes_end_batch(task_writes *self, bool keep, cairn_error *error) {
    commit_batch *batch = self->batch;
    self->batch = NULL;
    if (batch && (!unwritten_add(&self->unwritten, NULL) || batch->note.failed))
        self->out_of_memory = true;
    if (batch && keep && !self->out_of_memory) {
        if (batch->of_job)
            STAILQ_INSERT_TAIL(&self->marked, batch, takers_link);
        self->batches_with_drops += batch->note.size > 0;
        committer_add(self->writer, batch);
    } else {
        commit_batch_free(batch);
    }
    return self->out_of_memory ? OUT_OF_MEMORY(error) : CAIRN_OK;
}

void task_writes_hurry_marked(task_writes *self) {
    if (!STAILQ_EMPTY(&self->marked))
        committer_hurry(self->writer);
}

bool task_writes_take_early(task_writes *self, uint64_t *job) {
    commit_batch *batch = STAILQ_FIRST(&self->marked);
    if (!batch)
        return false;
    STAILQ_REMOVE_HEAD(&self->marked, takers_link);
    batch->of_job = false;
    *job = batch->job;
    return true;
}

bool task_writes_take_committed(task_writes *self, uint64_t *job) {
    bool marked = false;
    for (commit_batch *batch; !marked && (batch = committer_take(self->writer));) {
        unwritten_drop_batch(&self->unwritten);
        discard_now(self, buffer_bytes(&batch->note));
        self->batches_with_drops -= batch->note.size > 0;
        marked = batch->of_job && task_writes_take_early(self, job);
        commit_batch_free(batch);
    }
    return marked;
}

static void drop_listed_scratch(task_writes *self, catalogue_block *listed) {
    catalogue_shard *holder = listed->holder;
    db_key key = db_key_of("%s", listed->key);
    catalogue_remove(self->blocks, listed);
    catalogue_discard(self->blocks, holder, key.text);
}

void task_writes_drop_scratch(task_writes *self, const char *key) {
    scratch_drop(&self->scratch, key);
    catalogue_block *listed = catalogue_find(self->blocks, key);
    if (listed && listed->scratch == self)
        drop_listed_scratch(self, listed);
}

void task_writes_drop_all_scratch(task_writes *self) {
    scratch_clear(&self->scratch);
    for (catalogue_block *block = catalogue_next(self->blocks, NULL), *next; block; block = next) {
        next = catalogue_next(self->blocks, block);
        if (block->scratch == self)
            drop_listed_scratch(self, block);
    }
}

wire_block *task_writes_find(const task_writes *self, const char *key) {
    wire_block *written = unwritten_find(&self->unwritten, key);
    return written && written->sealed.size ? written : scratch_get(&self->scratch, key);
}
