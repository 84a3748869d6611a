/* Filling the gaps in a proven answer with estimates. */
#ifndef CORE_KALAH_SEARCH_VERDICT_H
#define CORE_KALAH_SEARCH_VERDICT_H

#include "core/kalah/search/foresight.h"
#include "core/kalah/search/goal.h"

/* Adds estimates to kalah_goal_answer's answer for an unfinished game, and a best move, with a line
 * of that move alone, if it lacks one. Every estimate lies within what is proven. A move that is
 * proven to reach a positive `target` is preferred to any that only seems better. */
cairn_status kalah_add_estimates(kalah_ledger *ledger, const kalah_outlook *outlook, int target,
                                 kalah_answer *answer, cairn_error *error);

#endif
