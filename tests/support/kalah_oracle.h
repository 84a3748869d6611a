/* The slow, obvious twin of the Kalah search: minimax over every move, by the plain rules. */
#ifndef TESTS_SUPPORT_KALAH_ORACLE_H
#define TESTS_SUPPORT_KALAH_ORACLE_H

#include "core/kalah/search/goal.h"

/* `stones` stones, scattered so that the game is not over. There must be at least two. */
kalah_position oracle_position(const kalah_rules *rules, int stones, uint64_t *random);

/* An unfinished game that is small enough for the oracle. */
kalah_game oracle_game(const kalah_rules *rules, uint64_t *random);

/* Remembers its results until the rules change. For one thread. */
int oracle_take(const kalah_rules *rules, kalah_position position);

/* Fails the test unless all that the answer claims is true. */
void oracle_check_answer(const kalah_answer *answer);

/* Solves by the goal's tests, one after another, and returns the take. */
int prover_take(kalah_prover *prover, const kalah_rules *rules, kalah_position position,
                int threads, const kalah_watcher *watcher);

#endif
