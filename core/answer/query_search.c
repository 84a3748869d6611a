/* Answering a query by search. It is apart from query.c so that libcairn links no solver. */
#include "core/answer/query.h"

#include "core/answer/peg_solve.h"
#include "core/base/machine.h"
#include "core/kalah/search/think.h"

static cairn_status search_kalah(answer_view *view, const query *asked, const query_limits *limits,
                                 kalah_answer *answer, cairn_error *error) {
    kalah_limits within = {.deadline = machine_seconds() + limits->seconds,
                           .stop = limits->stop,
                           .all_moves = asked->all_moves};
    const kalah_table *table;
    kalah_thinker *thinker;
    TRY(answer_view_kalah(view, &asked->kalah.rules, &table, error));
    TRY(kalah_thinker_new(limits->memory, &thinker, error));
    cairn_status status = kalah_think(thinker, table, &asked->kalah, &within, answer, error);
    kalah_thinker_free(thinker);
    return status;
}

cairn_status query_search(answer_view *view, const query *asked, const query_limits *limits,
                          query_answer *answer, cairn_error *error) {
    answer->game = asked->game;
    if (asked->game == QUERY_KALAH)
        return search_kalah(view, asked, limits, &answer->kalah, error);
    peg_solve_options options = {.limits = {.seconds = limits->seconds, .stop = limits->stop},
                                 .memory = limits->memory,
                                 .all_moves = asked->all_moves};
    return peg_solve(answer_view_peg(view), &asked->peg, &options, &answer->peg, error);
}
