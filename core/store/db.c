#include "core/store/db.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/machine.h"
#include "core/base/packing.h"
#include "core/store/db_state.h"
#include "core/store/seal.h"
#include "schema/store.pb-c.h"

enum {
    MAP_PATIENCE_MILLISECONDS = 1000
};

void db_pack_header(int format, uint64_t identity, buffer *payload) {
    Cairn__StoreHeader header = CAIRN__STORE_HEADER__INIT;
    header.format = format;
    header.identity = identity;
    buffer_pack(payload, &header.base);
}

static cairn_status write_header(db *database, int format, cairn_error *error) {
    buffer value = {0};
    db_pack_header(format, database->identity, &value);
    seal_append(&value, DB_HEADER_KEY);
    db_change change = {DB_HEADER_KEY, buffer_bytes(&value)};
    cairn_status status =
        value.failed ? OUT_OF_MEMORY(error) : db_commit(database, &change, 1, error);
    buffer_free(&value);
    if (status == CAIRN_OK)
        database->format = format;
    return status;
}

static cairn_status create_header(db *database, cairn_error *error) {
    database->identity = machine_random() | 1;
    return write_header(database, DB_FORMAT, error);
}

cairn_status db_mark_sharded(db *database, cairn_error *error) {
    return database->format == DB_FORMAT_SHARDED ? CAIRN_OK
                                                 : write_header(database, DB_FORMAT_SHARDED, error);
}

int db_format(const db *database) {
    return database->format;
}

static cairn_status refuse_part(const db *database, block_source *snapshot, cairn_error *error) {
    bytes record;
    bool is_shard = block_get_sealed(snapshot, DB_SHARD_KEY, &record, NULL) == CAIRN_OK;
    return FAIL(error, CAIRN_BAD_INPUT,
                "%s is %s of a sharded database, and holds only a part of it; give --connect the "
                "address of its coordinator, or gather it with `cairn copy --connect`",
                db_path(database), is_shard ? "one shard" : "the catalogue");
}

cairn_status db_check_header(db *database, block_source *snapshot, uint64_t *identity,
                             cairn_error *error) {
    Cairn__StoreHeader *header = NULL;
    cairn_status status = block_get_message(snapshot, DB_HEADER_KEY,
                                            &cairn__store_header__descriptor, &header, error);
    if (status == CAIRN_MISSING)
        return FAIL(error, CAIRN_DAMAGED,
                    "%s has no Cairn header: unless it is another program's LMDB database, it is "
                    "damaged; " DB_PAST_REPAIR,
                    db_path(database));
    if (status == CAIRN_DAMAGED)
        return FAIL(error, status, "the header of %s is damaged; " DB_PAST_REPAIR,
                    db_path(database));
    TRY(status);
    uint32_t format = header->format;
    *identity = header->identity;
    cairn__store_header__free_unpacked(header, NULL);
    if (format < DB_FORMAT || format > DB_FORMAT_SHARDED)
        return FAIL(error, CAIRN_BAD_INPUT,
                    "%s has format %u, and this Cairn reads up to format %d; use a newer Cairn",
                    db_path(database), format, DB_FORMAT_SHARDED);
    if (format == DB_FORMAT_SHARDED && !database->takes_parts)
        return refuse_part(database, snapshot, error);
    database->format = (int)format;
    return CAIRN_OK;
}

static cairn_status find_header(db *database, cairn_error *error) {
    block_source *snapshot;
    TRY(db_snapshot_open(database, &snapshot, error));
    db_key first;
    bool empty = block_next_key(snapshot, "", &first, NULL) == CAIRN_MISSING;
    cairn_status status =
        empty ? CAIRN_OK : db_check_header(database, snapshot, &database->identity, error);
    block_source_close(snapshot);
    return empty && database->mode != DB_READ ? create_header(database, error) : status;
}

static cairn_status open_env(db *database, cairn_error *error) {
    if (database->mode == DB_READ && !database->folder.has_data)
        return CAIRN_OK;
    TRY(db_folder_join(&database->folder, database->mode, error));
    unsigned flags = database->mode == DB_TEMPORARY ? MDB_NOSYNC : 0;
    if (database->mode == DB_READ)
        flags = MDB_RDONLY | (db_follows_writers(database) ? 0 : MDB_NOLOCK);
    cairn_status status = env_open(db_path(database), flags, 0, &database->env, error);
    if (database->mode == DB_TEMPORARY)
        db_folder_unlink(&database->folder);
    TRY(status);
    TRY(find_header(database, error));
    if (database->mode == DB_WRITE) /* frees the room that a killed writer had taken */
        env_fit(database->env);
    return CAIRN_OK;
}

