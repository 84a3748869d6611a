/* Listing every solution of a problem, or every game that ends in a certain way. */
#ifndef CORE_PEG_SEARCH_GAMES_H
#define CORE_PEG_SEARCH_GAMES_H

#include "core/peg/search/depth.h"

enum {
    PEG_GAMES_SOLUTIONS = -1, /* the lines that reach the goal */
    PEG_GAMES_ALL = 0         /* the games, whatever they leave */
};

/* Visits each line once. `pegs_left` is one of the above, or the pegs that a game is to end with;
 * a game ends when no jump is left. `*complete` is false if the visitor or the budget cut it short.
 */
cairn_status peg_list_games(const peg_problem *problem, int pegs_left, uint64_t memory,
                            peg_budget *budget, peg_line_visitor *visit, void *context,
                            bool *complete, cairn_error *error);

#endif
