/* Where a worker finds blocks on its own host: the coordinator's database, if it is there, and the
 * host's store, a folder of disposable environments that the host's workers share. */
#ifndef WORKER_STORE_H
#define WORKER_STORE_H

#include <limits.h>

#include "core/store/db.h"
#include "schema/cluster.pb-c.h"

/* The file of locks, in the store and in each of its environments. */
#define STORE_LOCKS "users"

typedef struct {
    char folder[PATH_MAX];
    const char *named_database; /* the folder that the user named, if it is a database */
    bool stands_alone;          /* the user named a store, so everything is fetched into that */
    uint64_t identity;          /* equal for the workers that share its environments */
    int locks;
} host_store;

/* `named` is the user's choice, or NULL. A database is never used as a store. */
void host_store_choose(const char *named, host_store *store);
/* Creates the folder, checks that it is ours alone, and deletes the environments that earlier boots
 * and containers left there. Release it whether or not this succeeds. */
cairn_status host_store_prepare(host_store *store, cairn_error *error);
void host_store_release(host_store *store);

/* Deletes one environment. */
void host_store_discard(const char *environment);

/* The coordinator's database, open for reading, or NULL if it cannot be read in place. */
db *host_store_open_database(const host_store *store, const Cairn__Welcome *welcome);

#endif
