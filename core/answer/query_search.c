/* Answering a query by search. It is apart from query.c so that libcairn links no solver. */
#include "core/answer/query.h"

#include "core/answer/kalah_lookup.h"
#include "core/answer/peg_solve.h"
#include "core/base/array.h"
#include "core/base/machine.h"
#include "core/kalah/search/think.h"

/* The book may have the value that a search ran out of time to prove. Then the search adds only
 * what it found of the moves that the book lacks. */
static void prefer_book(kalah_answer *book, kalah_answer *searched) {
    for (int i = 0; i < book->move_count; i++) {
        kalah_move_answer *move = &book->moves[i];
        if (move->known)
            continue;
        *move = *kalah_answer_move(searched, move->pit);
        if (!move->exact) /* an estimate never ranks with a move that is proven best */
            move->value = MIN(move->value, book->value - 2);
    }
    kalah_answer_sort(book);
    if (book->best != book->moves[0].pit)
        book->line.length = 0;
    book->best = book->moves[0].pit;
    *searched = *book;
}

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
    if (status != CAIRN_OK || answer->exact)
        return status;
    kalah_answer book;
    status = kalah_lookup(answer_view_db(view), table, &asked->kalah, (kalah_lookup_options){0},
                          &book, error);
    if (status == CAIRN_OK)
        prefer_book(&book, answer);
    return status == CAIRN_MISSING ? CAIRN_OK : status;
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
