/* The database: sealed values under text keys, in one LMDB environment. schema/store.md has the
 * format. Open a path once in a process and share the handle; it is safe from any thread. */
#ifndef CORE_STORE_DB_H
#define CORE_STORE_DB_H

#include "core/store/source.h"

enum {
    DB_FORMAT = 1,
    DB_FORMAT_SHARDED = 2 /* a catalogue, or one of its shards */
};

#define DB_HEADER_KEY "cairn"
#define DB_SHARD_KEY "shard" /* only a shard has it */

/* Ends the message for damage that keeps the database from being opened, and so repaired. */
#define DB_PAST_REPAIR "copy it again, or delete the folder and build it anew"

typedef struct db db;

typedef enum {
    DB_READ,      /* never writes or creates; a missing database is an empty one */
    DB_WRITE,     /* creates it if need be; CAIRN_BUSY if another process is writing */
    DB_TEMPORARY, /* a new, unsynced database inside the folder `path`, gone when closed */
} db_mode;

/* Refuses a catalogue or a shard, in which the blocks that others hold would look like damage. */
cairn_status db_open(const char *path, db_mode mode, db **database, cairn_error *error);
/* Opens those too. */
cairn_status db_open_part(const char *path, db_mode mode, db **database, cairn_error *error);
void db_close(db *database);

/* Whether `path` holds a database's data file. */
bool db_exists(const char *path);
/* The folder, as an absolute path if it exists. */
const char *db_path(const db *database);
db_mode db_opened_as(const db *database);
/* A random number drawn when the database was made; 0 if it was missing when opened. */
uint64_t db_identity(const db *database);
int db_format(const db *database);
/* Gives a database that is open for writing DB_FORMAT_SHARDED, durably. */
cairn_status db_mark_sharded(db *database, cairn_error *error);
/* False for a reader that cannot write the lock table. Nothing then keeps a writer from reusing the
 * pages of its snapshots, which it would see as damage. */
bool db_follows_writers(const db *database);
/* Changes with every commit, whichever process made it, as soon as new snapshots show that. */
uint64_t db_generation(const db *database);

/* Fails if its file has been deleted, moved or replaced since it was opened. */
cairn_status db_check_in_place(const db *database, cairn_error *error);

/* Appends the payload of DB_HEADER_KEY. */
void db_pack_header(int format, uint64_t identity, buffer *payload);
/* LMDB gives a value pages of its own only if it would take about half of one. */
bool db_lies_among_keys(size_t size);

/* The database as it is at this moment. Until it is closed or rests, a writer can reuse no page
 * (see live.h), and under a limit on address space the map cannot grow with the file: that is
 * CAIRN_BUSY for the next snapshot. */
cairn_status db_snapshot_open(db *database, block_source **snapshot, cairn_error *error);

typedef struct {
    const char *key;
    bytes sealed; /* with no data, the key is deleted */
} db_change;

/* Says that `size` more bytes will soon be committed, and does on the calling thread the part of
 * that which needs no transaction (tail.h). Does nothing before the first commit. */
void db_expect_write(db *database, uint64_t size);

/* Makes all the changes, in order and durably, or none. Ends with db_check_in_place. */
cairn_status db_commit(db *database, const db_change *changes, size_t count, cairn_error *error);

#endif
