#include "core/peg/table/moves.h"

#include <stdlib.h>

/* The pegs that a jump needs in its three holes, or needs in order to be taken back. */
static peg_set pegs_before(const peg_jump *jump, bool backward) {
    return peg_bit(jump->to) ^ (backward ? 0 : jump->flips);
}

static uint64_t high_bits(const peg_layout *layout, peg_set holes) {
    return peg_layout_key(layout, holes, 0) & (peg_bit(layout->high_count) - 1);
}

static peg_move move_of(const peg_layout *layout, const peg_jump *jump, bool backward) {
    peg_move move = {.holes = high_bits(layout, jump->flips),
                     .pegs = high_bits(layout, pegs_before(jump, backward))};
    peg_layout_keys(layout, jump->flips, move.flips);
    return move;
}

static bool has_low_ends(const peg_layout *layout, const peg_jump *jump) {
    return layout->low_of_hole[jump->from][0] && layout->low_of_hole[jump->to][0];
}

static peg_low_jump low_jump_of(const peg_layout *layout, const peg_jump *jump, bool backward) {
    peg_set pegs = pegs_before(jump, backward);
    peg_set ends = has_low_ends(layout, jump) ? jump->flips ^ peg_bit(jump->over) : 0;
    peg_low_jump low = {
        .holes = peg_layout_low(layout, jump->flips, 0),
        .pegs = {peg_layout_low(layout, pegs, 0), peg_layout_low(layout, pegs ^ ends, 0)}};
    const int holes[PEG_JUMP_HOLES] = {jump->from, jump->over, jump->to};
    for (int i = 0; i < PEG_JUMP_HOLES; i++) {
        uint32_t bit = layout->low_of_hole[holes[i]][0];
        low.planes[i] = layout->words * (bit ? peg_first(bit) : layout->split.low_count);
        low.invert[i] = bit && !peg_has(pegs, holes[i]) ? UINT64_MAX : 0;
    }
    low.flips = low.holes;
    return low;
}

static void list_moves(const peg_layout *layout, bool backward, peg_direction *direction) {
    const peg_board *board = &layout->id->problem.board;
    for (int pegs = 0; pegs <= board->holes; pegs++)
        direction->pegs_after[pegs] = backward ? pegs + 1 : pegs - 1;
    int move_of_jump[PEG_MAX_JUMPS] = {0};
    for (int jump = 0; jump < board->jump_count; jump++) {
        peg_move wanted = move_of(layout, &board->jumps[jump], backward);
        int move = 0;
        while (move < direction->count && (direction->moves[move].holes != wanted.holes ||
                                           direction->moves[move].pegs != wanted.pegs))
            move++;
        if (move == direction->count)
            direction->moves[direction->count++] = wanted;
        move_of_jump[jump] = move;
    }
    for (int move = 0, listed = 0; move < direction->count; move++) {
        direction->moves[move].first_jump = listed;
        for (const peg_jump *jump = board->jumps; jump < board->jumps + board->jump_count; jump++)
            if (move_of_jump[jump - board->jumps] == move &&
                (jump->from < jump->to || !has_low_ends(layout, jump)))
                direction->jumps[listed++] = low_jump_of(layout, jump, backward);
        direction->moves[move].jump_count = listed - direction->moves[move].first_jump;
    }
}

static void list_complement(const peg_layout *layout, peg_direction *direction) {
    peg_set all = layout->id->problem.board.all;
    for (int pegs = 0; pegs <= peg_count(all); pegs++)
        direction->pegs_after[pegs] = peg_count(all) - pegs;
    direction->count = direction->moves[0].jump_count = 1;
    peg_layout_keys(layout, all, direction->moves[0].flips);
    direction->jumps[0].flips = peg_layout_low(layout, all, 0);
}

static void fill_planes(peg_moves *moves, const peg_slice *slice) {
    const uint32_t *lows = peg_layout_lows(&moves->layout, slice);
    uint32_t exists = peg_bit(moves->layout.split.low_count);
    for (int entry = 0; entry < slice->size; entry++) {
        uint64_t *planes = moves->planes + slice->first_word + entry / 64;
        for (uint32_t pegs = lows[entry] | exists; pegs; pegs &= pegs - 1)
            planes[(size_t)moves->layout.words * peg_first(pegs)] |= peg_bit(entry % 64);
    }
}

static cairn_status make_planes(peg_moves *moves, cairn_error *error) {
    const peg_layout *layout = &moves->layout;
    moves->planes = calloc(layout->words, (layout->split.low_count + 1) * sizeof *moves->planes);
    if (!moves->planes)
        return OUT_OF_MEMORY(error);
    for (int pegs = 0; pegs <= layout->split.low_count; pegs++)
        for (int bits = 0; bits < PEG_CLASSES; bits++)
            fill_planes(moves, &layout->slices[pegs][bits]);
    return CAIRN_OK;
}

static peg_set image_of_hole(const peg_layout *layout, int hole, int symmetry) {
    return peg_bit(layout->id->problem.board.symmetries[layout->symmetries[symmetry]][hole]);
}

/* Each low hole doubles the part of a table that is known. */
static void tabulate_images(peg_moves *moves, int symmetry) {
    const peg_layout *layout = &moves->layout;
    for (int low = 0; low < layout->split.low_count; low++) {
        uint32_t *lows = moves->low_images[symmetry][low / PEG_HALF_LOW];
        peg_set *positions = moves->position_images[symmetry][low / PEG_HALF_LOW];
        int hole = layout->split.holes[low];
        for (size_t bit = peg_bit(low % PEG_HALF_LOW), rest = 0; rest < bit; rest++) {
            lows[bit + rest] = lows[rest] | layout->low_of_hole[hole][symmetry];
            positions[bit + rest] = positions[rest] | image_of_hole(layout, hole, symmetry);
        }
    }
    for (int bit = 0; bit < layout->high_count; bit++)
        moves->high_images[bit][symmetry] =
            image_of_hole(layout, layout->split.holes[layout->split.low_count + bit], symmetry);
}

static cairn_status tabulate(peg_moves *moves, cairn_error *error) {
    const peg_layout *layout = &moves->layout;
    if (layout->id->kind == PEG_TABLE_FULL)
        TRY(make_planes(moves, error));
    list_moves(layout, false, &moves->forward);
    list_moves(layout, true, &moves->backward);
    list_complement(layout, &moves->complement);
    for (int symmetry = 0; symmetry < layout->symmetry_count; symmetry++)
        tabulate_images(moves, symmetry);
    moves->low_holes = peg_layout_position(layout, 0, peg_bit(layout->split.low_count) - 1);
    for (unsigned byte = 0; byte < 256; byte++)
        for (unsigned left = byte, count = 0; left; left &= left - 1)
            moves->set_bits[byte][count++] = peg_first(left);
    return CAIRN_OK;
}

cairn_status peg_moves_make(const peg_table_id *id, const peg_split *split, peg_moves **moves,
                            cairn_error *error) {
    peg_moves *made = *moves = calloc(1, sizeof *made);
    if (!made)
        return OUT_OF_MEMORY(error);
    cairn_status status = peg_layout_make(id, split, &made->layout, error);
    if (status == CAIRN_OK)
        status = tabulate(made, error);
    if (status != CAIRN_OK) {
        peg_moves_free(made);
        *moves = NULL;
    }
    return status;
}

void peg_moves_free(peg_moves *moves) {
    if (!moves)
        return;
    peg_layout_free(&moves->layout);
    free(moves->planes);
    free(moves);
}
