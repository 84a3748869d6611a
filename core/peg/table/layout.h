/* Where a table keeps a position.
 *
 * The positions of a level that have the same class and the same pegs in the high holes form a
 * *row*, and those two things are its *key*:
 *
 *   key:  | class | high holes |        low:  | low holes |
 *
 * Within a row, the low holes have a known number of pegs and a known class. The patterns that fit
 * are the row's *slice*, and a position's *entry* is the rank of its pattern there: a minimal
 * perfect hash. A row is stored as a bitmap of its entries.
 *
 * No symmetry mixes low holes with high ones, so each takes whole rows to whole rows. Of a row's
 * images only the one with the least key is kept. It is kept whole even if some symmetry takes it
 * to itself, so that symmetry is settled once for a row and never for a position. */
#ifndef CORE_PEG_TABLE_LAYOUT_H
#define CORE_PEG_TABLE_LAYOUT_H

#include <string.h>

#include "core/peg/table/split.h"

/* Tables over half a pattern stay in the fastest cache, which one over a whole pattern does not. */
enum {
    PEG_HALF_LOW = PEG_MAX_LOW_HOLES / 2,
    PEG_HALF_PATTERNS = 1 << PEG_HALF_LOW,
    PEG_ENTRY_LIMIT = PEG_ROW_ENTRIES + PEG_HALF_PATTERNS
};

typedef struct {
    uint32_t first_word; /* the words of all the slices are numbered in one run */
    uint16_t words, size;
    uint16_t first_entry[PEG_HALF_PATTERNS]; /* of the patterns with each upper half */
} peg_slice;

typedef struct {
    const peg_table_id *id;
    peg_split split;
    int high_count;
    uint64_t class_masks[PEG_CLASS_BITS]; /* the board's, over the bits of a key */

    /* The table's symmetries, as indices into the board's. The first is the identity. */
    int symmetry_count;
    uint8_t symmetries[PEG_MAX_SYMMETRIES];
    /* What a peg in a hole adds, by XOR, to the key and to the pattern of each image. */
    uint64_t key_of_hole[PEG_MAX_HOLES][PEG_MAX_SYMMETRIES];
    uint32_t low_of_hole[PEG_MAX_HOLES][PEG_MAX_SYMMETRIES];

    peg_slice (*slices)[PEG_CLASSES]; /* by the pegs in the low holes, and their class */
    uint32_t words;
    uint32_t *low_of_entry; /* at 64 * first_word + entry */
    /* The rank of each lower half among those with as many pegs and the same class. */
    uint16_t lower_rank[PEG_HALF_PATTERNS];
} peg_layout;

/* Takes about half a millisecond. Borrows `id`. Free it whether or not this succeeds. */
cairn_status peg_layout_make(const peg_table_id *id, const peg_split *split, peg_layout *layout,
                             cairn_error *error);
void peg_layout_free(peg_layout *layout);

/* Adds up, by XOR, the rows of `table` that `bits` names. */
static inline void peg_sum_images(const uint64_t (*table)[PEG_MAX_SYMMETRIES], uint64_t bits,
                                  uint64_t images[PEG_MAX_SYMMETRIES]) {
    typedef uint64_t lanes __attribute__((vector_size(16), aligned(8), may_alias));
    lanes sums[PEG_MAX_SYMMETRIES / 2] = {0}; /* all of them, so that they stay in registers */
    for (; bits; bits &= bits - 1)
#pragma GCC unroll 6
        for (int i = 0; i < PEG_MAX_SYMMETRIES / 2; i++)
            sums[i] ^= ((const lanes *)table[peg_first(bits)])[i];
    memcpy(images, sums, sizeof sums);
}

/* The key and the pattern of a position's image under one of the table's symmetries. */
uint64_t peg_layout_key(const peg_layout *layout, peg_set position, int symmetry);
uint32_t peg_layout_low(const peg_layout *layout, peg_set position, int symmetry);
/* The keys of all its images. */
static inline void peg_layout_keys(const peg_layout *layout, peg_set position,
                                   uint64_t keys[PEG_MAX_SYMMETRIES]) {
    peg_sum_images(layout->key_of_hole, position, keys);
}

typedef struct {
    uint64_t key;
    int entry;
} peg_place;

/* Where the position, or an image of it, would be kept. */
peg_place peg_layout_place(const peg_layout *layout, peg_set position);
/* The position that has a key's high holes and a pattern's low ones. */
peg_set peg_layout_position(const peg_layout *layout, uint64_t key, uint32_t low);

/* NULL if no position with that many pegs has the key. */
static inline const peg_slice *peg_layout_slice(const peg_layout *layout, uint64_t key, int pegs) {
    int low_pegs = pegs - peg_count(key & (peg_bit(layout->high_count) - 1));
    uint64_t low_class = key >> layout->high_count;
    for (int i = 0; i < PEG_CLASS_BITS; i++)
        low_class ^= (uint64_t)__builtin_parityll(key & layout->class_masks[i]) << i;
    if (low_pegs < 0 || low_pegs > layout->split.low_count || low_class >= PEG_CLASSES)
        return NULL;
    const peg_slice *slice = &layout->slices[low_pegs][low_class];
    return slice->size ? slice : NULL;
}

/* Both stay below PEG_ENTRY_LIMIT even if the pattern is not the slice's. */
static inline size_t peg_layout_entry_of_halves(const peg_layout *layout, const peg_slice *slice,
                                                uint32_t lower, uint32_t upper) {
    return (size_t)slice->first_entry[upper] + layout->lower_rank[lower];
}

static inline size_t peg_layout_entry(const peg_layout *layout, const peg_slice *slice,
                                      uint32_t low) {
    return peg_layout_entry_of_halves(layout, slice, low % PEG_HALF_PATTERNS,
                                      low / PEG_HALF_PATTERNS);
}

/* The patterns of a slice, in order, padded with zeros to whole words. */
static inline const uint32_t *peg_layout_lows(const peg_layout *layout, const peg_slice *slice) {
    return layout->low_of_entry + (size_t)64 * slice->first_word;
}

#endif
