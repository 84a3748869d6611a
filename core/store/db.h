/* The database: sealed values under text keys, in one LMDB environment. schema/store.md has the
 * format. Open a path once in a process and share the handle; it is safe from any thread. */
#ifndef CORE_STORE_DB_H
#define CORE_STORE_DB_H

#include "core/base/bytes.h"
#include "core/base/error.h"

enum {
    DB_FORMAT = 1,
    DB_KEY_SIZE = 256
};

typedef struct {
    char text[DB_KEY_SIZE];
} db_key;

db_key db_key_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define DB_HEADER_KEY "cairn"

/* Ends the message for damage that keeps the database from being opened, and so repaired. */
#define DB_PAST_REPAIR "copy it again, or delete the folder and build it anew"

typedef struct db db;

typedef enum {
    DB_READ,      /* never writes or creates; a missing database is an empty one */
    DB_WRITE,     /* creates it if need be; CAIRN_BUSY if another process is writing */
    DB_TEMPORARY, /* a new, unsynced database inside the folder `path`, gone when closed */
} db_mode;

cairn_status db_open(const char *path, db_mode mode, db **database, cairn_error *error);
void db_close(db *database);

/* Whether `path` holds a database's data file. */
bool db_exists(const char *path);
/* The folder, as an absolute path if it exists. */
const char *db_path(const db *database);
db_mode db_opened_as(const db *database);
/* A random number drawn when the database was made; 0 if it was missing when opened. */
uint64_t db_identity(const db *database);
/* False for a reader that cannot write the lock table. Nothing then keeps a writer from reusing the
 * pages of its snapshots, which it would see as damage. */
bool db_follows_writers(const db *database);
/* Changes with every commit, whichever process made it. */
uint64_t db_generation(const db *database);

/* The database as it was at one moment. It may pass between threads, but is used by one at a time.
 * The bytes that it returns stay valid, for any thread, until it is closed. */
typedef struct db_snapshot db_snapshot;

cairn_status db_snapshot_open(db *database, db_snapshot **snapshot, cairn_error *error);
void db_snapshot_close(db_snapshot *snapshot);

/* Each returns CAIRN_MISSING if there is no such key. */
cairn_status db_get_sealed(db_snapshot *snapshot, const char *key, bytes *sealed,
                           cairn_error *error);
/* Checks the seal and returns the payload. */
cairn_status db_get(db_snapshot *snapshot, const char *key, bytes *payload, cairn_error *error);
/* `message` is the address of a pointer; release it with protobuf_c_message_free_unpacked. */
cairn_status db_get_message(db_snapshot *snapshot, const char *key,
                            const ProtobufCMessageDescriptor *type, void *message,
                            cairn_error *error);

/* For a key that a manifest or a job lists, but that is absent. */
static inline cairn_status db_lost(const char *key, cairn_error *error) {
    return FAIL(error, CAIRN_DAMAGED, "the database is damaged: the block %s is missing", key);
}

/* Visits the keys that start with `prefix`, in order, until a visit fails. */
typedef cairn_status db_visitor(void *context, const char *key, bytes sealed, cairn_error *error);
cairn_status db_scan(db_snapshot *snapshot, const char *prefix, db_visitor *visit, void *context,
                     cairn_error *error);

/* The first key that is not before `from`, or CAIRN_MISSING. */
cairn_status db_next_key(db_snapshot *snapshot, const char *from, db_key *key, cairn_error *error);

typedef struct {
    const char *key;
    bytes sealed; /* with no data, the key is deleted */
} db_change;

/* Makes all the changes, in order and durably, or none. */
cairn_status db_commit(db *database, const db_change *changes, size_t count, cairn_error *error);

#endif
