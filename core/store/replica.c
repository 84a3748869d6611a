#include "core/store/replica.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/array.h"
#include "core/base/machine.h"
#include "core/base/units.h"
#include "core/store/env.h"
#include "core/store/folder.h"

/* LMDB keeps what a transaction wrote in memory. */
#define TRANSACTION_BYTES (16 * MIB)

enum {
    PAGE = 4096,
    ENTRY_OVERHEAD = 32
};

struct db_replica {
    db_folder folder;
    db_file_path unfinished;
    MDB_env *env;
    MDB_txn *transaction;
    MDB_dbi keys;
    uint64_t uncommitted;
};

uint64_t db_replica_room(const char *key, bytes sealed) {
    size_t size = sealed.size + ENTRY_OVERHEAD;
    return strlen(key) + (size > PAGE / 2 ? round_up(size, PAGE) : size);
}

static cairn_status begin_file(db_replica *self, uint64_t size, cairn_error *error) {
    const char *path = self->folder.path;
    self->unfinished = db_file_in(path, DB_COPY_FILE);
    unlink(self->unfinished.text); /* of a copy that was killed */
    uint64_t room = machine_free_disk(path);
    if (room < size)
        return FAIL(error, CAIRN_FAILED,
                    "the copy needs %s, and the disk that holds %s has %s free",
                    units_size(size).text, path, units_size(room).text);
    int code = mdb_env_create(&self->env);
    if (code == 0)
        code = mdb_env_set_mapsize(self->env, round_up(2 * size + 64 * MIB, MIB));
    if (code == 0)
        code = mdb_env_open(self->env, self->unfinished.text,
                            MDB_NOSUBDIR | MDB_NOLOCK | MDB_NOSYNC, 0666);
    return code == 0 ? CAIRN_OK : env_failure(path, code, error);
}

cairn_status db_replica_open(const char *path, uint64_t size, db_replica **replica,
                             cairn_error *error) {
    db_replica *self = *replica = calloc(1, sizeof *self);
    if (!self)
        return OUT_OF_MEMORY(error);
    cairn_status status = db_folder_claim(path, DB_WRITE, &self->folder, error);
    if (status == CAIRN_BUSY)
        return FAIL(error, status, "another process is building in %s, or copying to it", path);
    if (status == CAIRN_BAD_INPUT)
        return FAIL(error, status, "cannot copy to '%s': give a new or empty folder, or a database",
                    path);
    return status == CAIRN_OK ? begin_file(self, size, error) : status;
}

cairn_status db_replica_open_over(const db *database, uint64_t size, db_replica **replica,
                                  cairn_error *error) {
    db_replica *self = *replica = calloc(1, sizeof *self);
    if (!self)
        return OUT_OF_MEMORY(error);
    self->folder.lock = -1; /* `database` holds it */
    snprintf(self->folder.path, sizeof self->folder.path, "%s", db_path(database));
    return begin_file(self, size, error);
}

void db_replica_close(db_replica *replica) {
    if (!replica)
        return;
    if (replica->transaction)
        mdb_txn_abort(replica->transaction);
    if (replica->env) {
        mdb_env_close(replica->env);
        unlink(replica->unfinished.text);
    }
    db_folder_release(&replica->folder);
    free(replica);
}

static int commit(db_replica *self) {
    int code = self->transaction ? mdb_txn_commit(self->transaction) : 0;
    self->transaction = NULL;
    self->uncommitted = 0;
    return code;
}

cairn_status db_replica_append(db_replica *replica, const char *key, bytes sealed,
                               cairn_error *error) {
    MDB_val name = env_key(key), value = {sealed.size, (void *)sealed.data};
    int code = 0;
    if (!replica->transaction &&
        (code = env_begin(replica->env, 0, &replica->transaction, &replica->keys)) != 0)
        replica->transaction = NULL;
    if (code == 0)
        code = mdb_put(replica->transaction, replica->keys, &name, &value, MDB_APPEND);
    if (code == MDB_KEYEXIST)
        return FAIL(error, CAIRN_DAMAGED, "the database is damaged: the key %s is out of order",
                    key);
    replica->uncommitted += db_replica_room(key, sealed);
    if (code == 0 && replica->uncommitted >= TRANSACTION_BYTES)
        code = commit(replica);
    return code == 0 ? CAIRN_OK : env_failure(replica->folder.path, code, error);
}

/* Not every file system can sync a folder, and the rename is atomic even so. */
static void sync_folder(const char *path) {
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

/* LMDB's lock table says which transaction is the latest, so the new file must not inherit the old
 * one's: neither that of today's readers, nor that of one who comes during the exchange. */
static int exchange(const db_replica *self) {
    const char *path = self->folder.path;
    unlink(db_file_in(path, DB_READERS_FILE).text);
    if (rename(self->unfinished.text, db_file_in(path, DB_DATA_FILE).text) != 0)
        return errno;
    unlink(db_file_in(path, DB_READERS_FILE).text);
    sync_folder(path);
    return 0;
}

cairn_status db_replica_install(db_replica *replica, cairn_error *error) {
    int code = commit(replica);
    if (code == 0)
        code = env_fit(replica->env);
    if (code == 0)
        code = mdb_env_sync(replica->env, 1);
    if (code == 0)
        code = exchange(replica);
    return code == 0 ? CAIRN_OK : env_failure(replica->folder.path, code, error);
}
