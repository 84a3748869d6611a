/* The loops over a row's entries, in which a build spends its time. Each is compiled twice. */
#ifndef CORE_PEG_TABLE_KERNEL_H
#define CORE_PEG_TABLE_KERNEL_H

#include "core/base/random.h"
#include "core/peg/table/feeds.h"
#include "core/peg/table/step.h"

/* What has arrived so far at each entry of one row: 0 if nothing has. It starts zeroed, and the
 * part that a fold uses fits in the cache. */
typedef struct {
    const peg_slice *slice;
    uint8_t marks[PEG_ENTRY_LIMIT]; /* 1, or with PEG_LEAST the complement of the least value */
    uint64_t sums[PEG_ENTRY_LIMIT];
    uint64_t carries[PEG_ENTRY_LIMIT];
} peg_arrivals;

/* What is the same for every row of a sector. */
typedef struct {
    const peg_moves *moves;
    const peg_direction *direction;
    int pegs;
    peg_fold fold;
    bool wide; /* some value of the sources has more than PEG_NARROW_BITS */
} peg_sweep;

typedef struct {
    /* Lists the links of a block's `index`th row, at most PEG_MAX_ROW_LINKS, and counts them. */
    int (*link_row)(const peg_moves *moves, const peg_direction *direction, const peg_row *row,
                    int pegs, uint32_t index, peg_link *links);
    /* Makes every jump that a group's links stand for. False if one of them is malformed. */
    bool (*gather)(const peg_sweep *sweep, peg_feeds *feeds, peg_feed_group group,
                   peg_arrivals *arrivals);
    /* Fills in a row whose key and slice are set, and clears the arrivals. If there is a `filter`
     * the row has only entries that it has, and with PEG_LEAST all of them. */
    void (*collect)(const peg_sweep *sweep, peg_arrivals *arrivals, const peg_row *filter,
                    peg_new_row *row);
    /* Adds the row's positions to the tally and, unless `tag` is 0, to its digest. */
    void (*count)(const peg_sweep *sweep, const peg_new_row *row, uint64_t tag, peg_tally *tally);
    /* Adds up the values of the row's positions, and of their images, that allow no jump. */
    cairn_status (*count_ends)(const peg_sweep *sweep, const peg_new_row *row, peg_total *total,
                               cairn_error *error);
} peg_kernel;

peg_kernel peg_kernel_for(bool avx2);

#define PEG_DECLARE_KERNEL(path)                                                                   \
    int peg_link_row_##path(const peg_moves *moves, const peg_direction *direction,                \
                            const peg_row *row, int pegs, uint32_t index, peg_link *links);        \
    bool peg_gather_##path(const peg_sweep *sweep, peg_feeds *feeds, peg_feed_group group,         \
                           peg_arrivals *arrivals);                                                \
    void peg_collect_##path(const peg_sweep *sweep, peg_arrivals *arrivals, const peg_row *filter, \
                            peg_new_row *row);                                                     \
    void peg_count_##path(const peg_sweep *sweep, const peg_new_row *row, uint64_t tag,            \
                          peg_tally *tally);                                                       \
    cairn_status peg_count_ends_##path(const peg_sweep *sweep, const peg_new_row *row,             \
                                       peg_total *total, cairn_error *error);
PEG_DECLARE_KERNEL(portable)
PEG_DECLARE_KERNEL(avx2)

/* What a position adds to the digest, given its least image and its pass's number as the tag. */
static inline uint64_t peg_digest_term(peg_set least, uint64_t tag, peg_total value) {
    uint64_t weight = mix64(least + tag * RANDOM_STEP);
    return mix64(weight ^ (uint64_t)value) + (uint64_t)(value >> 64) * (weight | 1);
}

#endif
