/* The moves of a band of the mover's rows, worked out once for every row that they may face.
 *
 * For a fixed row of the mover's, a move does the same thing against every row of the waiter's: it
 * leaves the same new row, and has the same *effect* on the other side. */
#ifndef CORE_KALAH_TABLE_MOVES_H
#define CORE_KALAH_TABLE_MOVES_H

#include "core/kalah/table/layout.h"

enum {
    KALAH_NO_PIT = KALAH_MAX_PITS
};

/* Under two of the rules, landing in an empty pit is one move or another, depending on whether
 * the pit opposite has stones. */
typedef enum {
    KALAH_ALWAYS,
    KALAH_IF_STONES,
    KALAH_IF_EMPTY
} kalah_condition;

typedef struct {
    uint8_t spill;     /* stones sown on the waiter's side, from its first pit on */
    uint8_t pit;       /* the waiter's pit that is then emptied, or KALAH_NO_PIT */
    uint8_t condition; /* on that pit beforehand */
} kalah_effect;

static inline bool kalah_effect_equal(kalah_effect a, kalah_effect b) {
    return a.spill == b.spill && a.pit == b.pit && a.condition == b.condition;
}

/* One move: the row's index in its band, and the new row's in its own. */
typedef struct {
    uint16_t row, to;
} kalah_step;

/* The moves that have one effect and lead into one band. */
typedef struct {
    kalah_effect effect;
    uint8_t again_gain; /* for moves that earn another turn, the stones gained; else 0 */
    uint32_t band;
    uint32_t first, count; /* its steps, in order of row */
} kalah_route;

/* A move that gains nothing and stays in the band, so that its value comes from the same job. */
typedef struct {
    uint16_t row, to;
    uint16_t empty_pit; /* it is quiet only if the waiter's pit is empty; or KALAH_NO_PIT */
} kalah_quiet_step;

typedef struct {
    kalah_step step;
    uint32_t route;
} kalah_routed_step;

/* Starts zeroed, and can be filled again and again. */
typedef struct {
    ARRAY(kalah_row) rows;
    ARRAY(kalah_route) routes;
    ARRAY(kalah_step) steps;
    ARRAY(kalah_quiet_step) quiet; /* in order of row */
    ARRAY(kalah_routed_step) unsorted;
} kalah_band_moves;

/* False if memory ran out. The first lists the rows, and no moves. */
bool kalah_band_rows_list(kalah_band_moves *moves, const kalah_layout *layout, uint32_t band);
bool kalah_band_moves_list(kalah_band_moves *moves, const kalah_layout *layout, uint32_t band);
/* A list is made in arrays with room for the worst case, several times what its copy takes. */
bool kalah_band_moves_copy(const kalah_band_moves *moves, kalah_band_moves *copy);
void kalah_band_moves_free(kalah_band_moves *moves);

/* Whether every position of the tile, and of its mirror, is a finished game. */
static inline bool kalah_tile_is_over(const kalah_layout *layout, kalah_tile_id tile) {
    return layout->rules.end == KALAH_END_EITHER && (tile.mover == 0 || tile.waiter == 0);
}

/* The tile that a route leads to, when its effect leads to the band `other`. */
static inline kalah_tile_id kalah_route_tile(const kalah_route *route, uint32_t other) {
    return route->again_gain ? (kalah_tile_id){route->band, other}
                             : (kalah_tile_id){other, route->band};
}

#endif
