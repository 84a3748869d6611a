/* The kernel's first stage: every move that leaves the job, as gather.h planned it. */
#include "core/base/vector.h"
#include "core/kalah/table/stages.h"

/* Rows taken through all their routes together, so that they stay in the cache meanwhile. */
enum {
    ROWS_AT_ONCE = 64
};
/* How many steps of a route ahead its lines are prefetched. */
enum {
    STEPS_AHEAD = 12
};

static __attribute__((noinline)) void add_planes(const kalah_tile *tile, uint32_t line,
                                                 uint32_t group, uint8_t *takes) {
    uint32_t offset = kalah_planes_offset(tile, line, group);
    for (uint32_t plane = 0; offset && plane < tile->plane_count; plane++) {
        const uint8_t *bits = tile->data + offset + 8 * plane;
        for (int i = 0; i < KALAH_GROUP; i += VEC)
            vec_store(takes + i,
                      vec_add(vec_load(takes + i), vec_and(vec_of_bits(load_u32(bits + i / 8)),
                                                           vec_splat(16 << plane))));
    }
}

/* Decodes the `groups` of a line to their columns in `takes`, and prefetches those of `ahead`. */
VECTOR_INLINE void decode_line(const kalah_tile *tile, uint32_t line, uint32_t ahead,
                               uint32_t groups, uint8_t *takes) {
    const uint8_t *coded_line = tile->data + kalah_group_offset(tile, line, 0);
    const uint8_t *line_ahead = tile->data + kalah_group_offset(tile, ahead, 0);
    size_t last = tile->groups - 1, last_half = kalah_group_half(tile, last);
    for (; groups; groups &= groups - 1) {
        size_t group = __builtin_ctz(groups);
        const uint8_t *coded = coded_line + group * KALAH_GROUP_BYTES;
        uint8_t *out = takes + group * KALAH_GROUP;
        __builtin_prefetch(line_ahead + group * KALAH_GROUP_BYTES);
        __builtin_prefetch(line_ahead + group * KALAH_GROUP_BYTES + KALAH_GROUP_BYTES - 1);
        bool wide = coded[0] & KALAH_WIDE;
        vec base = vec_and(vec_splat(coded[0]), vec_splat(~KALAH_WIDE)),
            pairs = vec_load(coded + 1);
        vec_store(out, vec_add(base, vec_and(pairs, vec_splat(15))));
        vec_store(out + (group == last ? last_half : VEC), vec_add(base, vec_high_nibbles(pairs)));
        if (__builtin_expect(wide, 0))
            add_planes(tile, line, group, out);
    }
}

/* For the first lines of a route, which no earlier step prefetches. */
VECTOR_INLINE void prefetch_line(const kalah_tile *tile, uint32_t line, uint32_t groups) {
    for (; groups; groups &= groups - 1)
        __builtin_prefetch(tile->data + kalah_group_offset(tile, line, __builtin_ctz(groups)) +
                           KALAH_GROUP_BYTES / 2);
}

/* On a cache line, as a store that crosses one costs several. */
static uint8_t *decoded_of(const kalah_gather *gather) {
    return gather->decoded.items + -(uintptr_t)gather->decoded.items % KALAH_GROUP;
}

/* `size` is a constant, so that each copy is one load and one store. */
VECTOR_INLINE void copy_pieces(const kalah_piece *piece, size_t count, size_t size,
                               const uint8_t *decoded, uint8_t *line) {
    for (const kalah_piece *end = piece + count; piece < end; piece += KALAH_PIECES_AT_ONCE) {
        kalah_piece some[KALAH_PIECES_AT_ONCE];
#pragma GCC unroll 8
        for (int i = 0; i < KALAH_PIECES_AT_ONCE; i++)
            some[i] = piece[i];
        vec_loads_first();
#pragma GCC unroll 8
        for (int i = 0; i < KALAH_PIECES_AT_ONCE; i++)
            if (size == VEC)
                vec_store(line + some[i].to, vec_load(decoded + some[i].from));
            else
                memcpy(line + some[i].to, decoded + some[i].from, size);
    }
}

VECTOR_INLINE const uint8_t *arrange(const kalah_gather *gather, const kalah_column_map *map,
                                     const uint8_t *decoded, uint8_t *line) {
    const kalah_piece *pieces = gather->pieces.items + map->pieces.first;
    if (map->in_order)
        return decoded + pieces->from;
    if (map->piece_size == 8)
        copy_pieces(pieces, map->pieces.count, 8, decoded, line);
    else if (map->piece_size == 16)
        copy_pieces(pieces, map->pieces.count, 16, decoded, line);
    else
        copy_pieces(pieces, map->pieces.count, VEC, decoded, line);
    return line;
}

