/* Running a network: in plain C, and with AVX2 to just the same result. */
#include "core/kalah/search/net.h"

enum {
    OUTPUT_SHIFT = NET_UNIT_BITS + NET_LAST_BITS - NET_OUTPUT_BITS
};

#ifdef VECTOR_AVX2

#include <immintrin.h>

enum {
    WIDE_VECTORS = NET_WIDE / 16,
    NARROW_VECTORS = NET_NARROW / 8,
};

/* Unrolled early, a loop leaves its arrays of vectors in registers. */
#define UNROLLED _Pragma("GCC unroll 8")

static inline __m256i load(const void *vectors, int index) {
    return _mm256_loadu_si256((const __m256i *)vectors + index);
}

/* Leaves the wide units two to a word, ready to be broadcast. */
static inline void sum_rows(const net *weights, const net_inputs *inputs, int32_t *pairs) {
    __m256i sums[WIDE_VECTORS] = {0};
    for (int i = 0; i < inputs->count; i++)
        UNROLLED
    for (int v = 0; v < WIDE_VECTORS; v++)
        sums[v] = _mm256_add_epi16(sums[v], load(weights->rows[inputs->rows[i]], v));
    UNROLLED
    for (int v = 0; v < WIDE_VECTORS; v++)
        _mm256_storeu_si256((__m256i *)pairs + v,
                            _mm256_max_epi16(sums[v], _mm256_setzero_si256()));
}

static inline __m256i narrow_units(__m256i low, __m256i high) {
    __m256i packed = _mm256_packs_epi32(_mm256_srai_epi32(low, NET_MIDDLE_BITS),
                                        _mm256_srai_epi32(high, NET_MIDDLE_BITS));
    /* Packing works on each half of a vector apart, which leaves the middle quarters swapped. */
    return _mm256_max_epi16(_mm256_permute4x64_epi64(packed, 0xd8), _mm256_setzero_si256());
}

net_outputs net_run_avx2(const net *weights, const net_inputs *inputs) {
    int32_t pairs[NET_WIDE / 2];
    sum_rows(weights, inputs, pairs);

    __m256i sums[NARROW_VECTORS];
    UNROLLED
    for (int v = 0; v < NARROW_VECTORS; v++)
        sums[v] = load(weights->middle_bias, v);
    for (int i = 0; i < NET_WIDE / 2; i++)
        UNROLLED
    for (int v = 0; v < NARROW_VECTORS; v++)
        sums[v] = _mm256_add_epi32(
            sums[v], _mm256_madd_epi16(_mm256_set1_epi32(pairs[i]), load(weights->middle[i], v)));

    __m256i totals[NET_OUTPUTS] = {0};
    UNROLLED
    for (int v = 0; v < NARROW_VECTORS / 2; v++) {
        __m256i units = narrow_units(sums[2 * v], sums[2 * v + 1]);
        UNROLLED
        for (int o = 0; o < NET_OUTPUTS; o++)
            totals[o] =
                _mm256_add_epi32(totals[o], _mm256_madd_epi16(units, load(weights->last[o], v)));
    }
    __m256i both = _mm256_hadd_epi32(totals[0], totals[1]);
    __m128i half = _mm_add_epi32(_mm256_castsi256_si128(both), _mm256_extracti128_si256(both, 1));
    half = _mm_hadd_epi32(half, half);
    return (net_outputs){{(_mm_extract_epi32(half, 0) + weights->last_bias[0]) >> OUTPUT_SHIFT,
                          (_mm_extract_epi32(half, 1) + weights->last_bias[1]) >> OUTPUT_SHIFT}};
}

#else

#include "core/base/array.h"
#include "core/base/machine.h"

net_outputs net_run_portable(const net *weights, const net_inputs *inputs) {
    int16_t wide[NET_WIDE] = {0};
    for (int i = 0; i < inputs->count; i++)
        for (int unit = 0; unit < NET_WIDE; unit++)
            wide[unit] += weights->rows[inputs->rows[i]][unit];

    int32_t narrow[NET_NARROW];
    for (int unit = 0; unit < NET_NARROW; unit++)
        narrow[unit] = weights->middle_bias[unit];
    for (int i = 0; i < NET_WIDE / 2; i++) {
        int16_t first = MAX(wide[2 * i], 0), second = MAX(wide[2 * i + 1], 0);
        for (int unit = 0; unit < NET_NARROW; unit++)
            narrow[unit] +=
                first * weights->middle[i][unit][0] + second * weights->middle[i][unit][1];
    }

    net_outputs outputs;
    for (int o = 0; o < NET_OUTPUTS; o++) {
        int32_t sum = weights->last_bias[o];
        for (int unit = 0; unit < NET_NARROW; unit++)
            sum += weights->last[o][unit] * MIN(MAX(narrow[unit] >> NET_MIDDLE_BITS, 0), INT16_MAX);
        outputs.values[o] = sum >> OUTPUT_SHIFT;
    }
    return outputs;
}

net_runner *net_fastest_runner(void) {
#ifdef __x86_64__
    if (machine_has_avx2())
        return net_run_avx2;
#endif
    return net_run_portable;
}

#endif
