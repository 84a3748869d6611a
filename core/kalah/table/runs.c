#include "core/kalah/table/runs.h"

#include <stdlib.h>

#include "core/kalah/sowing.h"

/* Rows that share this many first pits stay neighbours. Adding to the first pit that is not shared
 * keeps them so, and so does adding anything to the last two. */
static int shared_pits(int pits, kalah_effect effect) {
    int shared = MIN(effect.spill - 1, pits - 2);
    if (effect.pit != KALAH_NO_PIT)
        shared = MAX(shared, MIN(effect.pit + 1, pits - 1));
    return MAX(shared, 0);
}

static bool applies(kalah_effect effect, kalah_row row) {
    return effect.condition == KALAH_ALWAYS ||
           (kalah_row_pit(row, effect.pit) == 0) == (effect.condition == KALAH_IF_EMPTY);
}

/* The band that the last run with so many stones led into. Such runs keep their order, so no later
 * one leads into an earlier band. */
typedef struct {
    uint32_t first_rank;
    uint16_t rows, source; /* no rows before the first run */
} lead;

static lead next_lead(kalah_runs *list, const kalah_layout *layout, int stones, uint32_t rank) {
    uint32_t band = kalah_place_of_rank(layout, stones, rank).band;
    list->bands.items[list->bands.count] = band;
    const kalah_band *to = &layout->bands.items[band];
    return (lead){to->first_rank, to->rows, list->bands.count++};
}

bool kalah_runs_list(kalah_runs *list, const kalah_layout *layout, uint32_t band,
                     kalah_effect effect) {
    uint32_t rows = layout->bands.items[band].rows;
    if (!ARRAY_RESERVE(&list->runs, rows) || !ARRAY_RESERVE(&list->bands, rows))
        return false;
    list->bands.count = 0;
    int pits = layout->rules.pits, shared = shared_pits(pits, effect);
    kalah_row spill = effect.spill / pits * kalah_ones(pits) + kalah_ones(effect.spill % pits);
    kalah_row kept =
        effect.pit == KALAH_NO_PIT ? UINT64_MAX : kalah_row_without(UINT64_MAX, effect.pit);
    lead leads[KALAH_TABLE_MAX_STONES + 1] = {0};
    kalah_run *run = list->runs.items;
    kalah_row row = layout->bands.items[band].first_row;
    for (uint32_t i = 0, end; i < rows; i = end, row = kalah_next_prefix(pits, row, shared)) {
        end = MIN(i + 1 + kalah_rows_after(&layout->ranking, row, shared), rows);
        if (!applies(effect, row))
            continue;
        kalah_row after = (row + spill) & kept;
        int stones = kalah_row_stones(after);
        lead *last = &leads[stones];
        /* In pieces, if it crosses from one band to the next. */
        for (uint32_t rank = kalah_rank(&layout->ranking, after); i < end; run++) {
            if (rank - last->first_rank >= last->rows)
                *last = next_lead(list, layout, stones, rank);
            uint32_t to = rank - last->first_rank, length = MIN(end - i, last->rows - to);
            *run = (kalah_run){last->source, i, to, length};
            i += length;
            rank += length;
        }
    }
    list->runs.count = run - list->runs.items;
    return true;
}

void kalah_runs_free(kalah_runs *list) {
    free(list->runs.items);
    free(list->bands.items);
}
