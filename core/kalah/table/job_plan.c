#include "core/kalah/table/job_plan.h"

static bool load_side(kalah_job_side *side, const kalah_layout *layout, kalah_move_lists *lists,
                      int which, bool is_over, bool lasting) {
    side->gather.readings.count = side->gather.tile_ids.count = 0;
    if (is_over) {
        side->moves = &side->copy;
        return kalah_band_rows_list(&side->copy, layout, side->band);
    }
    side->moves = kalah_move_lists_get(lists, layout, side->band, which);
    if (side->moves && lasting && side->moves == &lists->latest[which].moves)
        side->moves = kalah_band_moves_copy(side->moves, &side->copy) ? &side->copy : NULL;
    return side->moves != NULL;
}

cairn_status kalah_job_plan_make(kalah_job_plan *plan, const kalah_layout *layout,
                                 kalah_move_lists *lists, kalah_tile_id job, bool lasting,
                                 cairn_error *error) {
    kalah_job_side *first = &plan->first, *second = &plan->second;
    bool mirrored = layout->bands.items[job.mover].rows < layout->bands.items[job.waiter].rows;
    plan->job = job;
    first->band = mirrored ? job.waiter : job.mover;
    second->band = mirrored ? job.mover : job.waiter;
    bool is_over = kalah_tile_is_over(layout, job);
    if (!load_side(first, layout, lists, 0, is_over, lasting) ||
        !load_side(second, layout, lists, 1, is_over, lasting))
        return OUT_OF_MEMORY(error);
    if (is_over)
        return CAIRN_OK;
    if (first->band != second->band)
        TRY(kalah_gather_plan(&first->gather, layout, first->moves, second->band, error));
    return kalah_gather_plan(&second->gather, layout, second->moves, first->band, error);
}

void kalah_job_plan_free(kalah_job_plan *plan) {
    kalah_band_moves_free(&plan->first.copy);
    kalah_band_moves_free(&plan->second.copy);
    kalah_gather_free(&plan->first.gather);
    kalah_gather_free(&plan->second.gather);
}
