/* Counting what a finished row holds: its positions, their digest, and the games that end there. */
#include "core/peg/table/kernel.h"
#include "core/peg/table/patterns.h"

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

static void find_least_images(const peg_moves *moves, const row_images *high,
                              const uint32_t *patterns, int count, peg_set *restrict least) {
    for (int i = 0; i < count; i++)
        least[i] = UINT64_MAX;
    for (int image = 0; image < high->count; image++) {
        const peg_set(*halves)[PEG_HALF_PATTERNS] = moves->position_images[high->symmetries[image]];
        peg_set pegs = high->images[image];
        for (int i = 0; i < count; i++)
            least[i] = MIN(least[i], pegs | halves[0][patterns[i] % PEG_HALF_PATTERNS] |
                                         halves[1][patterns[i] / PEG_HALF_PATTERNS]);
    }
}

void VECTOR_NAME(peg_count)(const peg_sweep *sweep, const peg_new_row *row, uint64_t tag,
                            peg_tally *tally) {
    const peg_moves *moves = sweep->moves;
    row_images high = leading_images(moves, row->key);
    unsigned keeping = high.count > 1 ? symmetries_keeping(&moves->layout, row) : 1;
    tally->positions += row->entries;
    if (keeping == 1 && !tag)
        return;

    uint32_t patterns[PEG_ROW_ENTRIES + STRIDE], *end = patterns;
    const uint32_t *lows = peg_layout_lows(&moves->layout, row->slice);
    bool sparse = is_sparse(row->entries, row->present);
    for (uint64_t left = row->present; left; left &= left - 1)
        end = append_word(moves, lows + 64 * peg_first(left), row->words[peg_first(left)], sparse,
                          end);
    int count = (int)(end - patterns);
    peg_set least[PEG_ROW_ENTRIES];
    if (tag)
        find_least_images(moves, &high, patterns, count, least);
    uint64_t repeats = 0, digest = 0;
    for (int i = 0; i < count; i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): append_word filled them */
        uint64_t first = is_first_image(moves, keeping, patterns[i]);
        repeats += !first;
        if (tag)
            digest +=
                first * peg_digest_term(least[i], tag, row->width ? peg_new_row_value(row, i) : 0);
    }
    tally->positions -= repeats;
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
