/* A *strip*: 16 lines of a tile, decoded side by side, so that a column's takes are neighbours.
 *
 *   | column 0: lane 0, lane 1, ... lane 15 | column 1: lane 0, ... | ...
 *
 * Whatever order the columns are wanted in, each then costs one load for all 16 lines. */
#ifndef CORE_KALAH_TABLE_STRIP_H
#define CORE_KALAH_TABLE_STRIP_H

#include "core/kalah/table/tile.h"

enum {
    KALAH_LANES = 16
};

/* Where a column starts in a strip. */
static inline uint32_t kalah_strip_place(uint32_t column) {
    return column * KALAH_LANES;
}

/* An odd number of cache lines, so that one column of several strips is not in one cache set. */
static inline uint32_t kalah_strip_size(uint32_t columns) {
    return kalah_strip_place(round_up(columns, KALAH_GROUP)) | 64;
}

/* `groups` has a bit for each group that is wanted, and `lines` may repeat. Decoding takes the next
 * strip's lines after its own, and prefetches them; the other function is for the first strip. */
#define KALAH_DECLARE_STRIPS(path)                                                                 \
    void kalah_strip_prefetch_##path(const kalah_tile *tile, const uint16_t *lines,                \
                                     uint32_t groups);                                             \
    void kalah_strip_decode_##path(const kalah_tile *tile, const uint16_t *lines, uint32_t groups, \
                                   uint8_t *strip);
KALAH_DECLARE_STRIPS(portable)
KALAH_DECLARE_STRIPS(avx2)

#endif
