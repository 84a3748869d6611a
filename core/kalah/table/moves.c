#include "core/kalah/table/moves.h"

#include <stdlib.h>

#include "core/kalah/sowing.h"

/* Where the last move of one kind led. Sowing as many stones from one pit keeps rows in their
 * order, so the next is likely to lead into the same band. */
typedef struct {
    uint32_t first_rank, rows; /* of the band; no rows before the first move */
    uint32_t route;
} lead;

#define QUIET UINT32_MAX

typedef enum {
    PLAIN,
    FINDS_NOTHING, /* it lands in an empty pit, and so is the one opposite */
    CAPTURES,
    OUTCOMES
} outcome;

typedef struct {
    kalah_band_moves *moves;
    const kalah_layout *layout;
    uint32_t band;
    lead leads[KALAH_MAX_PITS][KALAH_TABLE_MAX_STONES + 1][OUTCOMES]; /* by pit and its stones */
    bool failed;
} lister;

static bool same_route(const kalah_route *a, const kalah_route *b) {
    return a->band == b->band && a->again_gain == b->again_gain &&
           kalah_effect_equal(a->effect, b->effect);
}

static uint32_t find_route(lister *list, kalah_route wanted) {
    /* Staying in the band means that no stone left the row. */
    if (wanted.band == list->band &&
        (wanted.effect.pit == KALAH_NO_PIT || wanted.effect.condition == KALAH_IF_EMPTY))
        return QUIET;
    kalah_band_moves *moves = list->moves;
    for (size_t i = moves->routes.count; i-- > 0;)
        if (same_route(&moves->routes.items[i], &wanted))
            return i;
    list->failed |= !ARRAY_PUSH(&moves->routes, wanted);
    return moves->routes.count - 1;
}

static lead follow(lister *list, kalah_row after, kalah_effect effect, int again_gain) {
    uint32_t band = kalah_place_of(list->layout, after).band;
    const kalah_band *to = &list->layout->bands.items[band];
    return (lead){to->first_rank, to->rows,
                  find_route(list, (kalah_route){effect, again_gain, band, 0, 0})};
}

static inline void add_move(lister *list, lead *last, int row, kalah_row after, kalah_effect effect,
                            int again_gain) {
    kalah_band_moves *moves = list->moves;
    uint32_t rank = kalah_rank(&list->layout->ranking, after);
    if (rank - last->first_rank >= last->rows)
        *last = follow(list, after, effect, again_gain);
    uint16_t to = (uint16_t)(rank - last->first_rank);
    if (last->route == QUIET)
        moves->quiet.items[moves->quiet.count++] = (kalah_quiet_step){row, to, effect.pit};
    else
        moves->unsorted.items[moves->unsorted.count++] =
            (kalah_routed_step){{row, to}, last->route};
}

static inline void add_sowing(lister *list, lead *leads, int row, const kalah_sowing *sowing) {
    const kalah_rules *rules = &list->layout->rules;
    kalah_effect effect = {kalah_row_stones(sowing->spill), KALAH_NO_PIT, KALAH_ALWAYS};
    kalah_row after = sowing->row;
    if (rules->capture == KALAH_CAPTURE_NONE || !kalah_lands_in_empty_pit(rules->pits, sowing)) {
        add_move(list, &leads[PLAIN], row, after, effect,
                 sowing->last == rules->pits ? sowing->gain : 0);
        return;
    }
    effect.pit = rules->pits - 1 - sowing->last;
    /* After a lap the pit opposite is sure to have a stone. */
    if (rules->capture != KALAH_CAPTURE_EMPTY && effect.spill == 0) {
        add_move(list, &leads[FINDS_NOTHING], row, after,
                 (kalah_effect){0, effect.pit, KALAH_IF_EMPTY}, 0);
        effect.condition = KALAH_IF_STONES;
    }
    if (rules->capture != KALAH_CAPTURE_OPPOSITE)
        after = kalah_row_without(after, sowing->last);
    add_move(list, &leads[CAPTURES], row, after, effect, 0);
}

static void sort_by_route(kalah_band_moves *moves) {
    kalah_route *routes = moves->routes.items;
    for (size_t i = 0; i < moves->unsorted.count; i++)
        routes[moves->unsorted.items[i].route].count++;
    for (size_t i = 0; i < moves->routes.count; i++) {
        routes[i].first = moves->steps.count;
        moves->steps.count += routes[i].count;
        routes[i].count = 0;
    }
    for (size_t i = 0; i < moves->unsorted.count; i++) {
        kalah_route *route = &routes[moves->unsorted.items[i].route];
        moves->steps.items[route->first + route->count++] = moves->unsorted.items[i].step;
    }
}

bool kalah_band_rows_list(kalah_band_moves *moves, const kalah_layout *layout, uint32_t band) {
    size_t rows = layout->bands.items[band].rows;
    if (!ARRAY_RESERVE(&moves->rows, rows))
        return false;
    moves->rows.count = rows;
    moves->routes.count = moves->steps.count = moves->unsorted.count = moves->quiet.count = 0;
    kalah_row row = layout->bands.items[band].first_row;
    for (size_t i = 0; i < rows; i++, row = kalah_next_row(layout->rules.pits, row))
        moves->rows.items[i] = row;
    return true;
}

bool kalah_band_moves_list(kalah_band_moves *moves, const kalah_layout *layout, uint32_t band) {
    int pits = layout->rules.pits;
    size_t rows = layout->bands.items[band].rows, most = rows * 2 * pits;
    if (!kalah_band_rows_list(moves, layout, band) || !ARRAY_RESERVE(&moves->steps, most) ||
        !ARRAY_RESERVE(&moves->unsorted, most) || !ARRAY_RESERVE(&moves->quiet, most))
        return false;
    lister list = {.moves = moves, .layout = layout, .band = band};
    for (size_t i = 0; i < rows; i++) {
        kalah_row row = moves->rows.items[i];
        for (kalah_row left = row; left;) {
            int pit = __builtin_ctzll(left) / 8;
            left = kalah_row_without(left, pit);
            kalah_sowing sowing = kalah_sow(pits, row, pit);
            add_sowing(&list, list.leads[pit][kalah_row_pit(row, pit)], (int)i, &sowing);
        }
    }
    if (!list.failed)
        sort_by_route(moves);
    return !list.failed;
}

static void *copy_of(const void *items, size_t size) {
    void *copy = malloc(size + 1);
    return copy && size ? memcpy(copy, items, size) : copy;
}

#define COPY_OF(array)                                                                             \
    { copy_of((array).items, (array).count * sizeof *(array).items), (array).count, (array).count }

bool kalah_band_moves_copy(const kalah_band_moves *moves, kalah_band_moves *copy) {
    kalah_band_moves made = {COPY_OF(moves->rows), COPY_OF(moves->routes), COPY_OF(moves->steps),
                             .quiet = COPY_OF(moves->quiet)};
    bool whole = made.rows.items && made.routes.items && made.steps.items && made.quiet.items;
    kalah_band_moves_free(whole ? copy : &made);
    if (whole)
        *copy = made;
    return whole;
}

void kalah_band_moves_free(kalah_band_moves *moves) {
    free(moves->rows.items);
    free(moves->routes.items);
    free(moves->steps.items);
    free(moves->quiet.items);
    free(moves->unsorted.items);
}
