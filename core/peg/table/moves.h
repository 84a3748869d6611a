/* The board's jumps as they act on whole rows.
 *
 * Jumps that do the same to the high holes lead from a row to the same other row, and make up one
 * *move*. Which of a row's entries allow a jump is a matter of its low holes alone. That is asked
 * of its patterns or, 64 entries at a time, of one bit *plane* for each of those holes. */
#ifndef CORE_PEG_TABLE_MOVES_H
#define CORE_PEG_TABLE_MOVES_H

#include "core/peg/table/layout.h"

enum {
    PEG_JUMP_HOLES = 3
};

/* The two jumps along a line flip the same holes. If both its ends are low they are of one move,
 * and one of these stands for both. */
typedef struct {
    uint32_t holes;
    uint32_t pegs[2]; /* a pattern allows it if (low & holes) is either; they may be the same */
    uint32_t flips;   /* in the pattern */
    uint32_t planes[PEG_JUMP_HOLES]; /* where each starts; a high hole has the last plane */
    uint64_t invert[PEG_JUMP_HOLES]; /* all ones where the hole must be empty */
} peg_low_jump;

typedef struct {
    uint64_t holes, pegs;               /* a row allows it if (key & holes) == pegs */
    uint64_t flips[PEG_MAX_SYMMETRIES]; /* in the key of each image */
    int first_jump, jump_count;
} peg_move;

typedef struct {
    int count;
    int pegs_after[PEG_MAX_HOLES + 1]; /* by the pegs before */
    peg_move moves[PEG_MAX_JUMPS];
    peg_low_jump jumps[PEG_MAX_JUMPS];
} peg_direction;

/* Any number of threads may read it. */
typedef struct {
    peg_layout layout;
    peg_direction forward, backward;
    peg_direction complement; /* one jump that needs nothing and flips every hole */

    /* Of the words of all the slices: a plane for each low hole, then one of the entries that
     * exist. They serve to find where games end, so only a full table has them. */
    uint64_t *planes;

    /* The images of the lower and the upper half of a pattern, as patterns and as positions. */
    uint32_t low_images[PEG_MAX_SYMMETRIES][2][PEG_HALF_PATTERNS];
    peg_set position_images[PEG_MAX_SYMMETRIES][2][PEG_HALF_PATTERNS];

    /* The images of each high hole, by its bit in a key, and all the low holes. */
    peg_set high_images[PEG_MAX_HIGH_HOLES][PEG_MAX_SYMMETRIES], low_holes;

    uint32_t set_bits[256][8]; /* of each byte, in order: the shuffle that keeps those lanes */
} peg_moves;

/* Takes a few milliseconds. Borrows `id`. */
cairn_status peg_moves_make(const peg_table_id *id, const peg_split *split, peg_moves **moves,
                            cairn_error *error);
void peg_moves_free(peg_moves *moves);

static inline uint32_t peg_moves_low_image(const peg_moves *moves, int symmetry, uint32_t low) {
    return moves->low_images[symmetry][0][low % PEG_HALF_PATTERNS] ^
           moves->low_images[symmetry][1][low / PEG_HALF_PATTERNS];
}

static inline bool peg_low_jump_fits(const peg_low_jump *jump, uint32_t low) {
    return ((low & jump->holes) == jump->pegs[0]) | ((low & jump->holes) == jump->pegs[1]);
}

static inline bool peg_move_fits(const peg_move *move, uint64_t key) {
    return (key & move->holes) == move->pegs;
}

/* A jump's three planes, from the first word of a slice. */
typedef struct {
    const uint64_t *planes[PEG_JUMP_HOLES];
    uint64_t invert[PEG_JUMP_HOLES];
    uint64_t reversible; /* all ones if it stands for two */
} peg_jump_test;

static inline peg_jump_test peg_jump_test_of(const peg_moves *moves, const peg_low_jump *jump,
                                             const peg_slice *slice) {
    const uint64_t *planes = moves->planes + slice->first_word;
    return (peg_jump_test){
        {planes + jump->planes[0], planes + jump->planes[1], planes + jump->planes[2]},
        {jump->invert[0], jump->invert[1], jump->invert[2]},
        jump->pegs[0] != jump->pegs[1] ? UINT64_MAX : 0};
}

/* The entries of a word of the slice whose low holes allow the jump. */
static inline uint64_t peg_jump_test_word(const peg_jump_test *test, int word) {
    uint64_t from = test->planes[0][word] ^ test->invert[0];
    uint64_t over = test->planes[1][word] ^ test->invert[1];
    uint64_t to = test->planes[2][word] ^ test->invert[2];
    return over & ~(from ^ to) & (from | test->reversible);
}

#endif
