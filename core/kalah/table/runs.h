/* Where an effect takes each row of a band of the waiter's.
 *
 * An effect changes the first few pits alone, or all pits alike. Rows that differ only further on
 * are neighbours before it and after it, so the map is a short list of runs. */
#ifndef CORE_KALAH_TABLE_RUNS_H
#define CORE_KALAH_TABLE_RUNS_H

#include "core/kalah/table/moves.h"

/* The `length` rows from index `row` become those from index `to` of bands[source]. */
typedef struct {
    uint16_t source, row, to, length;
} kalah_run;

/* Starts zeroed, and can be listed again and again. */
typedef struct {
    ARRAY(kalah_run) runs; /* in order of row; rows that fail the effect's condition are in none */
    ARRAY(uint32_t) bands; /* that they lead into, each once */
} kalah_runs;

/* False if memory ran out. */
bool kalah_runs_list(kalah_runs *list, const kalah_layout *layout, uint32_t band,
                     kalah_effect effect);
void kalah_runs_free(kalah_runs *list);

#endif
