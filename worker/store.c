#include "worker/store.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/machine.h"
#include "core/store/env.h"

void host_store_choose(const char *named, host_store *store) {
    store->named_database = named && db_exists(named) ? named : NULL;
    store->stands_alone = named && !store->named_database;
    if (store->stands_alone)
        snprintf(store->folder, sizeof store->folder, "%s", named);
    else
        snprintf(store->folder, sizeof store->folder, "%s/cairn-store-%u",
                 machine_temporary_folder(), (unsigned)geteuid());
}

cairn_status host_store_prepare(const host_store *store, cairn_error *error) {
    TRY(env_make_folder(store->folder, 0700, error));
    /* Anyone can make the default folder first, and would then choose what we compute from. */
    struct stat folder;
    if (store->stands_alone || (lstat(store->folder, &folder) == 0 && S_ISDIR(folder.st_mode) &&
                                folder.st_uid == geteuid()))
        return CAIRN_OK;
    return FAIL(error, CAIRN_FAILED, "%s is not a folder of this user's; remove it, or give --db",
                store->folder);
}

db *host_store_open_database(const host_store *store, const Cairn__Welcome *welcome) {
    if (store->stands_alone || welcome->machine == 0 || welcome->machine != machine_identity())
        return NULL;
    const char *path = store->named_database ? store->named_database : welcome->database_path;
    db *database;
    if (db_open(path, DB_READ, &database, NULL) != CAIRN_OK)
        return NULL;
    /* A copy has the same identity, but does not follow the coordinator's commits. */
    if (db_identity(database) == welcome->database_identity && db_follows_writers(database) &&
        strcmp(db_path(database), welcome->database_path) == 0)
        return database;
    db_close(database);
    return NULL;
}
