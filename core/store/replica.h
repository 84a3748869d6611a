/* Writing a whole database file that takes the place of a folder's own only when it is complete.
 * Nobody shares the file until then, so this is safe on any file system. */
#ifndef CORE_STORE_REPLICA_H
#define CORE_STORE_REPLICA_H

#include "core/store/db.h"

typedef struct db_replica db_replica;

/* Makes the folder if need be, and keeps builds and other copies out of it. `size` is the sum of
 * db_replica_room over the blocks to come. Close it whether or not this succeeds. */
cairn_status db_replica_open(const char *path, uint64_t size, db_replica **replica,
                             cairn_error *error);
/* The same for the folder of a database that is open for writing, and must be reopened afterwards.
 */
cairn_status db_replica_open_over(const db *database, uint64_t size, db_replica **replica,
                                  cairn_error *error);
/* Discards the file, unless it was installed. */
void db_replica_close(db_replica *replica);

/* About the disk that a block takes. */
uint64_t db_replica_room(const char *key, bytes sealed);

/* Keys come in order. */
cairn_status db_replica_append(db_replica *replica, const char *key, bytes sealed,
                               cairn_error *error);

/* Makes the file durable and puts it in place. Those who have the old one open keep reading it. */
cairn_status db_replica_install(db_replica *replica, cairn_error *error);

#endif
