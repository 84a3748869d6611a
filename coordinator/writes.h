/* What a task writes: records, blocks, scratch blocks, and the catalogue's word of the blocks that
 * shards have kept. All can be read back at once, and are committed in order, a batch at a time. */
#ifndef COORDINATOR_WRITES_H
#define COORDINATOR_WRITES_H

#include "coordinator/catalogue.h"
#include "coordinator/transport.h"
#include "coordinator/unwritten.h"
#include "core/shard/scratch.h"

typedef struct {
    transport *outside;
    catalogue *blocks;
    committer *writer;
    commit_batch *batch;                /* the one being made, or NULL */
    STAILQ_HEAD(, commit_batch) marked; /* those sent whose jobs have not been told of */
    bool out_of_memory;
    unwritten unwritten;
    scratch_store scratch;
    size_t batches_with_drops; /* a shard deletes a block only when its record has gone */
} task_writes;

/* Close it whether or not this succeeds. */
cairn_status task_writes_open(task_writes *self, transport *outside, catalogue *blocks,
                              uint64_t memory, cairn_error *error);
/* What is not yet committed is dropped, from the catalogue too. */
void task_writes_close(task_writes *self);

/* These add to the batch. If memory runs out, it fails when it is ended. */

/* Takes over the block, which may be NULL. */
void task_writes_put(task_writes *self, wire_block *block);
void task_writes_delete(task_writes *self, const char *key);
/* Fails if the catalogue knows the block with another content. */
cairn_status task_writes_record(task_writes *self, catalogue_shard *holder,
                                const Cairn__BlockRef *kept, cairn_error *error);
/* Has one of the task_writes_take functions tell of the batch, even if it is empty. */
void task_writes_mark(task_writes *self, uint64_t job);

/* Sends the batch to be committed or, unless `keep`, drops it. */
cairn_status task_writes_end_batch(task_writes *self, bool keep, cairn_error *error);
/* Deals with the batches that are now durable, up to the next that was marked. False if none was.
 */
bool task_writes_take_committed(task_writes *self, uint64_t *job);
/* Commits without the usual pause if a marked batch is still to be told of. */
void task_writes_hurry_marked(task_writes *self);
/* Tells of the oldest marked batch now, and not when it is durable. False if there is none. */
bool task_writes_take_early(task_writes *self, uint64_t *job);

void task_writes_drop_scratch(task_writes *self, const char *key);
void task_writes_drop_all_scratch(task_writes *self);

/* The block with that key if the coordinator has it as scratch or uncommitted; else NULL. */
wire_block *task_writes_find(const task_writes *self, const char *key);

#endif
