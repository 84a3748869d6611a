/* Checksums. Every value in the database and every block on the wire is *sealed*:
 *
 *   | payload | checksum of its first KiB | of its second | ... |
 *
 * A checksum is 8 bytes, seeded with the key, the payload's size and the chunk's place, so a block
 * that was cut short, shuffled or filed under another key fails too. */
#ifndef CORE_STORE_SEAL_H
#define CORE_STORE_SEAL_H

#include "core/base/bytes.h"
#include "core/base/error.h"

enum {
    SEAL_CHUNK = 1024
};

/* Appends the checksums to a buffer that holds just the payload. */
void seal_append(buffer *block, const char *key);

/* Checks all of a sealed block. `payload` may be NULL. */
cairn_status seal_check(const char *key, bytes sealed, bytes *payload, cairn_error *error);

/* The size of a payload once it is sealed. */
size_t seal_size(size_t payload_size);
/* The payload of a block whose seal has been checked. */
bytes seal_payload(bytes sealed);
/* A hash of the checksums, and so of the key and the content, at a hundredth of the cost. */
uint64_t seal_stamp(bytes sealed);

/* For checking a large block chunk by chunk, as it is used. */
typedef struct {
    bytes payload; /* not yet checked */
    size_t chunks;
    uint64_t seed;
} seal_view;

cairn_status seal_open(const char *key, bytes sealed, seal_view *view, cairn_error *error);
bool seal_chunk_is_sound(const seal_view *view, size_t chunk);

static inline cairn_status seal_damaged(const char *key, cairn_error *error) {
    return FAIL(error, CAIRN_DAMAGED, "the block %s is damaged: it fails its checksum", key);
}

#endif
