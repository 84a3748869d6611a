#include "core/kalah/table/inputs.h"

#include <stdlib.h>

#include "core/kalah/table/runs.h"

/* The bands to which an effect takes a band's rows. */
typedef struct {
    kalah_effect effect;
    uint32_t first, count;
} reach;

typedef struct {
    bool listed;
    ARRAY(kalah_route) routes; /* as the mover */
    ARRAY(reach) reaches;      /* as the waiter */
} band_notes;

struct kalah_inputs {
    const kalah_layout *layout;
    band_notes *bands;
    ARRAY(uint32_t) reached;
    kalah_tile_list tiles;
    uint8_t *listed; /* a bit for each tile; all clear between calls */
    kalah_band_moves moves;
    kalah_runs runs;
};

kalah_inputs *kalah_inputs_new(const kalah_layout *layout) {
    kalah_inputs *inputs = calloc(1, sizeof *inputs);
    if (!inputs)
        return NULL;
    inputs->layout = layout;
    inputs->bands = calloc(layout->bands.count, sizeof *inputs->bands);
    inputs->listed = calloc(layout->tiles / 8 + 1, 1);
    if (inputs->bands && inputs->listed)
        return inputs;
    kalah_inputs_free(inputs);
    return NULL;
}

void kalah_inputs_free(kalah_inputs *inputs) {
    if (!inputs)
        return;
    for (size_t i = 0; inputs->bands && i < inputs->layout->bands.count; i++) {
        free(inputs->bands[i].routes.items);
        free(inputs->bands[i].reaches.items);
    }
    free(inputs->bands);
    free(inputs->reached.items);
    free(inputs->tiles.items);
    free(inputs->listed);
    kalah_band_moves_free(&inputs->moves);
    kalah_runs_free(&inputs->runs);
    free(inputs);
}

static bool list_routes(kalah_inputs *inputs, uint32_t band) {
    band_notes *notes = &inputs->bands[band];
    if (notes->listed)
        return true;
    if (!kalah_band_moves_list(&inputs->moves, inputs->layout, band) ||
        !ARRAY_RESERVE(&notes->routes, inputs->moves.routes.count))
        return false;
    for (size_t i = 0; i < inputs->moves.routes.count; i++)
        notes->routes.items[notes->routes.count++] = inputs->moves.routes.items[i];
    notes->listed = true;
    return true;
}

static const reach *find_reach(kalah_inputs *inputs, uint32_t band, kalah_effect effect) {
    band_notes *notes = &inputs->bands[band];
    for (size_t i = 0; i < notes->reaches.count; i++)
        if (kalah_effect_equal(notes->reaches.items[i].effect, effect))
            return &notes->reaches.items[i];

    if (!kalah_runs_list(&inputs->runs, inputs->layout, band, effect))
        return NULL;
    size_t first = inputs->reached.count;
    for (size_t i = 0; i < inputs->runs.bands.count; i++)
        if (!ARRAY_PUSH(&inputs->reached, inputs->runs.bands.items[i]))
            return NULL;
    if (!ARRAY_PUSH(&notes->reaches, (reach){effect, first, inputs->reached.count - first}))
        return NULL;
    return &notes->reaches.items[notes->reaches.count - 1];
}

static bool add_once(kalah_inputs *inputs, kalah_tile_id tile) {
    uint32_t number = kalah_tile_number(inputs->layout, tile);
    if (isset(inputs->listed, number))
        return true;
    if (!ARRAY_PUSH(&inputs->tiles, tile))
        return false;
    setbit(inputs->listed, number);
    return true;
}

static bool add_side(kalah_inputs *inputs, kalah_tile_id tile) {
    if (!list_routes(inputs, tile.mover))
        return false;
    const band_notes *mover = &inputs->bands[tile.mover];
    for (size_t i = 0; i < mover->routes.count; i++) {
        const kalah_route *route = &mover->routes.items[i];
        const reach *bands = find_reach(inputs, tile.waiter, route->effect);
        if (!bands)
            return false;
        for (uint32_t k = bands->first; k < bands->first + bands->count; k++)
            if (!add_once(inputs, kalah_route_tile(route, inputs->reached.items[k])))
                return false;
    }
    return true;
}

const kalah_tile_list *kalah_inputs_of(kalah_inputs *inputs, kalah_tile_id job) {
    inputs->tiles.count = 0;
    bool listed = kalah_tile_is_over(inputs->layout, job) ||
                  (add_side(inputs, job) && add_side(inputs, kalah_tile_mirror(job)));
    for (size_t i = 0; i < inputs->tiles.count; i++)
        clrbit(inputs->listed, kalah_tile_number(inputs->layout, inputs->tiles.items[i]));
    return listed ? &inputs->tiles : NULL;
}
