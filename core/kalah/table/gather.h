/* Planning how one side of a job reads the tiles that its moves lead to.
 *
 * A move that passes the turn reads one stored line, the mover's new row, at the columns to which
 * its effect takes the waiter's rows. Only the groups that hold those columns are decoded, each to
 * its own place in `decoded`, and *pieces* then copy the runs into the order of the waiter's rows:
 *
 *   decoded   | nothing | source tile 0 ..abc.de... | source tile 1 .fgh.. |
 *   line      | abcde--fgh |                         - is `nothing`: the effect does not apply
 *
 * A move that earns another turn reads one stored column, over the lines that its runs name. */
#ifndef CORE_KALAH_TABLE_GATHER_H
#define CORE_KALAH_TABLE_GATHER_H

#include "core/kalah/table/kernel.h"
#include "core/kalah/table/runs.h"
#include "core/kalah/table/tile.h"

/* A piece copies at most this many bytes. It may overshoot its run, because the next overwrites the
 * excess. */
enum {
    KALAH_PIECE = 32,
    KALAH_PIECES_AT_ONCE = 4 /* a map repeats its last piece up to a multiple of this */
};

typedef struct {
    uint32_t from, to;
} kalah_piece;

/* A band that an effect leads into. */
typedef struct {
    uint32_t band;
    uint32_t groups; /* a bit for each that is used */
    uint32_t place;  /* of its first column in `decoded` */
} kalah_source;

typedef struct {
    uint32_t first, count;
} kalah_range;

typedef struct {
    kalah_effect effect;
    kalah_range sources, pieces;
    uint32_t piece_size; /* 8, 16 or KALAH_PIECE */
    bool in_order;       /* the line lies in `decoded` as it is, from the first piece's place on */
} kalah_column_map;

/* A route, ready to follow. */
typedef struct {
    const kalah_step *step, *end;
    uint32_t map;
    uint32_t first_tile; /* one for each of the map's sources */
    uint8_t again_gain;
    bool begun;
    kalah_range runs; /* for another turn alone; their `band` is an index into the sources */
} kalah_reading;

/* Starts zeroed, and can be planned again and again. */
typedef struct {
    ARRAY(kalah_reading) readings;
    ARRAY(kalah_column_map) maps;
    ARRAY(kalah_source) sources;
    ARRAY(kalah_piece) pieces;
    ARRAY(kalah_tile_id) tile_ids;
    ARRAY(kalah_tile) tiles; /* those, once they are open */
    ARRAY(uint8_t) decoded;  /* with a group to spare, for aligning it */
    kalah_runs again_runs, runs;
} kalah_gather;

cairn_status kalah_gather_plan(kalah_gather *gather, const kalah_layout *layout,
                               const kalah_band_moves *mover, uint32_t waiter, cairn_error *error);
cairn_status kalah_gather_open(kalah_gather *gather, const kalah_layout *layout,
                               block_source *source, cairn_error *error);
void kalah_gather_free(kalah_gather *gather);

#endif
