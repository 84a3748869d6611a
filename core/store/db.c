#include "core/store/db.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/machine.h"
#include "core/store/env.h"
#include "core/store/folder.h"
#include "core/store/seal.h"
#include "schema/store.pb-c.h"

struct db {
    MDB_env *env; /* NULL for a missing database, which reads as an empty one */
    db_folder folder;
    db_mode mode;
    uint64_t identity;
    bool has_spare_room; /* at the end of the file */
};

struct db_snapshot {
    const db *database;
    MDB_txn *transaction;
    MDB_dbi keys;
};

db_key db_key_of(const char *format, ...) {
    db_key key;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(key.text, sizeof key.text, format, arguments);
    va_end(arguments);
    return key;
}

static cairn_status write_header(db *database, cairn_error *error) {
    Cairn__StoreHeader header = CAIRN__STORE_HEADER__INIT;
    header.format = DB_FORMAT;
    header.identity = database->identity = machine_random() | 1;
    buffer value = {0};
    buffer_pack(&value, &header.base);
    seal_append(&value, DB_HEADER_KEY);
    db_change change = {DB_HEADER_KEY, buffer_bytes(&value)};
    cairn_status status =
        value.failed ? OUT_OF_MEMORY(error) : db_commit(database, &change, 1, error);
    buffer_free(&value);
    return status;
}

static cairn_status check_header(db *database, cairn_error *error) {
    db_snapshot *snapshot;
    TRY(db_snapshot_open(database, &snapshot, error));
    Cairn__StoreHeader *header = NULL;
    cairn_status status =
        db_get_message(snapshot, DB_HEADER_KEY, &cairn__store_header__descriptor, &header, error);
    MDB_stat keys = {0};
    mdb_stat(snapshot->transaction, snapshot->keys, &keys);
    db_snapshot_close(snapshot);

    if (status == CAIRN_MISSING && keys.ms_entries == 0)
        return database->mode == DB_READ ? CAIRN_OK : write_header(database, error);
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
    database->identity = header->identity;
    cairn__store_header__free_unpacked(header, NULL);
    if (format != DB_FORMAT)
        return FAIL(error, CAIRN_BAD_INPUT,
                    "%s has format %u, and this Cairn reads format %d; use a newer Cairn",
                    db_path(database), format, DB_FORMAT);
    return CAIRN_OK;
}

static cairn_status open_env(db *database, cairn_error *error) {
    unsigned flags = database->mode == DB_TEMPORARY ? MDB_NOSYNC : 0;
    if (database->mode == DB_READ) {
        if (!database->folder.has_data)
            return CAIRN_OK;
        flags = MDB_RDONLY | (db_follows_writers(database) ? 0 : MDB_NOLOCK);
    }
    cairn_status status = env_open(db_path(database), flags, 0, &database->env, error);
    if (database->mode == DB_TEMPORARY)
        db_folder_unlink(&database->folder);
    return status == CAIRN_OK ? check_header(database, error) : status;
}

