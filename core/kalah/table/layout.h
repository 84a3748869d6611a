/* How a table is cut up.
 *
 * The positions with a stones on the mover's side and b on the waiter's form a *slice*: a matrix
 * with a *line* for each row of the waiter's and a column for each of the mover's. The rows with
 * one number of stones are cut into *bands* of neighbouring ranks, so slices fall into *tiles*.
 *
 *                      the mover's bands
 *                   +------+-----+--------+
 *    the waiter's   |      |     |        |
 *    bands          +------+-----+--------+
 *                   |      |tile |        |
 *                   +------+-----+--------+
 */
#ifndef CORE_KALAH_TABLE_LAYOUT_H
#define CORE_KALAH_TABLE_LAYOUT_H

#include "core/base/array.h"
#include "core/kalah/table/rank.h"
#include "core/store/db.h"

/* The most rows in a band: the usual limit, and the range that a table may choose it from. */
enum {
    KALAH_BAND_ROWS = 1536,
    KALAH_MIN_BAND_ROWS = 2,
    KALAH_MAX_BAND_ROWS = 2048
};

/* For a new table. One that needs a cluster gets the largest tiles, which spare the scheduler. */
static inline int kalah_default_band_rows(int pits, int stones) {
    return kalah_arrangements(2 * pits + 1, stones) >> 37 ? KALAH_MAX_BAND_ROWS : KALAH_BAND_ROWS;
}

typedef struct {
    kalah_row first_row;
    uint32_t first_rank;
    uint32_t first_tile; /* the number of the first tile that has this band as its lines */
    uint16_t rows;
    uint8_t stones;
} kalah_band;

/* Indexes into kalah_layout.bands. */
typedef struct {
    uint32_t mover, waiter;
} kalah_tile_id;

/* Immutable once made. A band is the same in every layout with equal pits and band_rows. */
typedef struct {
    kalah_rules rules;
    int stones, band_rows;
    char key_prefix[sizeof(kalah_rules_text) + 8];
    kalah_ranking ranking;
    ARRAY(kalah_band) bands; /* by stones, then by rank */
    uint32_t first_band[KALAH_TABLE_MAX_STONES + 2];
    uint32_t tiles;

    /* To find a rank's band: the band of every (1 << guess_shift)th rank. */
    ARRAY(uint32_t) guesses;
    uint32_t first_guess[KALAH_TABLE_MAX_STONES + 1];
    int guess_shift;
} kalah_layout;

/* For the positions with up to `stones` in play. Free it whether or not this succeeds. */
cairn_status kalah_layout_init(kalah_layout *layout, const kalah_rules *rules, int stones,
                               int band_rows, cairn_error *error);
void kalah_layout_free(kalah_layout *layout);

/* A row's band, and its index in the band. */
typedef struct {
    uint32_t band, index;
} kalah_place;

static inline kalah_place kalah_place_of_rank(const kalah_layout *layout, int stones,
                                              uint32_t rank) {
    uint32_t band =
        layout->guesses.items[layout->first_guess[stones] + (rank >> layout->guess_shift)];
    const kalah_band *bands = layout->bands.items;
    while (rank - bands[band].first_rank >= bands[band].rows)
        band++;
    return (kalah_place){band, rank - bands[band].first_rank};
}

static inline kalah_place kalah_place_of(const kalah_layout *layout, kalah_row row) {
    return kalah_place_of_rank(layout, kalah_row_stones(row), kalah_rank(&layout->ranking, row));
}

static inline int kalah_tile_layer(const kalah_layout *layout, kalah_tile_id tile) {
    return layout->bands.items[tile.mover].stones + layout->bands.items[tile.waiter].stones;
}

static inline uint32_t kalah_tile_positions(const kalah_layout *layout, kalah_tile_id tile) {
    return (uint32_t)layout->bands.items[tile.mover].rows * layout->bands.items[tile.waiter].rows;
}

/* From 0 to layout->tiles - 1. */
static inline uint32_t kalah_tile_number(const kalah_layout *layout, kalah_tile_id tile) {
    return layout->bands.items[tile.waiter].first_tile + tile.mover;
}

/* The same positions with the other side to move. A job computes a tile and its mirror, and is
 * named by the one whose mover's band is not the lower. */
static inline kalah_tile_id kalah_tile_mirror(kalah_tile_id tile) {
    return (kalah_tile_id){tile.waiter, tile.mover};
}

static inline kalah_tile_id kalah_tile_job(kalah_tile_id tile) {
    return tile.mover >= tile.waiter ? tile : kalah_tile_mirror(tile);
}

/* The jobs of a layer, each after those that it needs:
 *
 *   for (kalah_tile_id job = kalah_first_job(layout, n); kalah_is_job(layout, job);
 *        job = kalah_next_job(layout, job)) */
kalah_tile_id kalah_first_job(const kalah_layout *layout, int layer);
kalah_tile_id kalah_next_job(const kalah_layout *layout, kalah_tile_id job);

static inline bool kalah_is_job(const kalah_layout *layout, kalah_tile_id job) {
    return job.mover >= job.waiter && job.mover < layout->bands.count &&
           kalah_tile_layer(layout, job) <= layout->stones;
}

/* The key of a tile's block, and of the record that a job is done. */
db_key kalah_tile_key(const kalah_layout *layout, kalah_tile_id tile);
db_key kalah_done_key(const kalah_layout *layout, kalah_tile_id job);
typedef ARRAY(db_key) kalah_key_list;
/* Appends the keys of a layer's tiles. False if memory ran out. */
bool kalah_list_tile_keys(const kalah_layout *layout, int layer, kalah_key_list *keys);
/* The tile that a key names. False if it is none of the layout's. */
bool kalah_tile_of_key(const kalah_layout *layout, const char *key, kalah_tile_id *tile);
/* What the keys of a layer's records start with. */
db_key kalah_done_prefix(const kalah_layout *layout, int layer);

#endif
