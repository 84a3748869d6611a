/* The kernel's last stage: coding finished takes as tile.h describes, and summarising them. */
#include "core/base/vector.h"
#include "core/kalah/table/stages.h"

/* The dot product of this many takes and 15-bit weights fits 31 bits. */
enum {
    DOT_COLUMNS = 512,
    TAKES_AT_ONCE = 4 /* that one pass over a line counts */
};

typedef struct {
    kalah_encoding *out;
    size_t padded;       /* the columns, in whole vectors */
    int16_t *low, *high; /* the halves of each column's weight; 0 over the edge */
    uint64_t weight_sum;
    /* How often each lane has had each take, and the vectors that this counts: at most 255. */
    vec found[KALAH_TABLE_MAX_STONES + TAKES_AT_ONCE];
    size_t counted;
    int highest; /* of those takes */
} encoder;

static void weigh_columns(encoder *state) {
    for (size_t column = 0; column < state->padded; column++) {
        uint32_t weight =
            column < state->out->shape.columns ? kalah_mover_weight(state->out->movers[column]) : 0;
        state->low[column] = (int16_t)(weight & 0x7fff);
        state->high[column] = (int16_t)(weight >> 15);
        state->weight_sum += weight;
    }
}

/* The sum of weight * (take + 1). Plain loops, which compilers turn into multiply-adds. */
static uint64_t weigh_line(const encoder *state, const uint8_t *takes) {
    uint64_t sum = state->weight_sum;
    for (size_t first = 0; first < state->padded; first += DOT_COLUMNS) {
        size_t count = MIN(state->padded - first, DOT_COLUMNS) / VEC * VEC;
        int32_t low = 0, high = 0;
        for (size_t i = 0; i < count; i++) {
            int16_t take = takes[first + i];
            low += take * state->low[first + i];
            high += take * state->high[first + i];
        }
        sum += (uint64_t)low + ((uint64_t)high << 15);
    }
    return sum;
}

static void sum_counts(encoder *state) {
    for (int take = 0; take <= state->highest; take++) {
        state->out->summary->takes[take] += vec_sum(state->found[take]);
        state->found[take] = vec_splat(0);
    }
    state->counted = state->highest = 0;
}

static void count_takes(encoder *state, const uint8_t *takes, int lowest, int highest) {
    size_t padded = state->padded;
    if (state->counted + padded / VEC > UINT8_MAX)
        sum_counts(state);
    state->counted += padded / VEC;
    state->highest = MAX(state->highest, highest);
    for (int take = lowest; take <= highest; take += TAKES_AT_ONCE) {
        vec found[TAKES_AT_ONCE], wanted[TAKES_AT_ONCE];
        for (int k = 0; k < TAKES_AT_ONCE; k++) {
            found[k] = state->found[take + k];
            wanted[k] = vec_splat(take + k);
        }
        for (size_t column = 0; column < padded; column += VEC)
            for (int k = 0; k < TAKES_AT_ONCE; k++)
                found[k] = vec_sub(found[k], vec_equal(vec_load(takes + column), wanted[k]));
        for (int k = 0; k < TAKES_AT_ONCE; k++)
            state->found[take + k] = found[k];
    }
}

static __attribute__((noinline)) void note_wide_group(kalah_encoding *out, uint32_t number,
                                                      const uint8_t *takes, int count, int base) {
    kalah_wide_group *wide = &out->wide.items[out->wide.count++];
    wide->number = number;
    vec low = vec_sub(vec_load(takes), vec_splat(base));
    vec high = vec_sub(vec_load(takes + VEC), vec_splat(base));
    /* Doubling brings each plane in turn to the top bit. */
    for (int plane = KALAH_MAX_PLANES - 1; plane >= 0; plane--) {
        low = vec_add(low, low);
        high = vec_add(high, high);
        uint64_t bits = vec_top_bits(low) | (uint64_t)vec_top_bits(high) << VEC;
        wide->planes[plane] = bits & UINT64_MAX >> (KALAH_GROUP - count);
    }
}

