#include "core/store/seal.h"

#include <xxhash.h>
#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h> /* the same hashes, on the widest vectors that the CPU has */
#endif

#include "core/base/array.h"
#include "core/base/machine.h"

enum {
    CHECKSUM_SIZE = 8
};

static seal_view view_of(const char *key, bytes payload) {
    return (seal_view){.payload = payload,
                       .chunks = MAX(divide_up(payload.size, SEAL_CHUNK), 1),
                       .seed = XXH3_64bits_withSeed(key, strlen(key), payload.size)};
}

static uint64_t checksum(const seal_view *view, size_t chunk) {
    size_t offset = chunk * SEAL_CHUNK;
    return XXH3_64bits_withSeed(view->payload.data + offset,
                                MIN(view->payload.size - offset, SEAL_CHUNK), view->seed + offset);
}

void seal_append(buffer *block, const char *key) {
    seal_view view = view_of(key, buffer_bytes(block));
    uint8_t *checksums = buffer_extend(block, view.chunks * CHECKSUM_SIZE);
    view.payload.data = block->data;
    for (size_t chunk = 0; checksums && chunk < view.chunks; chunk++)
        store_u64(checksums + chunk * CHECKSUM_SIZE, checksum(&view, chunk));
}

cairn_status seal_open(const char *key, bytes sealed, seal_view *view, cairn_error *error) {
    *view = view_of(key, seal_payload(sealed));
    return seal_size(view->payload.size) == sealed.size ? CAIRN_OK : seal_damaged(key, error);
}

bool seal_chunk_is_sound(const seal_view *view, size_t chunk) {
    const uint8_t *checksums = view->payload.data + view->payload.size;
    return load_u64(checksums + chunk * CHECKSUM_SIZE) == checksum(view, chunk);
}

cairn_status seal_check(const char *key, bytes sealed, bytes *payload, cairn_error *error) {
    seal_view view = {0};
    TRY(seal_open(key, sealed, &view, error));
    machine_will_read(sealed.data, sealed.size);
    for (size_t chunk = 0; chunk < view.chunks; chunk++)
        if (!seal_chunk_is_sound(&view, chunk))
            return seal_damaged(key, error);
    if (payload)
        *payload = view.payload;
    return CAIRN_OK;
}

size_t seal_size(size_t payload_size) {
    return payload_size + MAX(divide_up(payload_size, SEAL_CHUNK), 1) * CHECKSUM_SIZE;
}

bytes seal_payload(bytes sealed) {
    size_t checksums = divide_up(sealed.size, SEAL_CHUNK + CHECKSUM_SIZE) * CHECKSUM_SIZE;
    return (bytes){sealed.data, sealed.size - MIN(checksums, sealed.size)};
}

uint64_t seal_stamp(bytes sealed) {
    size_t payload_size = seal_payload(sealed).size;
    return XXH3_64bits(sealed.data + payload_size, sealed.size - payload_size);
}
