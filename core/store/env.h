/* Opening an LMDB environment safely: what the database and a host's disposable stores share. */
#ifndef CORE_STORE_ENV_H
#define CORE_STORE_ENV_H

#include <lmdb.h>

#include "core/base/bytes.h"
#include "core/base/error.h"

enum {
    ENV_PAGES_A_CHANGE = 12 /* its path through the tree, and a split or a merge at each level */
};

/* Creates the folder and those above it. */
cairn_status env_make_folder(const char *path, unsigned permissions, cairn_error *error);

/* The name of the file system that holds `path`, if LMDB's locks and shared map are unsafe on it.
 */
const char *env_network_file_system(const char *path);

/* Gives LMDB's lock table its room on the disk. Left to itself LMDB makes the file sparse and
 * writes it through a map, which on a full disk is SIGBUS. The environment must not be open in this
 * process. Returns LMDB's code. */
int env_reserve_lock_table(const char *path);
/* The same for all the map of an environment that is open with MDB_WRITEMAP. */
int env_reserve_map(MDB_env *env);

/* Opens the environment in the folder `path` with LMDB's `flags`. It can grow to `map_size` or, if
 * that is 0, until the file system is full; but under a limit on address space its map takes only a
 * part of what is left. A file that was cut short is CAIRN_DAMAGED. On a network file system only
 * MDB_NOLOCK is allowed. */
cairn_status env_open(const char *path, unsigned flags, size_t map_size, MDB_env **env,
                      cairn_error *error);
/* How large it can grow. */
size_t env_map_size(MDB_env *env);
/* The bytes up to the end of its last committed page. */
uint64_t env_used_size(MDB_env *env);
/* Moves to a larger map, after MDB_MAP_RESIZED or MDB_MAP_FULL. No transaction may be active in
 * this process. Returns LMDB's code: MDB_MAP_FULL if there is no room for one, and MDB_PANIC if the
 * environment can only be closed. */
int env_grow_map(MDB_env *env);

/* Whether its data file is still the one that has that name. */
bool env_is_at(MDB_env *env, const char *file);

/* Begins a transaction on the environment's one key space. Returns LMDB's code. */
int env_begin(MDB_env *env, unsigned flags, MDB_txn **transaction, MDB_dbi *keys);
/* Puts `value`, with mdb_put's `flags`; or if it has no data deletes the key, should it be there.
 */
int env_change(MDB_txn *transaction, MDB_dbi keys, const char *key, bytes value, unsigned flags);

/* LMDB never writes a page that one transaction takes and frees again, so left alone a sound file
 * can end before its last page, and look truncated. Both of these return LMDB's code.
 *
 * Inside a write transaction of `changes` with `size` bytes in all, adds a hole to the end of the
 * file that covers every page that it can take. */
int env_make_room(MDB_env *env, size_t changes, uint64_t size);
/* Ends the file with its last page. Nothing may be writing. */
int env_fit(MDB_env *env);

static inline bool env_is_damage(int code) {
    return code == MDB_INVALID || code == MDB_CORRUPTED || code == MDB_PAGE_NOTFOUND ||
           code == MDB_VERSION_MISMATCH || code == MDB_INCOMPATIBLE || code == MDB_CURSOR_FULL ||
           code == MDB_BAD_TXN;
}

void env_describe(const char *path, int code, cairn_error *error);

/* Turns LMDB's `code` into a status and a message about the environment at `path`. */
static inline cairn_status env_failure(const char *path, int code, cairn_error *error) {
    env_describe(path, code, error);
    return env_is_damage(code)                                   ? CAIRN_DAMAGED
           : code == MDB_READERS_FULL || code == MDB_MAP_RESIZED ? CAIRN_BUSY
                                                                 : CAIRN_FAILED;
}

static inline MDB_val env_key(const char *key) {
    return (MDB_val){strlen(key), (void *)key};
}

#endif
