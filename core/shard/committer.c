#include "core/shard/committer.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "core/base/machine.h"
#include "core/base/thread.h"
#include "core/base/units.h"
#include "core/base/wakeup.h"

/* Larger commits are no faster, and keep the jobs that need their blocks waiting. */
#define COMMIT_BYTES (64 * MIB)
#define GATHER_NANOSECONDS 50000000L

typedef STAILQ_HEAD(, commit_batch) batch_list;

struct committer {
    db *database;
    int wakeup;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t added;
    batch_list waiting, writing, durable;
    struct timespec first_added; /* of those that wait */
    bool started, hurried, stopping;
    committer_state state;
    cairn_error error;
};

void commit_batch_free(commit_batch *batch) {
    if (!batch)
        return;
    wire_blocks_free(&batch->blocks);
    buffer_free(&batch->note);
    free(batch);
}

static commit_batch *pop(batch_list *list) {
    commit_batch *batch = STAILQ_FIRST(list);
    if (batch)
        STAILQ_REMOVE_HEAD(list, link);
    return batch;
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

bool committer_begin(committer *self, uint64_t *size) {
    pthread_mutex_lock(&self->lock);
    bool begins = self->state.status == CAIRN_OK && STAILQ_EMPTY(&self->writing) &&
                  !STAILQ_EMPTY(&self->waiting);
    *size = 0;
    for (commit_batch *batch; begins && *size < COMMIT_BYTES && (batch = pop(&self->waiting));) {
        *size += batch->size;
        STAILQ_INSERT_TAIL(&self->writing, batch, link);
    }
    self->hurried &= !STAILQ_EMPTY(&self->waiting);
    pthread_mutex_unlock(&self->lock);
    return begins;
}

void committer_finish(committer *self) {
    double started = machine_seconds();
    cairn_error error = {""};
    cairn_status status = write_batches(self->database, &self->writing, &error);
    pthread_mutex_lock(&self->lock);
    const commit_batch *batch;
    STAILQ_FOREACH (batch, &self->writing, link)
        self->state.waiting -= batch->size;
    self->state.seconds += machine_seconds() - started;
    self->state.status = status;
    self->error = error;
    STAILQ_CONCAT(status == CAIRN_OK ? &self->durable : &self->waiting, &self->writing);
    pthread_mutex_unlock(&self->lock);
}

/* False if it is to stop instead. */
static bool await_batches(committer *self) {
    pthread_mutex_lock(&self->lock);
    while (!self->stopping && STAILQ_EMPTY(&self->waiting))
        pthread_cond_wait(&self->added, &self->lock);
    struct timespec due = self->first_added;
    due.tv_sec += (due.tv_nsec + GATHER_NANOSECONDS) / 1000000000L;
    due.tv_nsec = (due.tv_nsec + GATHER_NANOSECONDS) % 1000000000L;
    while (!self->stopping && !self->hurried && self->state.waiting < COMMIT_BYTES &&
           pthread_cond_clockwait(&self->added, &self->lock, CLOCK_MONOTONIC, &due) == 0) {
    }
    bool stopping = self->stopping;
    pthread_mutex_unlock(&self->lock);
    return !stopping;
}

static void *run(void *context) {
    committer *self = context;
    for (uint64_t size; await_batches(self) && committer_begin(self, &size);) {
        committer_finish(self);
        wakeup_ring(self->wakeup);
    }
    return NULL;
}

cairn_status committer_open(db *database, committer **opened, cairn_error *error) {
    committer *self = *opened = malloc(sizeof *self);
    if (!self)
        return OUT_OF_MEMORY(error);
    *self = (committer){
        .database = database, .lock = PTHREAD_MUTEX_INITIALIZER, .added = PTHREAD_COND_INITIALIZER};
    STAILQ_INIT(&self->waiting);
    STAILQ_INIT(&self->writing);
    STAILQ_INIT(&self->durable);
    return CAIRN_OK;
}

cairn_status committer_start(committer *self, int wakeup, cairn_error *error) {
    self->wakeup = wakeup;
    TRY(thread_start(&self->thread, run, self, error));
    self->started = true;
    return CAIRN_OK;
}

void committer_close(committer *self) {
    if (!self)
        return;
    pthread_mutex_lock(&self->lock);
    self->stopping = true;
    pthread_cond_signal(&self->added);
    pthread_mutex_unlock(&self->lock);
    if (self->started)
        pthread_join(self->thread, NULL);
    STAILQ_CONCAT(&self->durable, &self->writing);
    STAILQ_CONCAT(&self->durable, &self->waiting);
    for (commit_batch *batch; (batch = pop(&self->durable));)
        commit_batch_free(batch);
    free(self);
}

void committer_add(committer *self, commit_batch *batch) {
    pthread_mutex_lock(&self->lock);
    self->state.waiting += batch->size;
    if (STAILQ_EMPTY(&self->waiting))
        clock_gettime(CLOCK_MONOTONIC, &self->first_added);
    if (STAILQ_EMPTY(&self->waiting) || self->state.waiting >= COMMIT_BYTES)
        pthread_cond_signal(&self->added);
    STAILQ_INSERT_TAIL(&self->waiting, batch, link);
    pthread_mutex_unlock(&self->lock);
}

void committer_hurry(committer *self) {
    pthread_mutex_lock(&self->lock);
    self->hurried = !STAILQ_EMPTY(&self->waiting);
    if (self->hurried)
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
    state.idle = STAILQ_EMPTY(&self->writing) && STAILQ_EMPTY(&self->durable) &&
                 (STAILQ_EMPTY(&self->waiting) || state.status != CAIRN_OK);
    if (state.status != CAIRN_OK && error)
        *error = self->error;
    pthread_mutex_unlock(&self->lock);
    return state;
}
