#include "core/kalah/search/moves.h"
#include "core/kalah/search/team.h"

/* A test that had less than this share of the nodes is left out, to be begun again as a whole. Its
 * moves would make jobs too small to be worth sending. */
enum {
    LEAST_SHARE = 8
};

/* Steps are left from the deepest up. */
void kalah_leave_step(kalah_searcher *searcher, const kalah_frame *frame,
                      const kalah_option *options, int count) {
    uint64_t nodes = searcher->stats.nodes;
    if (frame->ply >= KALAH_TRAIL_STEPS || nodes - frame->entered < nodes / LEAST_SHARE)
        return;
    kalah_trail *trail = searcher->trail;
    trail->length = MAX(trail->length, frame->ply + 1);
    kalah_trail_step *step = &trail->steps[frame->ply];
    *step = (kalah_trail_step){.position = frame->test.position, .count = count};

    kalah_move moves[KALAH_MAX_PITS];
    int pits[KALAH_MAX_PITS];
    int legal = kalah_list_moves(&searcher->team->prover->rules, step->position, moves, pits);
    for (int i = 0; i < count; i++) {
        step->odds[i] = options[i].forecast.odds;
        for (int k = 0; k < legal; k++)
            if (kalah_same_position(moves[k].next, options[i].move.next))
                step->pits[i] = (uint32_t)pits[k];
    }
}

bool kalah_prover_facts(const kalah_prover *prover, const kalah_trail *trail, kalah_facts *facts) {
    for (const kalah_trail_step *step = trail->steps; step < trail->steps + trail->length; step++) {
        kalah_move moves[KALAH_MAX_PITS];
        int pits[KALAH_MAX_PITS];
        int legal = kalah_list_moves(&prover->rules, step->position, moves, pits);
        for (int i = 0; i < legal; i++) {
            kalah_position next = moves[i].next;
            kalah_bounds plain = kalah_bounds_plain(&prover->rules, next);
            kalah_bounds known =
                kalah_bounds_merge(plain, kalah_memo_get(kalah_memo_locate(&prover->memo, next)));
            if (!kalah_bounds_equal(known, plain) && !ARRAY_PUSH(facts, (kalah_fact){next, known}))
                return false;
        }
    }
    return true;
}
