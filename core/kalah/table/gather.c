#include "core/kalah/table/gather.h"

#include <stdlib.h>

_Static_assert(KALAH_MAX_BAND_ROWS <= 32 * KALAH_GROUP, "a source's groups fit its mask");

enum {
    FIRST_PLACE = 64, /* a cache line for `nothing` */
    PLACES_AT_ONCE = 8,
    LONG_RUN = 192 /* spans are used if there is a run for about this many rows */
};

static uint32_t groups_of(kalah_run run) {
    uint32_t first = run.to / KALAH_GROUP, last = (run.to + run.length - 1U) / KALAH_GROUP;
    return (2U << last) - (1U << first);
}

/* May overshoot the run, because the next overwrites the excess. */
static void place_run(uint32_t *places, uint32_t length, uint32_t first, uint32_t step) {
    for (uint32_t *end = places + length; places < end; places += PLACES_AT_ONCE)
        for (uint32_t i = 0; i < PLACES_AT_ONCE; i++, first += step)
            places[i] = first;
}

static bool add_places(kalah_gather *gather, kalah_column_map *map, uint32_t rows) {
    uint32_t count = round_up(rows, KALAH_GROUP), covered = 0;
    if (!ARRAY_RESERVE(&gather->places, gather->places.count + count + PLACES_AT_ONCE))
        return false;
    const kalah_source *sources = gather->sources.items + map->sources.first;
    uint32_t *places = gather->places.items + gather->places.count;
    map->first_place = gather->places.count;
    gather->places.count += count;
    for (size_t i = 0; i < gather->listed.runs.count; i++) {
        kalah_run run = gather->listed.runs.items[i];
        place_run(places + covered, run.row - covered, KALAH_NOTHING, 0);
        place_run(places + run.row, run.length,
                  sources[run.source].place + kalah_strip_place(run.to), kalah_strip_place(1));
        covered = run.row + run.length;
    }
    place_run(places + covered, count - covered, KALAH_NOTHING, 0);
    return true;
}

static kalah_span span_of(kalah_run run, const kalah_tile *shape, int group) {
    int start = run.to - group * KALAH_GROUP, half = (int)kalah_group_half(shape, group);
    int from = MAX(start, 0), to = MIN(start + run.length, KALAH_GROUP);
    kalah_span span = {run.source, group, (int16_t)(run.row - start), half, {0}};
    if (from < half)
        memset(span.applies + from, 255, MIN(to, half) - from);
    if (to > half)
        memset(span.applies + KALAH_GROUP / 2 + MAX(from - half, 0), 255, to - MAX(from, half));
    return span;
}

static bool add_spans(kalah_gather *gather, const kalah_layout *layout, kalah_column_map *map) {
    const kalah_runs *listed = &gather->listed;
    map->spans.first = gather->spans.count;
    for (size_t i = 0; i < listed->runs.count; i++) {
        kalah_run run = listed->runs.items[i];
        kalah_tile shape = {.columns = layout->bands.items[listed->bands.items[run.source]].rows};
        for (uint32_t groups = groups_of(run); groups; groups &= groups - 1)
            if (!ARRAY_PUSH(&gather->spans, span_of(run, &shape, __builtin_ctz(groups))))
                return false;
    }
    map->spans.count = gather->spans.count - map->spans.first;
    return true;
}

static bool add_sources(kalah_gather *gather, const kalah_layout *layout, kalah_column_map *map) {
    const kalah_runs *listed = &gather->listed;
    if (!ARRAY_RESERVE(&gather->sources, gather->sources.count + listed->bands.count + 1))
        return false;
    kalah_source *sources = gather->sources.items + gather->sources.count;
    map->sources = (kalah_range){gather->sources.count, listed->bands.count};
    gather->sources.count += listed->bands.count;
    uint32_t place = FIRST_PLACE;
    for (size_t i = 0; i < listed->bands.count; i++) {
        sources[i] = (kalah_source){listed->bands.items[i], 0, place};
        place += kalah_strip_size(layout->bands.items[sources[i].band].rows);
    }
    gather->strips_size = MAX(gather->strips_size, place);
    for (size_t i = 0; i < listed->runs.count; i++)
        sources[listed->runs.items[i].source].groups |= groups_of(listed->runs.items[i]);
    return true;
}