/* Follows a route's steps for the rows below `end_row`. The mover gets what the other leaves. */
static void pass_turn(const kalah_gather *gather, kalah_reading *reading, int end_row, int stones,
                      const kalah_matrix *takes, uint8_t *line) {
    const kalah_column_map *map = &gather->maps.items[reading->map];
    const kalah_source *sources = gather->sources.items + map->sources.first;
    const kalah_tile *tiles = gather->tiles.items + reading->first_tile;
    const kalah_step *step = reading->step, *end = reading->end;
    int columns = takes->columns;
    uint8_t *decoded = decoded_of(gather);
    vec all = vec_splat(stones);
    if (!reading->begun && step->row < end_row) {
        reading->begun = true;
        for (const kalah_step *first = step; first < end && first - step < STEPS_AHEAD; first++)
            for (uint32_t i = 0; i < map->sources.count; i++)
                prefetch_line(&tiles[i], first->to, sources[i].groups);
    }
    for (; step < end && step->row < end_row; step++) {
        uint32_t ahead = step[MIN(STEPS_AHEAD, end - step - 1)].to;
        for (uint32_t i = 0; i < map->sources.count; i++)
            decode_line(&tiles[i], step->to, ahead, sources[i].groups, decoded + sources[i].place);
        const uint8_t *other = arrange(gather, map, decoded, line);
        uint8_t *own = kalah_matrix_row(takes, step->row);
        for (int column = 0; column < columns; column += VEC)
            vec_raise(own + column, vec_sub(all, vec_load(other + column)));
    }
    reading->step = step;
}

/* The mover's rows are stored as columns, so 32 lines at a time are decoded and transposed. */
static void move_again(const kalah_gather *gather, const kalah_reading *reading,
                       const kalah_matrix *takes, uint8_t *scratch) {
    const kalah_tile *tiles = gather->tiles.items + reading->first_tile;
    const kalah_run *run = gather->again_runs.items + reading->runs.first;
    size_t stride = kalah_matrix_stride(tiles->columns);
    uint8_t *lines = scratch, *columns = scratch + VEC * stride;

    uint32_t groups = 0;
    uint64_t squares[KALAH_MAX_BAND_ROWS / VEC_HALF / 64] = {0};
    for (const kalah_step *step = reading->step; step < reading->end; step++) {
        groups |= 1U << step->to / KALAH_GROUP;
        squares[step->to / VEC_HALF / 64] |= (uint64_t)1 << step->to / VEC_HALF % 64;
    }

    vec gain = vec_splat(reading->again_gain);
    for (int first = 0; first < takes->columns; first += VEC) {
        for (int row = first; row < MIN(first + VEC, takes->columns); row++) {
            run += row == run->row + run->length;
            const kalah_tile *tile = &tiles[run->band];
            uint32_t line = run->to + (row - run->row);
            decode_line(tile, line, MIN(line + VEC, tile->lines - 1), groups,
                        lines + (row - first) * stride);
        }
        for (size_t word = 0; word < COUNT_OF(squares); word++) {
            for (uint64_t left = squares[word]; left; left &= left - 1) {
                size_t column = (word * 64 + __builtin_ctzll(left)) * VEC_HALF;
                vec_copy_transposed(lines + column, stride, columns + column * VEC, VEC);
            }
        }
        kalah_matrix part = {.data = takes->data + first, .stride = takes->stride};
        for (const kalah_step *step = reading->step, *end = reading->end; step < end; step++)
            vec_raise(kalah_matrix_row(&part, step->row),
                      vec_add(gain, vec_load(columns + (size_t)step->to * VEC)));
    }
}

void VECTOR_NAME(kalah_gather)(const kalah_gather *gather, int stones, const kalah_matrix *takes,
                               uint8_t *scratch) {
    kalah_reading *readings = gather->readings.items;
    /* If the other side takes everything the move is worth 0, which raises nothing. */
    memset(decoded_of(gather), stones, KALAH_PIECE);
    for (int row = 0; row < takes->rows; row += ROWS_AT_ONCE) {
        int end_row = MIN(row + ROWS_AT_ONCE, takes->rows);
        memset(kalah_matrix_row(takes, row), 0, (end_row - row) * takes->stride);
        for (size_t i = 0; i < gather->readings.count; i++)
            if (!readings[i].again_gain)
                pass_turn(gather, &readings[i], end_row, stones, takes, scratch);
    }
    for (size_t i = 0; i < gather->readings.count; i++)
        if (readings[i].again_gain)
            move_again(gather, &readings[i], takes, scratch);
}
