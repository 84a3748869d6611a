/* A host's block cache: an unsynced, disposable LMDB environment that the host's workers share.
 * Blocks are filed by key and stamp, so a stale one is never found, and the oldest are evicted. */
#ifndef WORKER_CACHE_H
#define WORKER_CACHE_H

#include <lmdb.h>

#include "core/base/error.h"
#include "core/wire/block.h"

typedef struct block_cache block_cache;

/* In the host's store `store`, taking at most `limit` bytes of disk. Close it whether or not this
 * succeeds. */
cairn_status block_cache_open(const char *store, uint64_t limit, block_cache **cache,
                              cairn_error *error);
void block_cache_close(block_cache *cache);

/* The bytes of blocks that it holds before it evicts. */
uint64_t block_cache_capacity(const block_cache *cache);

/* Keeps what it has found from being overwritten. Starts zeroed. */
typedef struct {
    MDB_txn *transaction;
    MDB_dbi keys;
} block_cache_view;

/* The sealed bytes, unchecked and valid until the view is closed; or none. */
bytes block_cache_get(block_cache *cache, block_cache_view *view, const char *key, uint64_t stamp);
void block_cache_view_close(block_cache_view *view);

bool block_cache_has(block_cache *cache, const char *key, uint64_t stamp);

/* A sound copy of some block with that key, perhaps a stale one; or NULL. */
wire_block *block_cache_copy_any(block_cache *cache, const char *key);

/* False if there is no room, or another worker has stalled while writing: a cache may forget. */
bool block_cache_put(block_cache *cache, const char *key, bytes sealed);

/* Tells the host's other workers that we are fetching a block. False if one of them is. */
bool block_cache_claim(block_cache *cache, const char *key);
void block_cache_unclaim(block_cache *cache, const char *key);

#endif
