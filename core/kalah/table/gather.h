/* Planning how one side of a job reads the tiles that its moves lead to.
 *
 * A move that passes the turn reads one stored line, the mover's new row, at the columns to which
 * its effect takes the waiter's rows. Only the groups that hold those columns are read. The
 * effect's *map* says where they go, in one of two ways.
 *
 * Long runs are cut into *spans*, one in each group, which are decoded straight into the mover's
 * takes. Short ones would waste most of each vector. So 16 moves are then read at once, into a
 * strip (strip.h) of each source, and the map has the *place* there of each of the waiter's rows:
 *
 *   strips   | nothing | source 0 ..abc.de... | source 1 .fgh.. |
 *   places   | a b c d e - - f g h |                     - is `nothing`: the effect does not apply
 *
 * A move that earns another turn reads one stored column, over the lines that its runs name. */
#ifndef CORE_KALAH_TABLE_GATHER_H
#define CORE_KALAH_TABLE_GATHER_H

#include "core/kalah/table/kernel.h"
#include "core/kalah/table/runs.h"
#include "core/kalah/table/strip.h"

enum {
    KALAH_NOTHING = 0,      /* its place */
    KALAH_AGAIN_STRIPS = 4, /* decoded at once for another turn: a cache line of each row */
};

/* A band that an effect leads into. */
typedef struct {
    uint32_t band;
    uint32_t groups; /* a bit for each that is used */
    uint32_t place;  /* of its strip */
} kalah_source;

typedef struct {
    uint32_t first, count;
} kalah_range;

typedef struct {
    uint16_t source, group;
    int16_t row;                  /* the waiter's that the group would start at; may be negative */
    uint16_t half;                /* as kalah_group_half */
    uint8_t applies[KALAH_GROUP]; /* 255 for the run's takes, else 0: low nibbles, then high */
} kalah_span;

typedef struct {
    kalah_effect effect;
    kalah_range sources, spans;
    uint32_t first_place; /* if it has no spans; filled up with `nothing` to a whole group */
} kalah_column_map;

/* A route, ready to follow. */
typedef struct {
    const kalah_step *step, *end;
    uint32_t map;
    uint32_t first_tile; /* one for each of the map's sources */
    uint8_t again_gain;
    kalah_range runs; /* for another turn alone */
} kalah_reading;

/* Starts zeroed, and can be planned again and again. */
typedef struct {
    ARRAY(kalah_reading) readings;
    ARRAY(kalah_column_map) maps;
    ARRAY(kalah_source) sources;
    ARRAY(kalah_span) spans;
    ARRAY(uint32_t) places;
    ARRAY(kalah_run) again_runs;
    ARRAY(kalah_tile_id) tile_ids;
    ARRAY(kalah_tile) tiles; /* those, once they are open */
    size_t strips_size;      /* the most that a reading needs */
    kalah_runs listed;       /* while it is planned */
} kalah_gather;

cairn_status kalah_gather_plan(kalah_gather *gather, const kalah_layout *layout,
                               const kalah_band_moves *mover, uint32_t waiter, cairn_error *error);
cairn_status kalah_gather_open(kalah_gather *gather, const kalah_layout *layout,
                               block_source *source, cairn_error *error);
void kalah_gather_free(kalah_gather *gather);

/* The groups of each line that a route which earns another turn reads. */
static inline uint32_t kalah_again_groups(const kalah_reading *reading) {
    uint32_t groups = 0;
    for (const kalah_step *step = reading->step; step < reading->end; step++)
        groups |= 1U << step->to / KALAH_GROUP;
    return groups;
}

#endif
