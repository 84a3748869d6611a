/* Where a worker finds blocks on its own host: the coordinator's database, if it is there, and the
 * host's store, a folder of disposable environments that the host's workers share. */
#ifndef WORKER_STORE_H
#define WORKER_STORE_H

#include <limits.h>

#include "core/store/db.h"
#include "schema/cluster.pb-c.h"

typedef struct {
    char folder[PATH_MAX];
    const char *named_database; /* the folder that the user named, if it is a database */
    bool stands_alone;          /* the user named a store, so everything is fetched into that */
} host_store;

/* `named` is the user's choice, or NULL. A database is never used as a store. */
void host_store_choose(const char *named, host_store *store);
/* Creates the folder, and checks that it is ours alone. */
cairn_status host_store_prepare(const host_store *store, cairn_error *error);

/* The coordinator's database, open for reading, or NULL if it cannot be read in place. */
db *host_store_open_database(const host_store *store, const Cairn__Welcome *welcome);

#endif
