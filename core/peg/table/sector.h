/* Making one sector of a step, a row at a time, from the links that lead into it. */
#ifndef CORE_PEG_TABLE_SECTOR_H
#define CORE_PEG_TABLE_SECTOR_H

#include "core/peg/table/kernel.h"

enum {
    PEG_SECTOR_SAMPLES = 64
};

typedef struct {
    const peg_moves *moves;
    peg_step step;
    const peg_direction *direction;
    const peg_source *sources; /* none for the first step of a pass, which is one sector */
    size_t source_count;
    const peg_blocks *filter; /* rows of the same level, outside which nothing is kept; or NULL */
    bool avx2;
    bool rows_only; /* it reads and makes no values, and its digest and total mean nothing */
} peg_sector_order;

/* Keys of a level that is yet to be made, drawn in proportion to the load that leads to them. */
typedef struct {
    uint64_t keys[PEG_SECTOR_SAMPLES];
    size_t count;
} peg_samples;

typedef struct {
    buffer rows, values; /* payloads; empty if the sector is, or if its pass has no such block */
    peg_tally tally;
    peg_samples onward;   /* for the next step of the pass */
    peg_samples opposite; /* for the complement of the level, in a complementary table */
} peg_sector;

/* A pure function of the order. Free the sector whether or not this succeeds. */
cairn_status peg_sector_make(const peg_sector_order *order, peg_sector *sector, cairn_error *error);
void peg_sector_free(peg_sector *sector);

/* What leads from a step of the pass `source` to one of `pass`. */
static inline const peg_direction *peg_direction_between(const peg_moves *moves, peg_pass source,
                                                         peg_pass pass) {
    if (source != pass)
        return &moves->complement;
    return pass == PEG_REACHED ? &moves->forward : &moves->backward;
}

#endif
