/* All that is worked out for a job before it reads a tile: its two sides' moves, and how each side
 * gathers. */
#ifndef CORE_KALAH_TABLE_JOB_PLAN_H
#define CORE_KALAH_TABLE_JOB_PLAN_H

#include "core/kalah/table/gather.h"
#include "core/kalah/table/move_lists.h"

typedef struct {
    uint32_t band;
    const kalah_band_moves *moves;
    kalah_band_moves
        copy; /* which `moves` is, if the plan must outlast the next or the game is over */
    kalah_gather gather; /* against the other side; empty if that is the same, or the game over */
} kalah_job_side;

/* Starts zeroed, must not move, and can be made again and again. */
typedef struct kalah_job_plan {
    kalah_tile_id job;
    kalah_job_side first, second; /* the one with more rows is first: it fills batches better */
} kalah_job_plan;

/* It is valid until `lists` are next used or, if `lasting`, until they are freed. */
cairn_status kalah_job_plan_make(kalah_job_plan *plan, const kalah_layout *layout,
                                 kalah_move_lists *lists, kalah_tile_id job, bool lasting,
                                 cairn_error *error);
void kalah_job_plan_free(kalah_job_plan *plan);

#endif