static cairn_status open_as(const char *path, db_mode mode, bool takes_parts, db **database,
                            cairn_error *error) {
    db *opened = calloc(1, sizeof *opened);
    if (!opened)
        return OUT_OF_MEMORY(error);
    opened->mode = mode;
    opened->takes_parts = takes_parts;
    opened->format = DB_FORMAT;
    pthread_mutex_init(&opened->map_lock, NULL);
    pthread_mutex_init(&opened->tail.lock, NULL);
    cairn_status status = db_folder_claim(path, mode, &opened->folder, error);
    if (status == CAIRN_OK)
        status = open_env(opened, error);
    if (status != CAIRN_OK) {
        db_close(opened);
        opened = NULL;
    }
    *database = opened;
    return status;
}

cairn_status db_open(const char *path, db_mode mode, db **database, cairn_error *error) {
    return open_as(path, mode, false, database, error);
}

cairn_status db_open_part(const char *path, db_mode mode, db **database, cairn_error *error) {
    return open_as(path, mode, true, database, error);
}

void db_close(db *database) {
    if (!database)
        return;
    if (database->has_spare_room && !database->map_is_lost)
        env_fit(database->env);
    if (database->env)
        mdb_env_close(database->env);
    db_folder_release(&database->folder);
    pthread_mutex_destroy(&database->map_lock);
    pthread_mutex_destroy(&database->tail.lock);
    free(database);
}

const char *db_path(const db *database) {
    return database->folder.path;
}

db_mode db_opened_as(const db *database) {
    return database->mode;
}

uint64_t db_identity(const db *database) {
    return database->identity;
}

bool db_follows_writers(const db *database) {
    return database->mode != DB_READ || database->folder.lock >= 0;
}

bool db_lies_among_keys(size_t size) {
    return size < (size_t)getpagesize() / 2;
}

bool db_hold_map(db *database) {
    pthread_mutex_lock(&database->map_lock);
    bool held = database->env && !database->map_is_lost;
    database->map_users += held;
    pthread_mutex_unlock(&database->map_lock);
    return held;
}

void db_release_map(db *database) {
    database->map_users--;
}

/* Answers LMDB's `complaint` about the map as it was after `moves`, if its users leave in time. */
static int move_map(db *database, unsigned moves, int complaint) {
    for (int waited = 0; waited < MAP_PATIENCE_MILLISECONDS; waited++, usleep(1000)) {
        pthread_mutex_lock(&database->map_lock);
        bool moved = database->map_moves != moves, idle = database->map_users == 0;
        int code = !moved && idle ? env_grow_map(database->env) : 0;
        database->map_moves += !moved && idle && (code == 0 || code == MDB_PANIC);
        database->map_is_lost |= code == MDB_PANIC;
        pthread_mutex_unlock(&database->map_lock);
        if (moved || idle)
            return code == MDB_PANIC ? ENOMEM : code;
    }
    return complaint;
}

int db_begin(db *database, unsigned flags, MDB_txn **transaction, MDB_dbi *keys) {
    while (db_hold_map(database)) {
        unsigned moves = database->map_moves;
        int code = env_begin(database->env, flags, transaction, keys);
        if (code != 0)
            db_release_map(database);
        if (code != MDB_MAP_RESIZED || (code = move_map(database, moves, code)) != 0)
            return code;
    }
    return ENOMEM;
}

cairn_status db_check_in_place(const db *database, cairn_error *error) {
    if (!database->env || database->mode == DB_TEMPORARY ||
        env_is_at(database->env, db_file_in(db_path(database), DB_DATA_FILE).text))
        return CAIRN_OK;
    return FAIL(
        error, CAIRN_FAILED,
        "the database in %s was deleted, moved or replaced while it was in use, so the work "
        "is not there; start again",
        db_path(database));
}

void db_expect_write(db *database, uint64_t size) {
    db_tail_prepare(&database->tail, size);
}

static int commit(db *database, const db_change *changes, size_t count) {
    mdb_reader_check(database->env, NULL); /* a killed reader would pin freed pages for ever */
    MDB_txn *transaction;
    MDB_dbi keys;
    int code = db_begin(database, 0, &transaction, &keys);
    if (code != 0)
        return code;
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += changes[i].sealed.size;
    database->has_spare_room = true;
    code = env_make_room(database->env, count, size);
    for (size_t i = 0; i < count && code == 0; i++)
        code = env_change(transaction, keys, changes[i].key, changes[i].sealed, 0);
    if (code == 0)
        code = mdb_txn_commit(transaction);
    else
        mdb_txn_abort(transaction);
    db_tail_advance(&database->tail, database->env, size);
    db_release_map(database);
    return code;
}

cairn_status db_commit(db *database, const db_change *changes, size_t count, cairn_error *error) {
    if (database->mode == DB_READ)
        return FAIL(error, CAIRN_FAILED, "%s is open for reading only", db_path(database));
    for (;;) {
        unsigned moves = database->map_moves;
        int code = commit(database, changes, count);
        if (code == 0)
            return db_check_in_place(database, error);
        if (code != MDB_MAP_FULL || (code = move_map(database, moves, code)) != 0)
            return env_failure(db_path(database), code, error);
    }
}
