#include "core/kalah/table/reference.h"

#include <stdlib.h>

#include "core/base/array.h"
#include "core/kalah/table/rank.h"

enum {
    UNKNOWN = 255,
    SIDES = KALAH_TABLE_MAX_STONES + 1
};

struct kalah_reference {
    kalah_rules rules;
    kalah_ranking ranking;
    kalah_summary summary;
    uint8_t *slices[SIDES][SIDES]; /* by the mover's stones and the waiter's */
};

static uint8_t *entry(const kalah_reference *reference, kalah_position position) {
    const kalah_ranking *ranking = &reference->ranking;
    int mover = kalah_row_stones(position.mover), waiter = kalah_row_stones(position.waiter);
    return reference->slices[mover][waiter] +
           (size_t)kalah_rank(ranking, position.mover) * ranking->rows[waiter] +
           kalah_rank(ranking, position.waiter);
}

static int solve(kalah_reference *reference, kalah_position position) {
    uint8_t *known = entry(reference, position);
    if (*known != UNKNOWN)
        return *known;
    const kalah_rules *rules = &reference->rules;
    bool over = kalah_is_over(rules, position);
    int best = over ? kalah_row_stones(position.mover) : 0;
    for (int pit = 0; pit < rules->pits && !over; pit++) {
        if (kalah_row_pit(position.mover, pit) == 0)
            continue;
        kalah_move move = kalah_play(rules, position, pit);
        int take = kalah_take_after(&move, kalah_stones(position), solve(reference, move.next));
        best = MAX(best, take);
    }
    kalah_summary_add_position(&reference->summary, position, best);
    *known = best;
    return best;
}

static void solve_slice(kalah_reference *reference, int mover, int waiter) {
    int pits = reference->rules.pits;
    kalah_position position = {.mover = kalah_first_row(pits, mover)};
    do {
        position.waiter = kalah_first_row(pits, waiter);
        do
            solve(reference, position);
        while ((position.waiter = kalah_next_row(pits, position.waiter)));
    } while ((position.mover = kalah_next_row(pits, position.mover)));
}

static bool solve_layer(kalah_reference *reference, int layer) {
    const uint32_t *rows = reference->ranking.rows;
    for (int mover = 0; mover <= layer; mover++) {
        size_t size = (size_t)rows[mover] * rows[layer - mover];
        uint8_t *slice = reference->slices[mover][layer - mover] = malloc(size);
        if (!slice)
            return false;
        memset(slice, UNKNOWN, size);
    }
    for (int mover = 0; mover <= layer; mover++)
        solve_slice(reference, mover, layer - mover);
    return true;
}

cairn_status kalah_reference_solve(const kalah_rules *rules, int stones,
                                   kalah_reference **reference, cairn_error *error) {
    TRY(kalah_table_check_size(rules->pits, stones, error));
    kalah_reference *solved = calloc(1, sizeof *solved);
    if (!solved)
        return OUT_OF_MEMORY(error);
    solved->rules = *rules;
    kalah_ranking_init(&solved->ranking, rules->pits);
    for (int layer = 0; layer <= stones; layer++) {
        if (!solve_layer(solved, layer)) {
            kalah_reference_free(solved);
            return OUT_OF_MEMORY(error);
        }
    }
    *reference = solved;
    return CAIRN_OK;
}

void kalah_reference_free(kalah_reference *reference) {
    for (int i = 0; reference && i < SIDES * SIDES; i++)
        free(reference->slices[i / SIDES][i % SIDES]);
    free(reference);
}

int kalah_reference_take(const kalah_reference *reference, kalah_position position) {
    return *entry(reference, position);
}

const kalah_summary *kalah_reference_summary(const kalah_reference *reference) {
    return &reference->summary;
}
