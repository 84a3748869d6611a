#include "core/upkeep/copy.h"

#include <limits.h>
#include <stdlib.h>

#include "core/store/replica.h"
#include "core/store/seal.h"

typedef struct {
    db_replica *replica;
    upkeep_watch *watch;
} copier;

static cairn_status check_same_origin(const db *source, db *old, cairn_error *error) {
    if (db_identity(old) == db_identity(source))
        return CAIRN_OK;
    db_snapshot *snapshot;
    TRY(db_snapshot_open(old, &snapshot, error));
    upkeep_size size = {0};
    cairn_status status = upkeep_measure(snapshot, "", &size, error);
    db_snapshot_close(snapshot);
    if (status != CAIRN_OK || size.blocks <= 1) /* a header alone is nothing to lose */
        return status;
    return FAIL(error, CAIRN_BAD_INPUT,
                "%s holds a database that is no copy of %s; give another folder, `cairn merge` "
                "the two, or give --replace to discard it",
                db_path(old), db_path(source));
}

static cairn_status check_destination(const db *source, const char *path, bool replace,
                                      cairn_error *error) {
    char real[PATH_MAX];
    if (realpath(path, real) && strcmp(real, db_path(source)) == 0)
        return FAIL(error, CAIRN_BAD_INPUT, "%s is the database itself; give another folder", path);
    if (replace || !db_exists(path))
        return CAIRN_OK;
    db *old;
    cairn_status status = db_open(path, DB_READ, &old, error);
    if (status == CAIRN_DAMAGED)
        return FAIL(error, status, "%s; give --replace to discard it", error->message);
    TRY(status);
    status = check_same_origin(source, old, error);
    db_close(old);
    return status;
}

static cairn_status copy_block(void *context, const char *key, bytes sealed, cairn_error *error) {
    copier *self = context;
    upkeep_read_ahead(sealed);
    TRY(seal_check(key, sealed, NULL, error));
    TRY(db_replica_append(self->replica, key, sealed, error));
    return upkeep_advance(self->watch, sealed.size, error);
}

static cairn_status copy_snapshot(db_snapshot *snapshot, const char *path, upkeep_watch *watch,
                                  upkeep_size *size, cairn_error *error) {
    TRY(upkeep_measure(snapshot, "", size, error));
    upkeep_begin(watch, "copying", "bytes", size->bytes);
    copier self = {.watch = watch};
    cairn_status status = db_replica_open(path, size->room, &self.replica, error);
    if (status == CAIRN_OK)
        status = db_scan(snapshot, "", copy_block, &self, error);
    if (status == CAIRN_OK)
        status = db_replica_install(self.replica, error);
    db_replica_close(self.replica);
    return status;
}

cairn_status upkeep_copy(db *source, const char *path, bool replace, upkeep_watch *watch,
                         upkeep_size *size, cairn_error *error) {
    *size = (upkeep_size){0};
    TRY(check_destination(source, path, replace, error));
    db_snapshot *snapshot;
    TRY(db_snapshot_open(source, &snapshot, error));
    cairn_status status = copy_snapshot(snapshot, path, watch, size, error);
    db_snapshot_close(snapshot);
    return status;
}