/* Writes up to 33 bytes, however short the group. Returns its base, and raises `*top` to its takes.
 */
VECTOR_INLINE int encode_group(kalah_encoding *out, uint32_t number, const uint8_t *takes,
                               int count, uint8_t *coded, vec *top) {
    int half = (count + 1) / 2;
    vec low = vec_load(takes), high = vec_load(takes + half);
    int base = vec_lowest(vec_min(low, high)); /* any takes past the group's end are 255 */
    low = vec_sub(low, vec_splat(base));
    high = vec_sub(high, vec_splat(base));
    if (count < KALAH_GROUP) {
        low = vec_and(low, vec_equal(vec_beyond(half), vec_splat(0)));
        high = vec_and(high, vec_equal(vec_beyond(count - half), vec_splat(0)));
    }
    *top = vec_max(*top, vec_add(vec_max(low, high), vec_splat(base)));
    coded[0] = base;
    vec_store(coded + 1, vec_or(vec_and(low, vec_splat(15)), vec_times_16(high)));
    if (__builtin_expect(vec_any(vec_or(low, high), vec_splat(0xf0)), 0)) {
        coded[0] |= KALAH_WIDE;
        note_wide_group(out, number, takes, count, base);
    }
    return base;
}

static void encode_line(encoder *state, uint32_t line, uint8_t *takes) {
    kalah_encoding *out = state->out;
    size_t columns = out->shape.columns, column = 0;
    for (size_t edge = columns / VEC * VEC; edge < round_up(columns, KALAH_GROUP); edge += VEC)
        vec_raise(takes + edge, vec_beyond(edge < columns ? (int)(columns - edge) : 0));

    uint8_t *coded = out->block->data + kalah_group_offset(&out->shape, line, 0);
    uint32_t number = line * out->shape.groups;
    int lowest = KALAH_TABLE_MAX_STONES;
    vec top = vec_splat(0);
    for (; column + KALAH_GROUP <= columns; column += KALAH_GROUP, coded += KALAH_GROUP_BYTES) {
        int base = encode_group(out, number++, takes + column, KALAH_GROUP, coded, &top);
        lowest = MIN(lowest, base);
    }
    if (column < columns) {
        int base = encode_group(out, number, takes + column, (int)(columns - column), coded, &top);
        lowest = MIN(lowest, base);
    }
    int highest = UINT8_MAX - vec_lowest(vec_sub(vec_splat(UINT8_MAX), top));
    count_takes(state, takes, lowest, MIN(highest, KALAH_TABLE_MAX_STONES));
    out->summary->digest += weigh_line(state, takes) * kalah_waiter_weight(out->waiters[line]);
}

void VECTOR_NAME(kalah_encode)(kalah_encoding *encoding, const kalah_matrix *takes, bool transposed,
                               uint8_t *scratch) {
    int lines = (int)encoding->shape.lines, columns = (int)encoding->shape.columns;
    size_t stride = kalah_matrix_stride(columns);
    encoder state = {encoding, round_up(columns, VEC), (int16_t *)scratch,
                     (int16_t *)scratch + stride, .weight_sum = 0};
    weigh_columns(&state);
    for (int first = 0; first < lines; first += 2 * VEC) {
        kalah_matrix part = {scratch + 4 * stride, stride, MIN(2 * VEC, lines - first), columns};
        if (transposed) {
            kalah_matrix strip = {takes->data + first, takes->stride, columns, part.rows};
            VECTOR_NAME(kalah_transpose)(&strip, &part);
        }
        for (int line = first; line < first + part.rows; line++)
            encode_line(&state, line,
                        transposed ? kalah_matrix_row(&part, line - first)
                                   : kalah_matrix_row(takes, line));
    }
    sum_counts(&state);
}
