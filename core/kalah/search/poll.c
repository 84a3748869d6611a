/* What a searching thread does when it looks up from its work. */
#include "core/kalah/search/moves.h"
#include "core/kalah/search/team.h"

enum {
    /* A test is looked up outside once it has cost this much, and again whenever that doubles, so
     * recalling takes a small share of the time however slow it is. */
    FIRST_RECALL = 2048,
};

/* Puts what the watcher knows of `position` into the memo. */
static cairn_status recall(kalah_searcher *searcher, uint64_t spent, kalah_position position,
                           kalah_bounds *bounds) {
    const kalah_prover *prover = searcher->team->prover;
    const kalah_watcher *watcher = searcher->team->watcher;
    kalah_bounds plain = *bounds = kalah_bounds_plain(&prover->rules, position);
    if (kalah_bounds_exact(plain) || kalah_stones(position) <= prover->table_stones)
        return CAIRN_OK;
    kalah_fact fact = {position, plain};
    TRY(watcher->recall(watcher->context, spent, &fact, &searcher->error));
    *bounds = fact.bounds;
    if (!kalah_bounds_equal(*bounds, plain))
        kalah_memo_put(kalah_memo_locate(&prover->memo, position), *bounds, spent);
    return CAIRN_OK;
}

/* Its children too: one may be known to succeed while another is being searched. */
static cairn_status recall_around(kalah_searcher *searcher, const kalah_frame *frame,
                                  uint64_t spent) {
    kalah_position position = frame->test.position;
    kalah_bounds bounds;
    TRY(recall(searcher, spent, position, &bounds));

    kalah_move moves[KALAH_MAX_PITS];
    int pits[KALAH_MAX_PITS], stones = kalah_stones(position);
    int count = kalah_list_moves(&searcher->team->prover->rules, position, moves, pits);
    for (int i = 0; i < count; i++) {
        TRY(recall(searcher, spent, moves[i].next, &bounds));
        int lower = kalah_bounds_after(&moves[i], stones, bounds).lower;
        if (lower >= frame->test.target)
            kalah_memo_put(frame->slot, (kalah_bounds){lower, stones}, spent);
    }
    return CAIRN_OK;
}

static bool must_leave(kalah_searcher *searcher) {
    kalah_team *team = searcher->team;
    const kalah_watcher *watcher = team->watcher;
    team->nodes += searcher->stats.nodes - searcher->polled;
    team->prover->entries += searcher->entries;
    searcher->polled = searcher->stats.nodes;
    searcher->entries = 0;
    if (watcher->should_stop && watcher->should_stop(watcher->context, team->nodes))
        team->stopped = team->leave = true;
    else if (team->prover->entries >= kalah_memo_room(&team->prover->memo))
        team->leave = true;
    return team->leave;
}

void kalah_poll(kalah_searcher *searcher, kalah_frame *deepest) {
    kalah_team *team = searcher->team;
    if (must_leave(searcher)) {
        searcher->unwind_to = -1;
        return;
    }
    if (team->alone && !team->watcher->recall)
        return;
    for (kalah_frame *frame = deepest; frame; frame = frame->parent) {
        uint64_t spent = searcher->stats.nodes - frame->entered;
        if (team->watcher->recall && spent >= MAX(frame->recall_at, FIRST_RECALL)) {
            frame->recall_at = 2 * spent;
            searcher->status = recall_around(searcher, frame, spent);
            if (searcher->status != CAIRN_OK) {
                searcher->unwind_to = -1;
                return;
            }
        }
        /* The root goes on until it has a witness. */
        kalah_bounds known = kalah_memo_get(frame->slot);
        if (frame->parent && kalah_bounds_decide(known, frame->test.target)) {
            searcher->unwind_to = frame->ply;
            searcher->found = known;
        }
    }
}
