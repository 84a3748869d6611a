/* Counting what a finished row holds: its positions, their digest, and the games that end there. */
#include "core/base/vector.h"
#include "core/peg/table/kernel.h"

/* A row's high holes under the symmetries that can give one of its positions its least image. */
typedef struct {
    int count;
    int symmetries[PEG_MAX_SYMMETRIES];
    peg_set images[PEG_MAX_SYMMETRIES];
} row_images;

static unsigned symmetries_keeping(const peg_layout *layout, const peg_new_row *row) {
    uint64_t keys[PEG_MAX_SYMMETRIES];
    uint32_t any_low = peg_layout_lows(layout, row->slice)[0];
    peg_layout_keys(layout, peg_layout_position(layout, row->key, any_low), keys);
    unsigned keeping = 1;
    for (int symmetry = 1; symmetry < layout->symmetry_count; symmetry++)
        keeping |= (unsigned)(keys[symmetry] == row->key) << symmetry;
    return keeping;
}

/* A symmetric row holds several images of a position; the one with the least pattern counts. */
static inline bool is_first_image(const peg_moves *moves, unsigned keeping, uint32_t low) {
    bool first = true;
    for (keeping &= keeping - 1; keeping; keeping &= keeping - 1)
        first &= low <= peg_moves_low_image(moves, peg_first(keeping), low);
    return first;
}

/* An image of the high holes loses if it exceeds another that has a peg in every low hole. */
static row_images leading_images(const peg_moves *moves, uint64_t key) {
    const peg_layout *layout = &moves->layout;
    peg_set images[PEG_MAX_SYMMETRIES], least = UINT64_MAX;
    peg_sum_images(moves->high_images, key & (peg_bit(layout->high_count) - 1), images);
    for (int i = 0; i < layout->symmetry_count; i++)
        least = MIN(least, images[i]);
    least |= moves->low_holes;
    row_images leading = {0};
    for (int i = 0; i < layout->symmetry_count; i++) {
        leading.symmetries[leading.count] = i;
        leading.images[leading.count] = images[i];
        leading.count += images[i] <= least;
    }
    return leading;
}

static inline peg_set least_image(const peg_moves *moves, const row_images *high, uint32_t low) {
    peg_set least = UINT64_MAX;
    for (int i = 0; i < high->count; i++) {
        const peg_set(*halves)[PEG_HALF_PATTERNS] = moves->position_images[high->symmetries[i]];
        least = MIN(least, high->images[i] | halves[0][low % PEG_HALF_PATTERNS] |
                               halves[1][low / PEG_HALF_PATTERNS]);
    }
    return least;
}

void VECTOR_NAME(peg_count)(const peg_sweep *sweep, const peg_new_row *row, uint64_t tag,
                            peg_tally *tally) {
    const peg_layout *layout = &sweep->moves->layout;
    row_images high = leading_images(sweep->moves, row->key);
    unsigned keeping = high.count > 1 ? symmetries_keeping(layout, row) : 1;
    if (keeping == 1 && !tag) {
        tally->positions += row->entries;
        return;
    }
    uint64_t positions = 0, digest = 0;
    const uint32_t *lows = peg_layout_lows(layout, row->slice);
    int index = 0;
    for (uint64_t left = row->present; left; left &= left - 1) {
        int at = peg_first(left);
        for (uint64_t word = row->words[at]; word; word &= word - 1, index++) {
            uint32_t low = lows[64 * at + peg_first(word)];
            uint64_t counts = is_first_image(sweep->moves, keeping, low);
            positions += counts;
            if (tag)
                digest += counts * peg_digest_term(least_image(sweep->moves, &high, low), tag,
                                                   row->width ? peg_new_row_value(row, index) : 0);
        }
    }
    tally->positions += positions;
    tally->digest += digest;
}

/* Strikes out of a whole slice's words the entries that allow a jump. Returns whether any is left.
 */
static bool strike_out(const peg_moves *moves, const peg_move *move, const peg_slice *slice,
                       uint64_t *restrict stuck) {
    uint64_t left = 0;
    for (int jump = move->first_jump; jump < move->first_jump + move->jump_count; jump++) {
        peg_jump_test test = peg_jump_test_of(moves, &moves->forward.jumps[jump], slice);
        left = 0;
        for (int at = 0; at < slice->words; at++)
            left |= stuck[at] &= ~peg_jump_test_word(&test, at);
    }
    return left != 0;
}

cairn_status VECTOR_NAME(peg_count_ends)(const peg_sweep *sweep, const peg_new_row *row,
                                         peg_total *total, cairn_error *error) {
    const peg_moves *moves = sweep->moves;
    uint64_t ends[PEG_ROW_WORDS];
    memcpy(ends, row->words, row->slice->words * sizeof *ends);
    for (int move = 0; move < moves->forward.count; move++)
        if (peg_move_fits(&moves->forward.moves[move], row->key) &&
            !strike_out(moves, &moves->forward.moves[move], row->slice, ends))
            return CAIRN_OK;

    peg_total sum = 0; /* of at most 2^12 values below 2^PEG_WIDE_BITS */
    for (int at = 0, before = 0; at < row->slice->words; before += peg_count(row->words[at++]))
        for (uint64_t stuck = ends[at]; stuck; stuck &= stuck - 1)
            sum +=
                peg_new_row_value(row, before + peg_count(row->words[at] & ~stuck & (stuck - 1)));
    int images = moves->layout.symmetry_count / peg_count(symmetries_keeping(&moves->layout, row));
    return peg_total_add(total, sum, images, error);
}
