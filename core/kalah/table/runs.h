/* Where an effect takes each row of a band of the waiter's.
 *
 * An effect changes the first few pits alone, or all pits alike. Rows that differ only further on
 * are neighbours before it and after it, so the map is a short list of runs. */
#ifndef CORE_KALAH_TABLE_RUNS_H
#define CORE_KALAH_TABLE_RUNS_H

#include "core/kalah/table/moves.h"

/* The `length` rows from index `row` become those from index `to` of `band`. */
typedef struct {
    uint32_t band;
    uint16_t row, to, length;
} kalah_run;

typedef ARRAY(kalah_run) kalah_runs;

/* Replaces `runs` with the effect's, in order of row. Rows that fail its condition are in none.
 * False if memory ran out. */
bool kalah_runs_list(kalah_runs *runs, const kalah_layout *layout, uint32_t band,
                     kalah_effect effect);

#endif
