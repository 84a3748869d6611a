#include "core/peg/table/layout.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/array.h"

static void tabulate_holes(peg_layout *layout) {
    const peg_board *board = &layout->id->problem.board;
    const peg_split *split = &layout->split;
    uint64_t key[PEG_MAX_HOLES] = {0};
    uint32_t low[PEG_MAX_HOLES] = {0};
    for (int i = 0; i < board->holes; i++) {
        int hole = split->holes[i];
        uint64_t class_bits = peg_class(board, peg_bit(hole));
        key[hole] = class_bits << layout->high_count;
        if (i < split->low_count) {
            low[hole] = peg_bit(i);
            continue;
        }
        key[hole] |= peg_bit(i - split->low_count);
        for (int bit = 0; bit < PEG_CLASS_BITS; bit++)
            layout->class_masks[bit] |= (class_bits >> bit & 1) << (i - split->low_count);
    }
    for (int hole = 0; hole < board->holes; hole++)
        for (int symmetry = 0; symmetry < layout->symmetry_count; symmetry++) {
            int image = board->symmetries[layout->symmetries[symmetry]][hole];
            layout->key_of_hole[hole][symmetry] = key[image];
            layout->low_of_hole[hole][symmetry] = low[image];
        }
}

/* Leaves each slice's size at 0, for rank_patterns to count. */
static void place_slices(peg_layout *layout) {
    peg_census census;
    peg_census_take(&layout->id->problem.board,
                    peg_layout_position(layout, 0, peg_bit(layout->split.low_count) - 1), census);
    for (int pegs = 0; pegs <= layout->split.low_count; pegs++)
        for (int bits = 0; bits < PEG_CLASSES; bits++) {
            peg_slice *slice = &layout->slices[pegs][bits];
            slice->first_word = layout->words;
            slice->words = divide_up(census[pegs][bits], 64);
            layout->words += slice->words;
        }
}

static void rank_patterns(peg_layout *layout) {
    /* Counting up flips a run of the lowest bits; this is what each run does to the class. */
    int run_class[PEG_MAX_LOW_HOLES + 1] = {0};
    for (int i = 0; i < layout->split.low_count; i++)
        run_class[i] = peg_class(&layout->id->problem.board,
                                 peg_layout_position(layout, 0, peg_bit(i + 1) - 1));
    int pegs = 0, bits = 0;
    for (uint32_t low = 0; low < peg_bit(layout->split.low_count); low++) {
        peg_slice *slice = &layout->slices[pegs][bits];
        if (low < PEG_HALF_PATTERNS)
            layout->lower_rank[low] = slice->size;
        slice->first_entry[low / PEG_HALF_PATTERNS] =
            slice->size - layout->lower_rank[low % PEG_HALF_PATTERNS];
        layout->low_of_entry[64 * slice->first_word + slice->size++] = low;
        int carries = peg_first(low + 1);
        pegs += 1 - carries;
        bits ^= run_class[carries];
    }
}

cairn_status peg_layout_make(const peg_table_id *id, const peg_split *split, peg_layout *layout,
                             cairn_error *error) {
    *layout = (peg_layout){
        .id = id, .split = *split, .high_count = id->problem.board.holes - split->low_count};
    for (unsigned group = peg_table_group(id); group; group &= group - 1)
        layout->symmetries[layout->symmetry_count++] = peg_first(group);
    tabulate_holes(layout);
    layout->slices = calloc(split->low_count + 1, sizeof *layout->slices);
    if (!layout->slices)
        return OUT_OF_MEMORY(error);
    place_slices(layout);
    layout->low_of_entry = calloc(layout->words, 64 * sizeof *layout->low_of_entry);
    if (!layout->low_of_entry)
        return OUT_OF_MEMORY(error);
    rank_patterns(layout);
    return CAIRN_OK;
}

void peg_layout_free(peg_layout *layout) {
    free(layout->low_of_entry);
    free(layout->slices);
    layout->low_of_entry = NULL;
    layout->slices = NULL;
}

uint64_t peg_layout_key(const peg_layout *layout, peg_set position, int symmetry) {
    uint64_t key = 0;
    for (; position; position &= position - 1)
        key ^= layout->key_of_hole[peg_first(position)][symmetry];
    return key;
}

uint32_t peg_layout_low(const peg_layout *layout, peg_set position, int symmetry) {
    uint32_t low = 0;
    for (; position; position &= position - 1)
        low ^= layout->low_of_hole[peg_first(position)][symmetry];
    return low;
}

peg_place peg_layout_place(const peg_layout *layout, peg_set position) {
    uint64_t keys[PEG_MAX_SYMMETRIES], least = UINT64_MAX;
    int best = 0;
    peg_layout_keys(layout, position, keys);
    for (int symmetry = 0; symmetry < layout->symmetry_count; symmetry++) {
        best = keys[symmetry] < least ? symmetry : best;
        least = MIN(least, keys[symmetry]);
    }
    const peg_slice *slice = peg_layout_slice(layout, least, peg_count(position));
    uint32_t low = peg_layout_low(layout, position, best);
    return (peg_place){least, slice ? (int)peg_layout_entry(layout, slice, low) : 0};
}

peg_set peg_layout_position(const peg_layout *layout, uint64_t key, uint32_t low) {
    uint64_t high = key & (peg_bit(layout->high_count) - 1);
    peg_set position = 0;
    for (uint64_t bits = high << layout->split.low_count | low; bits; bits &= bits - 1)
        position |= peg_bit(layout->split.holes[peg_first(bits)]);
    return position;
}
