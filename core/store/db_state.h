/* What db.c and snapshot.c share. */
#ifndef CORE_STORE_DB_STATE_H
#define CORE_STORE_DB_STATE_H

#include <pthread.h>

#include "core/store/env.h"
#include "core/store/folder.h"
#include "core/store/tail.h"

struct db {
    MDB_env *env; /* NULL for a missing database, which reads as an empty one */
    db_folder folder;
    db_mode mode;
    bool takes_parts;
    uint64_t identity;
    _Atomic int format;
    _Atomic uint64_t checked_generation; /* at which the format was last found acceptable */
    db_tail tail;                        /* known from the first commit on */
    bool has_spare_room;                 /* at the end of the file */

    /* A map that has been outgrown moves, which it can only while nothing points into it. */
    pthread_mutex_t map_lock;
    _Atomic int map_users;
    _Atomic unsigned map_moves;
    bool map_is_lost;
};

/* Keeps the map where it is until db_release_map. False if there is none. */
bool db_hold_map(db *database);
void db_release_map(db *database);

/* Begins a transaction and holds the map, having moved it if need be. Returns LMDB's code. */
int db_begin(db *database, unsigned flags, MDB_txn **transaction, MDB_dbi *keys);

/* Wakes a snapshot that rests, as the database is now. Somebody must have held the map meanwhile.
 */
cairn_status db_snapshot_renew(block_source *snapshot, cairn_error *error);

/* Reads the header, and refuses a format that the handle was not opened for. */
cairn_status db_check_header(db *database, block_source *snapshot, uint64_t *identity,
                             cairn_error *error);

#endif
