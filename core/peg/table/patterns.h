/* Listing a row's patterns, for the *_vector.c files. Which entries a row has cannot be predicted,
 * so branches seldom ask. Each function appends to a list, and may write up to a stride past the
 * end that it returns. */
#ifndef CORE_PEG_TABLE_PATTERNS_H
#define CORE_PEG_TABLE_PATTERNS_H

#include "core/base/vector.h"
#include "core/peg/table/moves.h"

enum {
    STRIDE = 8, /* the patterns in a vector */
    BITS_AT_ONCE = 6,
    SPARSE_ENTRIES = 4 /* in a word, on average; up to here, bit by bit is faster than by vectors */
};

#ifdef VECTOR_AVX2

VECTOR_INLINE uint32_t *append_lanes(const peg_moves *moves, vec lanes, unsigned mask,
                                     uint32_t *to) {
    vec order = vec_load((const uint8_t *)moves->set_bits[mask]);
    vec_store((uint8_t *)to, _mm256_permutevar8x32_epi32(lanes, order));
    return to + peg_count(mask);
}

#endif

VECTOR_INLINE bool is_sparse(int entries, uint64_t present) {
    return entries <= SPARSE_ENTRIES * peg_count(present);
}

/* Appends those of 64 patterns that `word` names. */
VECTOR_INLINE uint32_t *append_word(const peg_moves *moves, const uint32_t *lows, uint64_t word,
                                    bool sparse, uint32_t *to) {
#ifdef VECTOR_AVX2
    if (!sparse) {
#pragma GCC unroll 8
        for (int i = 0; i < 64; i += STRIDE)
            to = append_lanes(moves, vec_load((const uint8_t *)(lows + i)), (uint8_t)(word >> i),
                              to);
        return to;
    }
#endif
    (void)moves, (void)sparse;
    uint32_t *end = to + peg_count(word);
    for (; word; to += BITS_AT_ONCE)
#pragma GCC unroll 6
        for (int i = 0; i < BITS_AT_ONCE; i++, word &= word - 1)
            to[i] = lows[peg_first(word | peg_bit(63))];
    return end;
}

#endif
