/* An opponent of a chosen strength, for people to play against. */
#ifndef CORE_KALAH_SEARCH_LEVEL_H
#define CORE_KALAH_SEARCH_LEVEL_H

#include "core/kalah/search/think.h"

enum {
    KALAH_MIN_LEVEL = 1,
    KALAH_MAX_LEVEL = 1000
};

/* Level L searches 2 L^2 nodes. Even the smallest search outplays a beginner, so below level 50 it
 * also does without the table, and one move in L + 1 is made at random, as `seed` and the position
 * decide. `answer->best` is the move to play, and `answer->value` what it expects of that move.
 * `outer` gives a deadline and a stop flag; the rest is as for kalah_think. */
cairn_status kalah_think_at_level(kalah_thinker *thinker, const kalah_table *table,
                                  const kalah_game *game, int level, uint64_t seed,
                                  const kalah_limits *outer, kalah_answer *answer,
                                  cairn_error *error);

#endif
