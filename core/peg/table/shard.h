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
    const peg_source *sources; /* none for the first step of a pass, which is one shard */
    size_t source_count;
    const peg_blocks *filter; /* rows of the same level, outside which nothing is kept; or NULL */
    bool avx2;
} peg_shard_order;

typedef struct {
    buffer rows, values; /* payloads; empty if the shard is, or if its pass has no such block */
    peg_tally tally;
    /* Keys of the next level, drawn in proportion to the load that leads to them. */
    uint64_t samples[PEG_SHARD_SAMPLES];
    size_t sample_count;
} peg_shard;

/* A pure function of the order. Free the shard whether or not this succeeds. */
cairn_status peg_shard_make(const peg_shard_order *order, peg_shard *shard, cairn_error *error);
void peg_shard_free(peg_shard *shard);

static inline const peg_direction *peg_pass_direction(const peg_moves *moves, peg_pass pass) {
    return pass == PEG_REACHED ? &moves->forward : &moves->backward;
}

#endif
