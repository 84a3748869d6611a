#include "coordinator/committer.h"

#include <pthread.h>
#include <stdlib.h>

#include "core/base/machine.h"
#include "core/base/units.h"
#include "core/base/wakeup.h"

/* Larger commits are no faster, and keep the jobs that need their blocks waiting. */
#define COMMIT_BYTES (64 * MIB)

typedef STAILQ_HEAD(, commit_batch) batch_list;

struct committer {
    db *database;
    int wakeup;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t added;
    batch_list waiting, durable;
    bool writing, stopping;
    committer_state state;
    cairn_error error;
};

void commit_batch_free(commit_batch *batch) {
    if (batch)
        wire_blocks_free(&batch->blocks);
    free(batch);
}

static commit_batch *pop(batch_list *list) {
    commit_batch *batch = STAILQ_FIRST(list);
    if (batch)
        STAILQ_REMOVE_HEAD(list, link);
    return batch;
}

static uint64_t batch_bytes(const commit_batch *batch) {
    uint64_t size = 0;
    for (size_t i = 0; i < batch->blocks.count; i++)
        size += batch->blocks.items[i]->sealed.size;
    return size;
}

/* Releases the batches' blocks once they are written. */
static cairn_status write_batches(db *database, batch_list *batches, cairn_error *error) {
    ARRAY(db_change) changes = {0};
    cairn_status status = CAIRN_OK;
    commit_batch *batch;
    STAILQ_FOREACH (batch, batches, link) {
        for (size_t i = 0; i < batch->blocks.count; i++) {
            const wire_block *block = batch->blocks.items[i];
            db_change change = {block->key, block->sealed.size ? block->sealed : (bytes){0}};
            if (!ARRAY_PUSH(&changes, change))
                status = OUT_OF_MEMORY(error);
        }
    }
    if (status == CAIRN_OK && changes.count > 0 && db_opened_as(database) != DB_READ)
        status = db_commit(database, changes.items, changes.count, error);
    free(changes.items);
    STAILQ_FOREACH (batch, batches, link)
        wire_blocks_free(&batch->blocks);
    return status;
}

/* Called, and returns, with the lock held. */
static void commit_some(committer *self) {
    batch_list batches = STAILQ_HEAD_INITIALIZER(batches);
    uint64_t size = 0;
    for (commit_batch *batch; size < COMMIT_BYTES && (batch = pop(&self->waiting));) {
        size += batch_bytes(batch);
        STAILQ_INSERT_TAIL(&batches, batch, link);
    }
    self->writing = true;
    pthread_mutex_unlock(&self->lock);
    double started = machine_seconds();
    cairn_error error = {""};
    cairn_status status = write_batches(self->database, &batches, &error);
    pthread_mutex_lock(&self->lock);
    self->writing = false;
    self->state.waiting -= size;
    self->state.seconds += machine_seconds() - started;
    self->state.status = status;
    self->error = error;
    STAILQ_CONCAT(status == CAIRN_OK ? &self->durable : &self->waiting, &batches);
    wakeup_ring(self->wakeup);
}

static void *run(void *context) {
    committer *self = context;
    pthread_mutex_lock(&self->lock);
    while (!self->stopping && self->state.status == CAIRN_OK) {
        if (STAILQ_EMPTY(&self->waiting))
            pthread_cond_wait(&self->added, &self->lock);
        else
            commit_some(self);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

cairn_status committer_start(db *database, int wakeup, committer **started, cairn_error *error) {
    committer *self = malloc(sizeof *self);
    if (!self)
        return OUT_OF_MEMORY(error);
    *self = (committer){.database = database,
                        .wakeup = wakeup,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .added = PTHREAD_COND_INITIALIZER};
    STAILQ_INIT(&self->waiting);
    STAILQ_INIT(&self->durable);
    int code = pthread_create(&self->thread, NULL, run, self);
    if (code != 0) {
        free(self);
        return FAIL(error, CAIRN_FAILED, "cannot start a thread: %s", strerror(code));
    }
    *started = self;
    return CAIRN_OK;
}

void committer_stop(committer *self) {
    if (!self)
        return;
    pthread_mutex_lock(&self->lock);
    self->stopping = true;
    pthread_cond_signal(&self->added);
    pthread_mutex_unlock(&self->lock);
    pthread_join(self->thread, NULL);
    STAILQ_CONCAT(&self->durable, &self->waiting);
    for (commit_batch *batch; (batch = pop(&self->durable));)
        commit_batch_free(batch);
    free(self);
}

void committer_add(committer *self, commit_batch *batch) {
    pthread_mutex_lock(&self->lock);
    self->state.waiting += batch_bytes(batch);
    STAILQ_INSERT_TAIL(&self->waiting, batch, link);
    pthread_cond_signal(&self->added);
    pthread_mutex_unlock(&self->lock);
}

commit_batch *committer_take(committer *self) {
    pthread_mutex_lock(&self->lock);
    commit_batch *batch = pop(&self->durable);
    pthread_mutex_unlock(&self->lock);
    return batch;
}

committer_state committer_look(committer *self, cairn_error *error) {
    pthread_mutex_lock(&self->lock);
    committer_state state = self->state;
    state.idle = !self->writing && STAILQ_EMPTY(&self->durable) &&
                 (STAILQ_EMPTY(&self->waiting) || state.status != CAIRN_OK);
    if (state.status != CAIRN_OK && error)
        *error = self->error;
    pthread_mutex_unlock(&self->lock);
    return state;
}
