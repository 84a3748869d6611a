/* What a solve is asked for, the tests that lead there, and the answer that they add up to. */
#ifndef CORE_KALAH_SEARCH_GOAL_H
#define CORE_KALAH_SEARCH_GOAL_H

#include "core/kalah/answer.h"
#include "core/kalah/search/ledger.h"
#include "core/kalah/search/prover.h"

enum {
    KALAH_NO_TEST = -1 /* a target: nothing is wanted */
};

typedef struct {
    kalah_position position;
    int target;     /* of the one test that is wanted; 0 for the exact take and a best line */
    bool all_moves; /* the exact take of every move too */
    int lead;       /* the mover's store minus the other's; only for showing progress */

    /* Where MTD(f) starts, for the position that it is working on. */
    kalah_test guess;
    bool hasty; /* it guesses without searching */
} kalah_goal;

/* Gives the next test to decide, or a target of 0 once the goal is reached. A test counts as
 * decided when kalah_survey_answers says so. */
cairn_status kalah_goal_next(kalah_goal *goal, kalah_ledger *ledger, kalah_test *test,
                             cairn_error *error);

/* Whether there is no such test; unlike kalah_goal_next, it never pauses to guess. */
cairn_status kalah_goal_is_reached(const kalah_goal *goal, kalah_ledger *ledger, bool *reached,
                                   cairn_error *error);

/* Takes in the result of a test, decided or not. */
cairn_status kalah_goal_learn(kalah_ledger *ledger, kalah_test test, const kalah_proof *proof,
                              cairn_error *error);

/* Fills in all that is proven. Unless the answer is exact, its value is just the middle of its
 * bounds and it names no best move. */
cairn_status kalah_goal_answer(kalah_ledger *ledger, const kalah_game *game, kalah_answer *answer,
                               cairn_error *error);

/* The facts from which a ledger with nothing else would give the same answer. */
cairn_status kalah_goal_facts(kalah_ledger *ledger, kalah_position position, kalah_facts *facts,
                              cairn_error *error);

#endif
