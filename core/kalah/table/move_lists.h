/* The moves of the bands that a thread's jobs are of. The bands with the fewest stones meet the
 * most others, so their lists are kept; any other is listed again unless the last job had it. */
#ifndef CORE_KALAH_TABLE_MOVE_LISTS_H
#define CORE_KALAH_TABLE_MOVE_LISTS_H

#include "core/kalah/table/moves.h"

enum {
    KALAH_KEPT_BANDS = 256,
    KALAH_KEPT_ROW_BYTES = 40 /* about */
};

/* Starts zeroed but for `kept_bands`. A list with no rows has not been made. */
typedef struct {
    uint32_t kept_bands; /* at most KALAH_KEPT_BANDS */
    kalah_band_moves kept[KALAH_KEPT_BANDS];
    struct {
        uint32_t band;
        kalah_band_moves moves;
    } latest[2];
} kalah_move_lists;

/* Valid until the next call for that `side`, 0 or 1. NULL if memory ran out. */
const kalah_band_moves *kalah_move_lists_get(kalah_move_lists *lists, const kalah_layout *layout,
                                             uint32_t band, int side);
void kalah_move_lists_free(kalah_move_lists *lists);

#endif
