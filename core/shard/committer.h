/* Writing results to a database on a thread of its own, so that the thread with the socket never
 * waits for the disk. Whatever gathers during one commit goes into the next: commits are prompt
 * when little is written, and large when much is. */
#ifndef CORE_SHARD_COMMITTER_H
#define CORE_SHARD_COMMITTER_H

#include <sys/queue.h>

#include "core/store/db.h"
#include "core/wire/block.h"

/* Writes that go into one transaction. */
typedef struct commit_batch {
    wire_blocks blocks; /* one with no bytes at all deletes its key */
    uint64_t size;      /* of them all */
    /* For whoever takes it back once it is durable: */
    bool of_job;
    uint64_t job;
    buffer note;
    STAILQ_ENTRY(commit_batch) takers_link;

    STAILQ_ENTRY(commit_batch) link;
} commit_batch;

void commit_batch_free(commit_batch *batch);

typedef struct committer committer;

/* If `database` is open as DB_READ, writes are dropped. */
cairn_status committer_open(db *database, committer **opened, cairn_error *error);
/* Drops what is not yet being written. */
void committer_close(committer *self);

/* Starts its thread, which rings `wakeup` after each commit. */
cairn_status committer_start(committer *self, int wakeup, cairn_error *error);
/* Says that something waits for the writes so far. Otherwise the thread lets them gather for a
 * moment, since a commit costs CPU time however little it holds. */
void committer_hurry(committer *self);
/* The two halves of a commit, which that thread calls in turn, or else a simulation. The first
 * chooses what to write and gives its size; it is false if there is nothing, or one is under way.
 */
bool committer_begin(committer *self, uint64_t *size);
void committer_finish(committer *self);

/* Takes over the batch. */
void committer_add(committer *self, commit_batch *batch);
/* The next batch that is durable, for the caller to free, or NULL. */
commit_batch *committer_take(committer *self);

typedef struct {
    bool idle;           /* nothing is left to write or to take */
    uint64_t waiting;    /* bytes not yet written */
    double seconds;      /* spent committing */
    cairn_status status; /* after a failure, nothing more is written */
} committer_state;

committer_state committer_look(committer *self, cairn_error *error);

#endif
