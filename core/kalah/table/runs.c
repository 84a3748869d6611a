#include "core/kalah/table/runs.h"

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

/* Adds a run, in pieces if it crosses from one band to the next. */
static void add_run(kalah_runs *runs, const kalah_layout *layout, int row, kalah_place to,
                    int length) {
    for (; length > 0; to = (kalah_place){to.band + 1, 0}) {
        int piece = MIN(length, (int)(layout->bands.items[to.band].rows - to.index));
        runs->items[runs->count++] = (kalah_run){to.band, row, to.index, piece};
        row += piece;
        length -= piece;
    }
}

bool kalah_runs_list(kalah_runs *runs, const kalah_layout *layout, uint32_t band,
                     kalah_effect effect) {
    int pits = layout->rules.pits, rows = layout->bands.items[band].rows;
    if (!ARRAY_RESERVE(runs, (size_t)rows))
        return false;
    runs->count = 0;
    int shared = shared_pits(pits, effect);
    kalah_row spill = effect.spill / pits * kalah_ones(pits) + kalah_ones(effect.spill % pits);
    kalah_row kept =
        effect.pit == KALAH_NO_PIT ? UINT64_MAX : kalah_row_without(UINT64_MAX, effect.pit);
    kalah_row row = layout->bands.items[band].first_row;
    for (int i = 0, length; i < rows; i += length) {
        length =
            (int)MIN(1 + kalah_rows_after(&layout->ranking, row, shared), (uint32_t)(rows - i));
        if (applies(effect, row))
            add_run(runs, layout, i, kalah_place_of(layout, (row + spill) & kept), length);
        row = kalah_next_prefix(pits, row, shared);
    }
    return true;
}
