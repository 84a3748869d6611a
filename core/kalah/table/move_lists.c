#include "core/kalah/table/move_lists.h"

#include <stdlib.h>

static void *copy_of(const void *items, size_t size) {
    void *copy = malloc(size + 1);
    return copy && size ? memcpy(copy, items, size) : copy;
}

#define COPY_OF(array)                                                                             \
    { copy_of((array).items, (array).count * sizeof *(array).items), (array).count, (array).count }

/* A list is made in arrays with room for the worst case, several times what it needs. */
static const kalah_band_moves *keep(const kalah_band_moves *moves, kalah_band_moves *kept) {
    *kept = (kalah_band_moves){COPY_OF(moves->rows), COPY_OF(moves->routes), COPY_OF(moves->steps),
                               .quiet = COPY_OF(moves->quiet)};
    if (kept->rows.items && kept->routes.items && kept->steps.items && kept->quiet.items)
        return kept;
    kalah_band_moves_free(kept);
    *kept = (kalah_band_moves){0};
    return moves;
}

const kalah_band_moves *kalah_move_lists_get(kalah_move_lists *lists, const kalah_layout *layout,
                                             uint32_t band, int side) {
    kalah_band_moves *kept = band < lists->kept_bands ? &lists->kept[band] : NULL;
    kalah_band_moves *moves = &lists->latest[side].moves;
    if (kept && kept->rows.count > 0)
        return kept;
    if (lists->latest[side].band == band && moves->rows.count > 0)
        return moves;
    lists->latest[side].band = band;
    if (!kalah_band_moves_list(moves, layout, band)) {
        moves->rows.count = 0;
        return NULL;
    }
    return kept ? keep(moves, kept) : moves;
}

void kalah_move_lists_free(kalah_move_lists *lists) {
    for (size_t band = 0; band < KALAH_KEPT_BANDS; band++)
        kalah_band_moves_free(&lists->kept[band]);
    for (size_t side = 0; side < COUNT_OF(lists->latest); side++)
        kalah_band_moves_free(&lists->latest[side].moves);
}
