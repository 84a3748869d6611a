/* The kernel's first stage: every move that leaves the job, as gather.h planned it. */
#include "core/base/vector.h"
#include "core/kalah/table/stages.h"

enum {
    AGAIN_LINES = KALAH_AGAIN_STRIPS * KALAH_LANES
};

/* The mover gets what the other leaves. */
VECTOR_APART void raise_rows(uint8_t *const *rows, size_t columns, const uint8_t *strips,
                             const uint32_t *places, int stones) {
    for (size_t column = 0; column < columns; column += VEC, places += VEC) {
        vec square[VEC_HALF];
#pragma GCC unroll 16
        for (int i = 0; i < VEC_HALF; i++)
            square[i] = vec_sub(vec_splat(stones),
                                vec_load_halves(strips + places[i], strips + places[VEC_HALF + i]));
        vec_transpose(square);
#pragma GCC unroll 2
        for (int first = 0; first < KALAH_LANES; first += KALAH_LANES / 2) {
            uint8_t *own[KALAH_LANES / 2];
#pragma GCC unroll 8
            for (int i = 0; i < KALAH_LANES / 2; i++)
                own[i] = rows[first + i];
            vec_loads_first();
#pragma GCC unroll 8
            for (int i = 0; i < KALAH_LANES / 2; i++)
                vec_raise(own[i] + column, square[first + i]);
        }
    }
}

/* Follows a route's steps, a strip at a time. The last strip repeats the last step. */
static void pass_turn(const kalah_gather *gather, const kalah_reading *reading, int stones,
                      const kalah_matrix *takes, uint8_t *strips) {
    const kalah_column_map *map = &gather->maps.items[reading->map];
    const kalah_source *sources = gather->sources.items + map->sources.first;
    const kalah_tile *tiles = gather->tiles.items + reading->first_tile;
    /* If the other side takes everything the move is worth 0, which raises nothing. */
    memset(strips + KALAH_NOTHING, stones, KALAH_LANES);
    for (ptrdiff_t first = 0; first < reading->end - reading->step; first += KALAH_LANES) {
        const kalah_step *steps = reading->step + first;
        uint16_t lines[2 * KALAH_LANES];
        uint8_t *rows[KALAH_LANES];
        ptrdiff_t last = reading->end - steps - 1;
        for (int i = 0; i < 2 * KALAH_LANES; i++)
            lines[i] = steps[MIN(i, last)].to;
        for (int i = 0; i < KALAH_LANES; i++)
            rows[i] = kalah_matrix_row(takes, steps[MIN(i, last)].row);
        for (uint32_t i = 0; first == 0 && i < map->sources.count; i++)
            VECTOR_NAME(kalah_strip_prefetch)(&tiles[i], lines, sources[i].groups);
        for (uint32_t i = 0; i < map->sources.count; i++)
            VECTOR_NAME(kalah_strip_decode)
        (&tiles[i], lines, sources[i].groups, strips + sources[i].place);
        raise_rows(rows, takes->columns, strips, gather->places.items + map->first_place, stones);
    }
}

/* The lines of one source of a route that earns another turn, by the waiter's row. */
typedef struct {
    uint16_t lines[KALAH_MAX_BAND_ROWS + AGAIN_LINES];
    uint8_t applies[KALAH_MAX_BAND_ROWS]; /* 0 where the row leads into another source, else 255 */
} again_lines;

static void list_lines(const kalah_gather *gather, const kalah_reading *reading, uint32_t source,
                       size_t columns, again_lines *list) {
    const kalah_run *run = gather->again_runs.items + reading->runs.first;
    const kalah_run *end = run + reading->runs.count;
    while (run->source != source)
        run++;
    memset(list->applies, 0, round_up(columns, AGAIN_LINES));
    for (size_t row = 0; row < round_up(columns, AGAIN_LINES) + KALAH_LANES; row++)
        list->lines[row] = run->to; /* one that is read anyway */
    for (; run < end; run++) {
        for (int i = 0; run->source == source && i < run->length; i++) {
            list->lines[run->row + i] = run->to + i;
            list->applies[run->row + i] = 255;
        }
    }
}

/* The mover's new rows are stored as columns, so a strip has 16 takes of each as they are wanted.
 */
static void move_again(const kalah_gather *gather, const kalah_reading *reading, uint32_t source,
                       const kalah_matrix *takes, uint8_t *strips) {
    const kalah_tile *tile = &gather->tiles.items[reading->first_tile + source];
    size_t size = kalah_strip_size(tile->columns), columns = takes->columns;
    uint32_t groups = kalah_again_groups(reading);
    again_lines list;
    list_lines(gather, reading, source, columns, &list);
    vec gain = vec_splat(reading->again_gain);
    for (size_t first = 0; first < columns; first += AGAIN_LINES) {
        vec applies[] = {vec_load(list.applies + first), vec_load(list.applies + first + VEC)};
        if (!vec_any(vec_or(applies[0], applies[1]), vec_splat(255)))
            continue;
        for (size_t i = 0; i < AGAIN_LINES / KALAH_LANES && first + i * KALAH_LANES < columns; i++)
            VECTOR_NAME(kalah_strip_decode)
        (tile, list.lines + first + i * KALAH_LANES, groups, strips + i * size);
        kalah_matrix part = {.data = takes->data + first, .stride = takes->stride};
        for (const kalah_step *step = reading->step, *end = reading->end; step < end; step++) {
            const uint8_t *from = strips + kalah_strip_place(step->to);
            uint8_t *own = kalah_matrix_row(&part, step->row);
            for (int i = 0; i < 2; i++) {
                vec after = vec_load_halves(from + 2 * i * size, from + (2 * i + 1) * size);
                vec_raise(own + i * VEC, vec_and(vec_add(gain, after), applies[i]));
            }
        }
    }
}

void VECTOR_NAME(kalah_gather)(const kalah_gather *gather, int stones, const kalah_matrix *takes,
                               uint8_t *strips) {
    memset(takes->data, 0, takes->rows * takes->stride);
    for (size_t i = 0; i < gather->readings.count; i++) {
        const kalah_reading *reading = &gather->readings.items[i];
        if (!reading->again_gain)
            pass_turn(gather, reading, stones, takes, strips);
        else
            for (uint32_t k = 0; k < gather->maps.items[reading->map].sources.count; k++)
                move_again(gather, reading, k, takes, strips);
    }
}
