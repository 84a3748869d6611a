/* Making one shard of a step, a row at a time, from the links that lead into it. */
#ifndef CORE_PEG_TABLE_SHARD_H
#define CORE_PEG_TABLE_SHARD_H

#include "core/peg/table/feeds.h"

enum {
    PEG_SHARD_SAMPLES = 64
};

typedef struct {
    const peg_moves *moves;
    peg_step step;
    const peg_direction *direction;
    const peg_source *sources; /* none for the first step of a pass, which is one shard */
    size_t source_count;
    const peg_blocks *filter; /* rows of the same level, outside which nothing is kept; or NULL */
    bool avx2;
} peg_shard_order;

/* Keys of a level that is yet to be made, drawn in proportion to the load that leads to them. */
typedef struct {
    uint64_t keys[PEG_SHARD_SAMPLES];
    size_t count;
} peg_samples;

typedef struct {
    buffer rows, values; /* payloads; empty if the shard is, or if its pass has no such block */
    peg_tally tally;
    peg_samples onward;   /* for the next step of the pass */
    peg_samples opposite; /* for the complement of the level, in a complementary table */
} peg_shard;

/* A pure function of the order. Free the shard whether or not this succeeds. */
cairn_status peg_shard_make(const peg_shard_order *order, peg_shard *shard, cairn_error *error);
void peg_shard_free(peg_shard *shard);

/* What leads from a step of the pass `source` to one of `pass`. */
static inline const peg_direction *peg_direction_between(const peg_moves *moves, peg_pass source,
                                                         peg_pass pass) {
    if (source != pass)
        return &moves->complement;
    return pass == PEG_REACHED ? &moves->forward : &moves->backward;
}

#endif
