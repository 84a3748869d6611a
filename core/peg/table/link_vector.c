/* Finding the rows that one row leads to. */
#include "core/base/vector.h"
#include "core/peg/table/kernel.h"

enum {
    FEW_ENTRIES = 16, /* a row with more allows nearly every move that fits its key */
    KEY_LANES = 4
};

/* The patterns of a row that has few, padded with the first. */
typedef struct {
    uint32_t lows[FEW_ENTRIES];
} few_patterns;

static bool list_if_few(const peg_layout *layout, const peg_row *row, few_patterns *few) {
    int count = 0, stored = peg_count(row->present);
    for (int i = 0; i < stored; i++)
        count += peg_count(peg_row_word(row, i));
    if (count == 0 || count > FEW_ENTRIES)
        return false;
    const uint32_t *lows = peg_layout_lows(layout, row->slice);
    count = stored = 0;
    for (uint64_t left = row->present; left; left &= left - 1)
        for (uint64_t word = peg_row_word(row, stored++); word; word &= word - 1)
            few->lows[count++] = lows[64 * peg_first(left) + peg_first(word)];
    while (count < FEW_ENTRIES)
        few->lows[count++] = few->lows[0];
    return true;
}

static bool any_allows(const few_patterns *few, const peg_low_jump *jumps, int jump_count) {
    unsigned any = 0;
    for (int jump = 0; !any && jump < jump_count; jump++)
#pragma GCC unroll 1
        for (int i = 0; i < FEW_ENTRIES; i++)
            any |= peg_low_jump_fits(&jumps[jump], few->lows[i]);
    return any;
}

/* The keys of a row's images. One that repeats an earlier one, or is past the last, is set aside.
 */
typedef struct {
    uint64_t keys[PEG_MAX_SYMMETRIES];
    uint64_t aside[PEG_MAX_SYMMETRIES]; /* 0, or more than any key */
    unsigned distinct;
} row_images;

static void find_images(const peg_layout *layout, const peg_row *row, row_images *images) {
    uint32_t any_low = peg_layout_lows(layout, row->slice)[0];
    peg_layout_keys(layout, peg_layout_position(layout, row->key, any_low), images->keys);
    bool symmetric = false;
    for (int symmetry = 1; symmetry < layout->symmetry_count; symmetry++)
        symmetric |= images->keys[symmetry] == images->keys[0];
    images->distinct = peg_bit(layout->symmetry_count) - 1;
    for (int later = 1; symmetric && later < layout->symmetry_count; later++)
        for (int earlier = 0; earlier < later; earlier++)
            images->distinct &=
                ~((unsigned)(images->keys[earlier] == images->keys[later]) << later);
    for (int symmetry = 0; symmetry < PEG_MAX_SYMMETRIES; symmetry++)
        images->aside[symmetry] = symmetry < layout->symmetry_count ? 0 : INT64_MAX;
}

/* Finds the least key that a move leads to from any image, and returns the images that it does
 * from. */
#ifdef VECTOR_AVX2

VECTOR_INLINE vec lesser_keys(vec a, vec b) {
    return _mm256_blendv_epi8(a, b, _mm256_cmpgt_epi64(a, b));
}

VECTOR_INLINE unsigned least_key(const row_images *images, const peg_move *move, uint64_t *least) {
    vec keys[PEG_MAX_SYMMETRIES / KEY_LANES];
    for (int i = 0; i < PEG_MAX_SYMMETRIES; i += KEY_LANES)
        keys[i / KEY_LANES] =
            vec_or(vec_load((const uint8_t *)(images->aside + i)),
                   _mm256_xor_si256(vec_load((const uint8_t *)(images->keys + i)),
                                    vec_load((const uint8_t *)(move->flips + i))));
    vec lowest = lesser_keys(lesser_keys(keys[0], keys[1]), keys[2]);
    lowest = lesser_keys(lowest, _mm256_permute2x128_si256(lowest, lowest, 1));
    lowest = lesser_keys(lowest, _mm256_shuffle_epi32(lowest, _MM_SHUFFLE(1, 0, 3, 2)));
    *least = _mm_cvtsi128_si64(_mm256_castsi256_si128(lowest));
    unsigned from = 0;
    for (int i = 0; i < PEG_MAX_SYMMETRIES; i += KEY_LANES) {
        vec same = _mm256_cmpeq_epi64(keys[i / KEY_LANES], lowest);
        from |= (unsigned)_mm256_movemask_pd(_mm256_castsi256_pd(same)) << i;
    }
    return from;
}

#else

VECTOR_INLINE unsigned least_key(const row_images *images, const peg_move *move, uint64_t *least) {
    *least = UINT64_MAX;
    for (int i = 0; i < PEG_MAX_SYMMETRIES && !images->aside[i]; i++)
        *least = MIN(*least, images->keys[i] ^ move->flips[i]);
    unsigned from = 0;
    for (int i = 0; i < PEG_MAX_SYMMETRIES && !images->aside[i]; i++)
        from |= (unsigned)((images->keys[i] ^ move->flips[i]) == *least) << i;
    return from;
}

#endif

/* The row stands for each of its distinct images. Of the rows that a move leads to from those, the
 * ones that are kept get a link, so a kept row hears of every jump into it exactly once. */
int VECTOR_NAME(peg_link_row)(const peg_moves *moves, const peg_direction *direction,
                              const peg_row *row, int pegs, uint32_t index,
                              peg_link *restrict links) {
    row_images images;
    find_images(&moves->layout, row, &images);
    few_patterns few = {0};
    bool has_few = list_if_few(&moves->layout, row, &few);
    int count = 0;
    for (int first = 0; first < direction->count; first += 64) {
        uint64_t fitting = 0; /* listed first, as a branch on each would be mispredicted */
        for (int i = MIN(first + 64, direction->count); i-- > first;)
            fitting = 2 * fitting + peg_move_fits(&direction->moves[i], row->key);
        for (; fitting; fitting &= fitting - 1) {
            int number = first + peg_first(fitting);
            const peg_move *move = &direction->moves[number];
            if (has_few && !any_allows(&few, direction->jumps + move->first_jump, move->jump_count))
                continue;
            uint64_t key;
            unsigned from = least_key(&images, move, &key) & images.distinct;
            if (!peg_layout_slice(&moves->layout, key, direction->pegs_after[pegs]))
                continue;
            for (; from; from &= from - 1)
                links[count++] = (peg_link){key, index, number, peg_first(from)};
        }
    }
    return count;
}
