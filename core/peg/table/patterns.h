/* Listing a row's patterns, for the *_vector.c files. Which entries a row has cannot be predicted,
 * so no branch asks. Each function appends to a list, and may write up to a stride past the end
 * that it returns. */
#ifndef CORE_PEG_TABLE_PATTERNS_H
#define CORE_PEG_TABLE_PATTERNS_H

#include "core/base/vector.h"
#include "core/peg/table/moves.h"

enum {
    STRIDE = 8 /* the patterns in a vector */
};

#ifdef VECTOR_AVX2

VECTOR_INLINE uint32_t *append_lanes(const peg_moves *moves, vec lanes, unsigned mask,
                                     uint32_t *to) {
    vec order = vec_load((const uint8_t *)moves->set_bits[mask]);
    vec_store((uint8_t *)to, _mm256_permutevar8x32_epi32(lanes, order));
    return to + peg_count(mask);
}

VECTOR_INLINE uint32_t *append_stride(const peg_moves *moves, const uint32_t *stride, unsigned mask,
                                      uint32_t *to) {
    return append_lanes(moves, vec_load((const uint8_t *)stride), mask, to);
}

#else

VECTOR_INLINE uint32_t *append_stride(const peg_moves *moves, const uint32_t *stride, unsigned mask,
                                      uint32_t *to) {
    (void)moves;
    for (int i = 0; i < STRIDE; i++) {
        *to = stride[i];
        to += mask >> i & 1;
    }
    return to;
}

#endif

/* Appends the patterns of the entries in `word`, which is the `at`th of the slice. */
VECTOR_INLINE uint32_t *append_word(const peg_moves *moves, const uint32_t *slice_lows, int at,
                                    uint64_t word, uint32_t *to) {
#pragma GCC unroll 8
    for (int i = 0; i < 64; i += STRIDE)
        to = append_stride(moves, slice_lows + 64 * at + i, (uint8_t)(word >> i), to);
    return to;
}

#endif
