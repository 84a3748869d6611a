/* Links: the ways in which the rows of one level lead to the rows of the next.
 *
 * A row is expanded once, however many positions it holds. Only its links are sent to the sectors
 * of the next level, which then read the row itself where it is stored. A link leads to a row that
 * can exist, but now and then no entry allows its move. */
#ifndef CORE_PEG_TABLE_LINK_H
#define CORE_PEG_TABLE_LINK_H

#include "core/peg/table/block.h"
#include "core/peg/table/moves.h"

/* A block of links is an array of these. */
typedef struct {
    uint64_t key;      /* of the row that it leads to */
    uint32_t row;      /* the index of the row that it comes from */
    uint16_t move;     /* in the pass's direction */
    uint16_t symmetry; /* turns what the move gives into the row that is kept */
} peg_link;

enum {
    PEG_MAX_ROW_LINKS = PEG_MAX_JUMPS * PEG_MAX_SYMMETRIES
};

/* A counting sort: copies the links to `to` in order of their `bins`, which are less than
 * `bin_count`. `ends` starts zeroed, and is left with where each bin ends. */
void peg_links_sort(const peg_link *links, const uint32_t *bins, size_t count, uint32_t *ends,
                    size_t bin_count, peg_link *to);

/* Writes the links from `source` to each of `sectors` sectors, one sector after another, and counts
 * them. `bounds` holds each sector's first key and end, in order. Other links are left out. `block`
 * starts empty. */
cairn_status peg_links_write(const peg_moves *moves, const peg_direction *direction, bool avx2,
                             const peg_blocks *source, const uint64_t *bounds, size_t sectors,
                             buffer *block, uint64_t *counts, cairn_error *error);

#endif
