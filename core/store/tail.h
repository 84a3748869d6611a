/* The end of the data file, made ready for blocks that are on their way to a commit.
 *
 * Most of what a large commit costs the CPU is finding the file new pages in memory and new room on
 * the disk. LMDB has one writer, but any thread can do that beforehand, even while another commit
 * is being synced. */
#ifndef CORE_STORE_TAIL_H
#define CORE_STORE_TAIL_H

#include <lmdb.h>
#include <pthread.h>
#include <stdint.h>

/* Starts zeroed but for its lock. Both functions are safe from any thread. */
typedef struct {
    pthread_mutex_t lock;
    int file;
    uint64_t end;    /* of the committed pages; 0 until it is known */
    uint64_t coming; /* bytes that are to follow */
    uint64_t ready;  /* up to here */
} db_tail;

/* Notes where the file ends after a commit of `size` bytes, failed or not. The map must be held. */
void db_tail_advance(db_tail *tail, MDB_env *env, uint64_t size);
/* Prepares for `size` more bytes. It changes no data, and leaves any failure to the commit. */
void db_tail_prepare(db_tail *tail, uint64_t size);

#endif