cairn_status db_open(const char *path, db_mode mode, db **database, cairn_error *error) {
    db *opened = calloc(1, sizeof *opened);
    if (!opened)
        return OUT_OF_MEMORY(error);
    opened->mode = mode;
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

void db_close(db *database) {
    if (!database)
        return;
    if (database->has_spare_room)
        env_fit(database->env);
    if (database->env)
        mdb_env_close(database->env);
    db_folder_release(&database->folder);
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

uint64_t db_generation(const db *database) {
    MDB_envinfo info;
    return database->env && mdb_env_info(database->env, &info) == 0 ? info.me_last_txnid : 0;
}

cairn_status db_snapshot_open(db *database, db_snapshot **snapshot, cairn_error *error) {
    db_snapshot *opened = *snapshot = calloc(1, sizeof *opened);
    if (!opened)
        return OUT_OF_MEMORY(error);
    opened->database = database;
    int code = database->env
                   ? env_begin(database->env, MDB_RDONLY, &opened->transaction, &opened->keys)
                   : 0;
    if (code == 0)
        return CAIRN_OK;
    free(opened);
    *snapshot = NULL;
    return env_failure(db_path(database), code, error);
}

void db_snapshot_close(db_snapshot *snapshot) {
    if (snapshot && snapshot->transaction)
        mdb_txn_abort(snapshot->transaction);
    free(snapshot);
}

cairn_status db_get_sealed(db_snapshot *snapshot, const char *key, bytes *sealed,
                           cairn_error *error) {
    MDB_val name = env_key(key), value = {0};
    int code = snapshot->transaction ? mdb_get(snapshot->transaction, snapshot->keys, &name, &value)
                                     : MDB_NOTFOUND;
    *sealed = (bytes){value.mv_data, value.mv_size};
    if (code == MDB_NOTFOUND)
        return FAIL(error, CAIRN_MISSING, "the database has no %s", key);
    return code == 0 ? CAIRN_OK : env_failure(db_path(snapshot->database), code, error);
}

cairn_status db_get(db_snapshot *snapshot, const char *key, bytes *payload, cairn_error *error) {
    bytes sealed;
    TRY(db_get_sealed(snapshot, key, &sealed, error));
    return seal_check(key, sealed, payload, error);
}

cairn_status db_get_message(db_snapshot *snapshot, const char *key,
                            const ProtobufCMessageDescriptor *type, void *message,
                            cairn_error *error) {
    bytes payload;
    TRY(db_get(snapshot, key, &payload, error));
    ProtobufCMessage *unpacked = protobuf_c_message_unpack(type, NULL, payload.size, payload.data);
    memcpy(message, &unpacked, sizeof unpacked);
    if (!unpacked)
        return FAIL(error, CAIRN_DAMAGED, "the record %s is damaged: it is no %s", key, type->name);
    return CAIRN_OK;
}

/* Visits the keys from `from` on that share its first `length` characters. */
static cairn_status walk(db_snapshot *snapshot, const char *from, size_t length, db_visitor *visit,
                         void *context, cairn_error *error) {
    if (!snapshot->transaction)
        return CAIRN_OK;
    MDB_cursor *cursor = NULL;
    MDB_val name = env_key(from), value;
    cairn_status status = CAIRN_OK;
    int code = mdb_cursor_open(snapshot->transaction, snapshot->keys, &cursor);
    for (MDB_cursor_op step = *from ? MDB_SET_RANGE : MDB_FIRST; code == 0 && status == CAIRN_OK;
         step = MDB_NEXT) {
        code = mdb_cursor_get(cursor, &name, &value, step);
        if (code != 0 || name.mv_size < length || memcmp(name.mv_data, from, length) != 0)
            break;
        db_key key = db_key_of("%.*s", (int)name.mv_size, (const char *)name.mv_data);
        status = visit(context, key.text, (bytes){value.mv_data, value.mv_size}, error);
    }
    mdb_cursor_close(cursor);
    if (code != 0 && code != MDB_NOTFOUND)
        return env_failure(db_path(snapshot->database), code, error);
    return status;
}

cairn_status db_scan(db_snapshot *snapshot, const char *prefix, db_visitor *visit, void *context,
                     cairn_error *error) {
    return walk(snapshot, prefix, strlen(prefix), visit, context, error);
}

static cairn_status keep_first(void *first, const char *key, bytes sealed, cairn_error *error) {
    (void)sealed;
    (void)error;
    *(db_key *)first = db_key_of("%s", key);
    return CAIRN_INTERRUPTED;
}

cairn_status db_next_key(db_snapshot *snapshot, const char *from, db_key *key, cairn_error *error) {
    cairn_status status = walk(snapshot, from, 0, keep_first, key, error);
    if (status == CAIRN_OK)
        return FAIL(error, CAIRN_MISSING, "the database has no key from %s on", from);
    return status == CAIRN_INTERRUPTED ? CAIRN_OK : status;
}

static int apply(MDB_txn *transaction, MDB_dbi keys, const db_change *change) {
    MDB_val name = env_key(change->key);
    MDB_val value = {change->sealed.size, (void *)change->sealed.data};
    if (value.mv_data)
        return mdb_put(transaction, keys, &name, &value, 0);
    int code = mdb_del(transaction, keys, &name, NULL);
    return code == MDB_NOTFOUND ? 0 : code;
}

static int make_room(db *database, const db_change *changes, size_t count) {
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += changes[i].sealed.size;
    database->has_spare_room = true;
    return env_make_room(database->env, count, size);
}

cairn_status db_commit(db *database, const db_change *changes, size_t count, cairn_error *error) {
    if (database->mode == DB_READ)
        return FAIL(error, CAIRN_FAILED, "%s is open for reading only", db_path(database));
    mdb_reader_check(database->env, NULL); /* a killed reader would pin freed pages for ever */
    MDB_txn *transaction;
    MDB_dbi keys;
    int code = env_begin(database->env, 0, &transaction, &keys);
    if (code != 0)
        return env_failure(db_path(database), code, error);
    code = make_room(database, changes, count);
    for (size_t i = 0; i < count && code == 0; i++)
        code = apply(transaction, keys, &changes[i]);
    if (code == 0)
        code = mdb_txn_commit(transaction);
    else
        mdb_txn_abort(transaction);
    return code == 0 ? CAIRN_OK : env_failure(db_path(database), code, error);
}
