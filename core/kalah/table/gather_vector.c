/* The kernel's first stage: every move that leaves the job, as gather.h planned it. After a move
 * that passes the turn, the mover gets the stones that the other side does not take. */
#include "core/base/vector.h"
#include "core/kalah/table/stages.h"

#define decode_strip VECTOR_NAME(kalah_strip_decode)
#define prefetch_strip VECTOR_NAME(kalah_strip_prefetch)

enum {
    AGAIN_LINES = KALAH_AGAIN_STRIPS * KALAH_LANES,
    STEPS_AHEAD = 12 /* at which the lines of spans are prefetched */
};

/* `low` and `high` are what a group's two halves leave to the mover. */
VECTOR_INLINE void raise_span(uint8_t *own, const kalah_span *span, vec low, vec high) {
    uint8_t *first = own + span->row, *second = first + span->half;
    low = vec_and(low, vec_load(span->applies));
    high = vec_and(high, vec_load(span->applies + VEC));
    vec_raise(first, low);
    vec_raise(second, high);
}

VECTOR_APART void raise_wide_span(uint8_t *own, const kalah_span *span, vec low, vec high,
                                  const kalah_tile *tile, uint32_t line) {
    uint32_t offset = kalah_planes_offset(tile, line, span->group);
    for (uint32_t plane = 0; offset && plane < tile->plane_count; plane++) {
        uint64_t bits = load_u64(tile->data + offset + 8 * plane);
        vec worth = vec_splat(16 << plane);
        low = vec_sub(low, vec_and(vec_of_bits((uint32_t)bits), worth));
        high = vec_sub(high, vec_and(vec_of_bits((uint32_t)(bits >> span->half)), worth));
    }
    raise_span(own, span, low, high);
}

/* Takes the spans from `span` on that are of one tile, and returns the next. */
VECTOR_INLINE const kalah_span *raise_spans(uint8_t *own, const kalah_span *span,
                                            const kalah_span *end, const kalah_tile *tile,
                                            uint32_t line, uint32_t later_line, int stones) {
    const uint8_t *coded = tile->data + kalah_group_offset(tile, line, 0);
    const uint8_t *later = tile->data + kalah_group_offset(tile, later_line, 0);
    __builtin_prefetch(later + span->group * KALAH_GROUP_BYTES);
    for (uint16_t source = span->source; span < end && span->source == source; span++) {
        size_t at = (size_t)span->group * KALAH_GROUP_BYTES;
        __builtin_prefetch(later + at + KALAH_GROUP_BYTES - 1);
        vec base = vec_and(vec_splat(coded[at]), vec_splat(~KALAH_WIDE));
        vec most = vec_sub(vec_splat(stones), base), pairs = vec_load(coded + at + 1);
        vec low = vec_sub(most, vec_and(pairs, vec_splat(15)));
        vec high = vec_sub(most, vec_high_nibbles(pairs));
        if (__builtin_expect(coded[at] & KALAH_WIDE, 0))
            raise_wide_span(own, span, low, high, tile, line);
        else
            raise_span(own, span, low, high);
    }
    return span;
}

VECTOR_APART void pass_by_spans(const kalah_gather *gather, const kalah_reading *reading,
                                int stones, const kalah_matrix *takes) {
    kalah_range range = gather->maps.items[reading->map].spans;
    const kalah_span *spans = gather->spans.items + range.first, *end = spans + range.count;
    const kalah_tile *tiles = gather->tiles.items + reading->first_tile;
    for (const kalah_step *step = reading->step; step < reading->end; step++) {
        uint8_t *own = kalah_matrix_row(takes, step->row);
        uint32_t later = step[MIN(STEPS_AHEAD, reading->end - step - 1)].to;
        for (const kalah_span *span = spans; span < end;)
            span = raise_spans(own, span, end, &tiles[span->source], step->to, later, stones);
    }
}

/* Puts the columns of 16 lines in the order of `places`, and raises a row by each line. */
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

/* The last strip repeats the last step. */
static void pass_by_strips(const kalah_gather *gather, const kalah_reading *reading, int stones,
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
            prefetch_strip(&tiles[i], lines, sources[i].groups);
        for (uint32_t i = 0; i < map->sources.count; i++)
            decode_strip(&tiles[i], lines, sources[i].groups, strips + sources[i].place);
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

/* The mover's new rows are stored as columns, so a strip has their takes in order. */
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
            decode_strip(tile, list.lines + first + i * KALAH_LANES, groups, strips + i * size);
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
        const kalah_column_map *map = &gather->maps.items[reading->map];
        if (reading->again_gain)
            for (uint32_t source = 0; source < map->sources.count; source++)
                move_again(gather, reading, source, takes, strips);
        else if (map->spans.count > 0)
            pass_by_spans(gather, reading, stones, takes);
        else
            pass_by_strips(gather, reading, stones, takes, strips);
    }
}