static bool add_map(kalah_gather *gather, const kalah_layout *layout, uint32_t waiter,
                    kalah_effect effect) {
    kalah_column_map map = {.effect = effect};
    if (!kalah_runs_list(&gather->listed, layout, waiter, effect) ||
        !add_sources(gather, layout, &map))
        return false;
    uint32_t rows = layout->bands.items[waiter].rows;
    bool are_long = gather->listed.runs.count <= 1 + rows / LONG_RUN;
    return (are_long ? add_spans(gather, layout, &map) : add_places(gather, &map, rows)) &&
           ARRAY_PUSH(&gather->maps, map);
}

static bool find_map(kalah_gather *gather, const kalah_layout *layout, uint32_t waiter,
                     kalah_effect effect, uint32_t *map) {
    for (*map = 0; *map < gather->maps.count; ++*map)
        if (kalah_effect_equal(gather->maps.items[*map].effect, effect))
            return true;
    return add_map(gather, layout, waiter, effect);
}

static bool keep_runs(kalah_gather *gather, const kalah_layout *layout, uint32_t waiter,
                      kalah_reading *reading) {
    const kalah_runs *listed = &gather->listed;
    if (!kalah_runs_list(&gather->listed, layout, waiter, gather->maps.items[reading->map].effect))
        return false;
    reading->runs = (kalah_range){gather->again_runs.count, listed->runs.count};
    for (size_t i = 0; i < listed->runs.count; i++)
        if (!ARRAY_PUSH(&gather->again_runs, listed->runs.items[i]))
            return false;
    return true;
}

cairn_status kalah_gather_open(kalah_gather *gather, const kalah_layout *layout,
                               block_source *source, cairn_error *error) {
    if (!ARRAY_RESERVE(&gather->tiles, gather->tile_ids.count))
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < gather->tile_ids.count; i++) {
        kalah_tile_id id = gather->tile_ids.items[i];
        db_key key = kalah_tile_key(layout, id);
        bytes payload;
        TRY(block_get(source, key.text, &payload, error));
        TRY(kalah_tile_open(key.text, payload, layout->bands.items[id.waiter].rows,
                            layout->bands.items[id.mover].rows, &gather->tiles.items[i], error));
    }
    return CAIRN_OK;
}

cairn_status kalah_gather_plan(kalah_gather *gather, const kalah_layout *layout,
                               const kalah_band_moves *mover, uint32_t waiter, cairn_error *error) {
    gather->readings.count = gather->maps.count = gather->sources.count = 0;
    gather->spans.count = gather->places.count = gather->tile_ids.count = gather->again_runs.count =
        0;
    gather->strips_size = KALAH_AGAIN_STRIPS * (size_t)kalah_strip_size(layout->band_rows);
    for (size_t i = 0; i < mover->routes.count; i++) {
        const kalah_route *route = &mover->routes.items[i];
        const kalah_step *steps = mover->steps.items + route->first;
        kalah_reading reading = {.step = steps,
                                 .end = steps + route->count,
                                 .first_tile = gather->tile_ids.count,
                                 .again_gain = route->again_gain};
        if (!find_map(gather, layout, waiter, route->effect, &reading.map) ||
            (route->again_gain && !keep_runs(gather, layout, waiter, &reading)))
            return OUT_OF_MEMORY(error);
        kalah_range sources = gather->maps.items[reading.map].sources;
        for (uint32_t k = sources.first; k < sources.first + sources.count; k++)
            if (!ARRAY_PUSH(&gather->tile_ids,
                            kalah_route_tile(route, gather->sources.items[k].band)))
                return OUT_OF_MEMORY(error);
        if (sources.count > 0 && !ARRAY_PUSH(&gather->readings, reading))
            return OUT_OF_MEMORY(error);
    }
    return CAIRN_OK;
}

void kalah_gather_free(kalah_gather *gather) {
    free(gather->readings.items);
    free(gather->maps.items);
    free(gather->sources.items);
    free(gather->spans.items);
    free(gather->places.items);
    free(gather->tile_ids.items);
    free(gather->tiles.items);
    free(gather->again_runs.items);
    kalah_runs_free(&gather->listed);
}
