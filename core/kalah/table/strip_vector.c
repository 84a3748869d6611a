#include "core/base/vector.h"
#include "core/kalah/table/strip.h"

_Static_assert((int)KALAH_LANES == (int)VEC_HALF, "a vector holds two columns");

/* Adds the planes of one group, which is wide in the lanes that have a bit in `wide`. */
VECTOR_APART void add_planes(const kalah_tile *tile, const uint16_t *lines, uint32_t group,
                             uint32_t wide, uint8_t *takes) {
    uint32_t offsets[KALAH_LANES] = {0};
    for (; wide; wide &= wide - 1) {
        int lane = __builtin_ctz(wide);
        offsets[lane] = kalah_planes_offset(tile, lines[lane], group);
        __builtin_prefetch(tile->data + offsets[lane]);
        __builtin_prefetch(tile->data + offsets[lane] + 128);
    }
    for (uint32_t plane = 0; plane < tile->plane_count; plane++) {
        vec eights[VEC_HALF]; /* once transposed, the bits of eight columns in each of the first */
#pragma GCC unroll 16
        for (int lane = 0; lane < KALAH_LANES; lane++)
            eights[lane] = vec_splat_word(load_u64(tile->data + offsets[lane] + 8 * plane) &
                                          -(uint64_t)(offsets[lane] != 0));
        vec_transpose(eights);
        vec worth = vec_splat(16 << plane);
#pragma GCC unroll 32
        for (int column = 0; column < KALAH_GROUP; column += 2) {
            vec bit = vec_low_halves(vec_splat(1 << column % 8), vec_splat(2 << column % 8));
            vec is_set = vec_equal(vec_and(eights[column / 8], bit), bit);
            uint8_t *pair = takes + kalah_strip_place(column);
            vec_store(pair, vec_add(vec_load(pair), vec_and(is_set, worth)));
        }
    }
}

/* The bytes are transposed while each still holds two takes. Those in the high nibbles are stored
 * last, because in a short group they begin sooner. Returns a bit for each lane that is wide. */
VECTOR_APART uint32_t decode_group(const uint8_t *coded, const uint32_t *offsets, uint8_t *low,
                                   uint8_t *high) {
    vec square[VEC_HALF], pairs[VEC_HALF];
#pragma GCC unroll 16
    for (int lane = 0; lane < KALAH_LANES; lane++) {
        __builtin_prefetch(coded + KALAH_GROUP_BYTES - 1 + offsets[KALAH_LANES + lane]);
        square[lane] = vec_load(coded + 1 + offsets[lane]);
    }
    vec marked = vec_pick_bytes(coded, offsets), base = vec_and(marked, vec_splat(~KALAH_WIDE));
    vec_transpose(square);
#pragma GCC unroll 8
    for (int i = 0; i < VEC_HALF / 2; i++) {
        pairs[i] = vec_low_halves(square[2 * i], square[2 * i + 1]);
        pairs[VEC_HALF / 2 + i] = vec_high_halves(square[2 * i], square[2 * i + 1]);
    }
#pragma GCC unroll 16
    for (int i = 0; i < VEC_HALF; i++)
        vec_store(low + i * VEC, vec_add(base, vec_and(pairs[i], vec_splat(15))));
#pragma GCC unroll 16
    for (int i = 0; i < VEC_HALF; i++)
        vec_store(high + i * VEC, vec_add(base, vec_high_nibbles(pairs[i])));
    return vec_top_bits(marked) >> VEC_HALF;
}

VECTOR_APART void prefetch(const uint8_t *from, const uint32_t *offsets) {
#pragma GCC unroll 16
    for (int lane = 0; lane < KALAH_LANES; lane++)
        __builtin_prefetch(from + offsets[lane]);
    vec_loads_first(); /* or the compiler sees a function that does nothing */
}

VECTOR_INLINE void find_lines(const kalah_tile *tile, const uint16_t *lines, int count,
                              uint32_t *offsets) {
    for (int i = 0; i < count; i++)
        offsets[i] = kalah_group_offset(tile, lines[i], 0);
}

void VECTOR_NAME(kalah_strip_prefetch)(const kalah_tile *tile, const uint16_t *lines,
                                       uint32_t groups) {
    uint32_t offsets[KALAH_LANES];
    find_lines(tile, lines, KALAH_LANES, offsets);
    for (; groups; groups &= groups - 1)
        prefetch(tile->data + __builtin_ctz(groups) * KALAH_GROUP_BYTES + KALAH_GROUP_BYTES / 2,
                 offsets);
}

void VECTOR_NAME(kalah_strip_decode)(const kalah_tile *tile, const uint16_t *lines, uint32_t groups,
                                     uint8_t *strip) {
    uint32_t offsets[2 * KALAH_LANES], firsts = groups & ~(groups << 1);
    find_lines(tile, lines, 2 * KALAH_LANES, offsets);
    if (tile->plane_count > 0) {
        __builtin_prefetch(tile->data + kalah_directory_offset(tile, lines[KALAH_LANES], 0));
        __builtin_prefetch(tile->data +
                           kalah_directory_offset(tile, lines[2 * KALAH_LANES - 1], 0));
    }
    for (; groups; groups &= groups - 1) {
        uint32_t group = __builtin_ctz(groups);
        const uint8_t *coded = tile->data + group * KALAH_GROUP_BYTES;
        uint8_t *takes = strip + kalah_strip_place(group * KALAH_GROUP);
        if (firsts >> group & 1) /* any other begins where the one before it ends */
            prefetch(coded, offsets + KALAH_LANES);
        uint32_t wide = decode_group(coded, offsets, takes,
                                     takes + kalah_strip_place(kalah_group_half(tile, group)));
        if (wide)
            add_planes(tile, lines, group, wide, takes);
    }
}
