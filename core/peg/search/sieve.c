#include "core/peg/search/sieve.h"

#include <stdlib.h>

enum {
    HEAVIEST = INT16_MAX / (2 * PEG_MAX_HOLES), /* so that no margin overflows */
    HEAD_START = 2000                           /* hits, so that a newcomer gets its chance */
};

#define LANE(margins, slot) (margins).parts[(slot) / PEG_SIEVE_LANES][(slot) % PEG_SIEVE_LANES]

static bool holds(const peg_sieve *sieve, int slot, int holes, const peg_pagoda *pagoda) {
    for (int hole = 0; hole < holes; hole++)
        if (LANE(sieve->weights[hole], slot) != pagoda->weights[hole])
            return false;
    return true;
}

void peg_sieve_add(peg_sieve *sieve, const peg_board *board, const peg_pagoda *pagoda) {
    for (int hole = 0; hole < board->holes; hole++)
        if (llabs(pagoda->weights[hole]) > HEAVIEST)
            return;
    int slot = 0;
    for (int other = 0; other < sieve->count; other++) {
        if (holds(sieve, other, board->holes, pagoda))
            return;
        slot = LANE(sieve->hits, other) < LANE(sieve->hits, slot) ? other : slot;
    }
    slot = sieve->count < PEG_SIEVE_SIZE ? sieve->count++ : slot;
    LANE(sieve->hits, slot) = HEAD_START;
    LANE(sieve->empty, slot) = (int16_t)-pagoda->needed;
    for (int hole = 0; hole < board->holes; hole++)
        LANE(sieve->weights[hole], slot) = (int16_t)pagoda->weights[hole];
    for (int jump = 0; jump < board->jump_count; jump++)
        LANE(sieve->losses[jump], slot) =
            (int16_t)peg_jump_loss(&board->jumps[jump], pagoda->weights);
}
