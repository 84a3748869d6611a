#include "worker/cache.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/array.h"
#include "core/base/machine.h"
#include "core/store/db.h"
#include "core/store/env.h"
#include "core/store/seal.h"

/* Keys:  b/STAMP/KEY   a block
 *        q/NUMBER      the key of the block that was added NUMBERth
 *        tally         a `tally` */
#define TALLY_KEY "tally"

typedef struct {
    uint64_t oldest, next, bytes;
} tally;

struct block_cache {
    MDB_env *env;
    uint64_t limit;
};

typedef struct {
    char text[DB_KEY_SIZE + 32];
} cache_key;

static cache_key block_key(const char *key, uint64_t stamp) {
    cache_key out;
    snprintf(out.text, sizeof out.text, "b/%016" PRIx64 "/%s", stamp, key);
    return out;
}

static db_key queue_key(uint64_t number) {
    return db_key_of("q/%016" PRIx64, number);
}

cairn_status block_cache_open(const char *store, uint64_t limit, block_cache **cache,
                              cairn_error *error) {
    /* A folder for each boot and PID namespace: a crash of the host may leave an unsynced
     * environment in any state, and LMDB's locks do not work across namespaces. */
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/blocks-%016" PRIx64, store, machine_identity());
    TRY(env_make_folder(path, 0700, error));
    MDB_env *env;
    TRY(env_open(path, MDB_NOSYNC, limit, &env, error));
    *cache = malloc(sizeof **cache);
    if (!*cache) {
        mdb_env_close(env);
        return OUT_OF_MEMORY(error);
    }
    **cache = (block_cache){env, limit};
    return CAIRN_OK;
}

void block_cache_close(block_cache *cache) {
    if (cache)
        mdb_env_close(cache->env);
    free(cache);
}

bytes block_cache_get(block_cache *cache, block_cache_view *view, const char *key, uint64_t stamp) {
    if (!view->transaction &&
        env_begin(cache->env, MDB_RDONLY, &view->transaction, &view->keys) != 0)
        view->transaction = NULL;
    cache_key filed = block_key(key, stamp);
    MDB_val name = env_key(filed.text), value;
    if (!view->transaction || mdb_get(view->transaction, view->keys, &name, &value) != 0)
        return (bytes){0};
    return (bytes){value.mv_data, value.mv_size};
}

void block_cache_view_close(block_cache_view *view) {
    if (view->transaction)
        mdb_txn_abort(view->transaction);
    view->transaction = NULL;
}

static int put(const block_cache_view *edit, const char *key, const void *data, size_t size) {
    MDB_val name = env_key(key), value = {size, (void *)data};
    return mdb_put(edit->transaction, edit->keys, &name, &value, 0);
}

static int evict_oldest(const block_cache_view *edit, tally *held) {
    db_key place = queue_key(held->oldest++);
    MDB_val entry = env_key(place.text), name, block;
    int code = mdb_get(edit->transaction, edit->keys, &entry, &name);
    if (code == 0 && mdb_get(edit->transaction, edit->keys, &name, &block) == 0) {
        held->bytes -= MIN(block.mv_size, held->bytes);
        cache_key filed;
        snprintf(filed.text, sizeof filed.text, "%.*s", (int)name.mv_size, (char *)name.mv_data);
        name = env_key(filed.text);
        code = mdb_del(edit->transaction, edit->keys, &name, NULL);
    }
    return code == 0 ? mdb_del(edit->transaction, edit->keys, &entry, NULL) : code;
}

static int add(const block_cache_view *edit, tally *held, const char *key, bytes sealed) {
    cache_key filed = block_key(key, seal_stamp(sealed));
    MDB_val name = env_key(filed.text), present;
    bool is_new = mdb_get(edit->transaction, edit->keys, &name, &present) != 0;
    if (!is_new && bytes_equal(sealed, (bytes){present.mv_data, present.mv_size}))
        return 0;
    int code = put(edit, filed.text, sealed.data, sealed.size);
    if (code != 0 || !is_new)
        return code;
    held->bytes += sealed.size;
    return put(edit, queue_key(held->next++).text, filed.text, strlen(filed.text));
}

/* Evicts at least `evictions` blocks and any that are over the limit, then adds one if `key`. */
static int change(block_cache *cache, int evictions, const char *key, bytes sealed) {
    block_cache_view edit;
    int code = env_begin(cache->env, 0, &edit.transaction, &edit.keys);
    if (code != 0)
        return code;
    tally held = {0};
    MDB_val name = env_key(TALLY_KEY), value;
    if (mdb_get(edit.transaction, edit.keys, &name, &value) == 0 && value.mv_size == sizeof held)
        memcpy(&held, value.mv_data, sizeof held);
    /* A quarter is left for holes, and for evicted blocks that a job is still reading. */
    while (code == 0 && held.oldest < held.next &&
           (evictions-- > 0 || held.bytes + sealed.size > cache->limit / 4 * 3))
        code = evict_oldest(&edit, &held);
    if (code == 0 && key)
        code = add(&edit, &held, key, sealed);
    if (code == 0)
        code = put(&edit, TALLY_KEY, &held, sizeof held);
    if (code == 0)
        return mdb_txn_commit(edit.transaction);
    mdb_txn_abort(edit.transaction);
    return code;
}

void block_cache_put(block_cache *cache, const char *key, bytes sealed) {
    if (sealed.size > cache->limit / 4 || change(cache, 0, key, sealed) != MDB_MAP_FULL)
        return;
    /* No hole was large enough. Make room for the next one. */
    mdb_reader_check(cache->env, NULL);
    change(cache, 2, NULL, (bytes){0});
}
