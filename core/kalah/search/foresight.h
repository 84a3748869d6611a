/* Estimating by search: alpha-beta to a fixed depth, with the estimator at the horizon. Nothing
 * that it finds counts as proven. */
#ifndef CORE_KALAH_SEARCH_FORESIGHT_H
#define CORE_KALAH_SEARCH_FORESIGHT_H

#include "core/kalah/game.h"
#include "core/kalah/search/estimator.h"
#include "core/kalah/search/prover.h"

enum {
    KALAH_MAX_DEPTH = 200
};

/* A position at which the search stopped, with its take in KALAH_FINE parts of a stone. */
typedef struct {
    kalah_position position;
    int ply, take;
    const char *source; /* "estimate", "table" or "end" */
} kalah_leaf;

typedef struct {
    kalah_estimator estimator;
    struct kalah_hint *hints; /* a transposition table of estimates and best moves */
    size_t hint_count;
    kalah_stats stats; /* of all its searches */

    /* Optional, and the caller's to set. */
    const kalah_table *table;
    void *context;
    bool (*should_stop)(void *context, uint64_t nodes);
    void (*trace)(void *context, const kalah_leaf *leaf);
} kalah_foresight;

/* What a search thinks of each move. It starts zeroed. */
typedef struct {
    int depth; /* the greatest that was finished */
    int best;  /* a pit */
    bool known[KALAH_MAX_PITS];
    int takes[KALAH_MAX_PITS]; /* by pit, in KALAH_FINE parts of a stone */
} kalah_outlook;

static inline int kalah_round_fine(int fine) {
    return (fine + KALAH_FINE / 2) / KALAH_FINE;
}

cairn_status kalah_foresight_init(kalah_foresight *sight, const kalah_rules *rules, uint64_t memory,
                                  cairn_error *error);
void kalah_foresight_free(kalah_foresight *sight);

/* Searches an unfinished game one ply deeper than `outlook` was. If it is stopped, which the first
 * ply never is, the depth stays as it was. */
cairn_status kalah_foresee(kalah_foresight *sight, kalah_position position, bool all_moves,
                           kalah_outlook *outlook, cairn_error *error);

/* The line that the last search expects after `pit`, which is its first move. */
void kalah_foreseen_line(const kalah_foresight *sight, kalah_position position, int pit, int depth,
                         kalah_line *line);

/* A whole search of about `nodes` nodes, with no table. */
cairn_status kalah_foresee_briefly(const kalah_rules *rules, kalah_position position,
                                   uint64_t nodes, kalah_outlook *outlook, cairn_error *error);

#endif
