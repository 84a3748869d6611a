/* Vectors of 32 bytes, for the *_vector.c files. With VECTOR_AVX2 these are AVX2 registers;
 * otherwise pairs of the compiler's 16-byte vectors, which become SSE2, NEON or plain code. */
#ifndef CORE_BASE_VECTOR_H
#define CORE_BASE_VECTOR_H

#include <stdint.h>
#include <string.h>

enum {
    VEC = 32,
    VEC_HALF = 16
};

#define VECTOR_INLINE static inline __attribute__((always_inline))

/* For the body of a loop that is short of registers. Inlined, its addresses would be worked out
 * once and kept on the stack, which is slow for the reason below. */
#define VECTOR_APART static __attribute__((noinline))

/* Keeps the compiler from moving loads below this point. Where speculative store bypass is off, as
 * in many virtual machines, a load waits until the addresses of all earlier stores are known. So a
 * loop that looks up where to store is two or three times faster if it looks up several first. */
VECTOR_INLINE void vec_loads_first(void) {
    __asm__ volatile("" ::: "memory");
}

#ifdef VECTOR_AVX2

#include <immintrin.h>

/* The name of this build of a function. */
#define VECTOR_NAME(name) name##_avx2

typedef __m256i vec;

#define VEC_BINARY(name, intrinsic, portable)                                                      \
    VECTOR_INLINE vec name(vec a, vec b) {                                                         \
        return intrinsic(a, b);                                                                    \
    }

VECTOR_INLINE vec vec_load(const uint8_t *from) {
    return _mm256_loadu_si256((const vec *)from);
}

VECTOR_INLINE vec vec_load_halves(const uint8_t *low, const uint8_t *high) {
    return _mm256_loadu2_m128i((const __m128i *)high, (const __m128i *)low);
}

VECTOR_INLINE void vec_store(uint8_t *to, vec a) {
    _mm256_storeu_si256((vec *)to, a);
}

VECTOR_INLINE vec vec_splat(int byte) {
    return _mm256_set1_epi8((char)byte);
}

VECTOR_INLINE vec vec_splat_word(uint64_t word) {
    return _mm256_set1_epi64x((long long)word);
}

/* The low halves of both, and their high halves. */
VECTOR_INLINE vec vec_low_halves(vec a, vec b) {
    return _mm256_inserti128_si256(a, _mm256_castsi256_si128(b), 1);
}

VECTOR_INLINE vec vec_high_halves(vec a, vec b) {
    return _mm256_permute2x128_si256(a, b, 0x31);
}

/* The bytes at 16 `offsets`, in each half. */
VECTOR_INLINE vec vec_pick_bytes(const uint8_t *from, const uint32_t *offsets) {
#define BYTE(i) (char)from[offsets[i]]
    return _mm256_broadcastsi128_si256(_mm_setr_epi8(
        BYTE(0), BYTE(1), BYTE(2), BYTE(3), BYTE(4), BYTE(5), BYTE(6), BYTE(7), BYTE(8), BYTE(9),
        BYTE(10), BYTE(11), BYTE(12), BYTE(13), BYTE(14), BYTE(15)));
#undef BYTE
}

VECTOR_INLINE vec vec_high_nibbles(vec a) {
    return _mm256_and_si256(_mm256_srli_epi16(a, 4), vec_splat(15));
}

VECTOR_INLINE vec vec_times_16(vec a) {
    return _mm256_and_si256(_mm256_slli_epi16(a, 4), vec_splat(0xf0));
}

VECTOR_INLINE int vec_lowest(vec a) {
    __m128i half = _mm_min_epu8(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1));
    return _mm_cvtsi128_si32(_mm_minpos_epu16(_mm_min_epu8(half, _mm_srli_epi16(half, 8)))) & 0xff;
}

VECTOR_INLINE int vec_sum(vec a) {
    vec sums = _mm256_sad_epu8(a, vec_splat(0));
    __m128i half = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
    return _mm_cvtsi128_si32(_mm_add_epi32(half, _mm_unpackhi_epi64(half, half)));
}

VECTOR_INLINE int vec_any(vec a, vec bits) {
    return !_mm256_testz_si256(a, bits);
}

/* The top bit of each lane. */
VECTOR_INLINE uint32_t vec_top_bits(vec a) {
    return (uint32_t)_mm256_movemask_epi8(a);
}

/* Byte i of `word` in lanes 8i to 8i + 7. */
VECTOR_INLINE vec vec_repeat_bytes(uint32_t word) {
    const long long ones = 0x0101010101010101;
    return _mm256_shuffle_epi8(_mm256_set1_epi32((int)word),
                               _mm256_setr_epi64x(0, ones, 2 * ones, 3 * ones));
}

#else

#define VECTOR_NAME(name) name##_portable

typedef uint8_t vec_half __attribute__((vector_size(VEC_HALF)));
typedef struct {
    vec_half low, high;
} vec;

#ifdef __clang__
#define VEC_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define VEC_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (vec_half){__VA_ARGS__})
#endif

#define VEC_BINARY(name, intrinsic, portable)                                                      \
    VECTOR_INLINE vec_half name##_half(vec_half a, vec_half b) {                                   \
        return (vec_half)(portable);                                                               \
    }                                                                                              \
    VECTOR_INLINE vec name(vec a, vec b) {                                                         \
        return (vec){name##_half(a.low, b.low), name##_half(a.high, b.high)};                      \
    }

VECTOR_INLINE vec vec_load_halves(const uint8_t *low, const uint8_t *high) {
    vec_half first, second;
    memcpy(&first, low, VEC_HALF);
    memcpy(&second, high, VEC_HALF);
    return (vec){first, second};
}

VECTOR_INLINE vec vec_load(const uint8_t *from) {
    return vec_load_halves(from, from + VEC_HALF);
}

VECTOR_INLINE void vec_store(uint8_t *to, vec a) {
    vec_half first = a.low, second = a.high;
    memcpy(to, &first, VEC_HALF);
    memcpy(to + VEC_HALF, &second, VEC_HALF);
}

VECTOR_INLINE vec vec_splat(int byte) {
    vec_half half = (vec_half){0} + (uint8_t)byte;
    return (vec){half, half};
}

VECTOR_INLINE vec vec_splat_word(uint64_t word) {
    typedef uint64_t words __attribute__((vector_size(VEC_HALF)));
    vec_half half = (vec_half)(words){word, word};
    return (vec){half, half};
}

VECTOR_INLINE vec vec_low_halves(vec a, vec b) {
    return (vec){a.low, b.low};
}

VECTOR_INLINE vec vec_high_halves(vec a, vec b) {
    return (vec){a.high, b.high};
}

VECTOR_INLINE vec vec_pick_bytes(const uint8_t *from, const uint32_t *offsets) {
    uint8_t picked[VEC_HALF];
    for (int i = 0; i < VEC_HALF; i++)
        picked[i] = from[offsets[i]];
    return vec_load_halves(picked, picked);
}

VECTOR_INLINE vec vec_high_nibbles(vec a) {
    return (vec){a.low >> 4, a.high >> 4};
}

VECTOR_INLINE vec vec_times_16(vec a) {
    return (vec){a.low << 4, a.high << 4};
}

VECTOR_INLINE int vec_lowest(vec a) {
    uint8_t lanes[VEC], lowest = UINT8_MAX;
    vec_store(lanes, a);
    for (int i = 0; i < VEC; i++)
        lowest = lanes[i] < lowest ? lanes[i] : lowest;
    return lowest;
}

VECTOR_INLINE int vec_sum(vec a) {
    uint8_t lanes[VEC];
    uint16_t sum = 0;
    vec_store(lanes, a);
    for (int i = 0; i < VEC; i++)
        sum += lanes[i];
    return sum;
}

VECTOR_INLINE int vec_any(vec a, vec bits) {
    vec_half found = (a.low & bits.low) | (a.high & bits.high);
    uint64_t words[2];
    memcpy(words, &found, sizeof words);
    return (words[0] | words[1]) != 0;
}

/* The product moves the low bits of eight bytes into its top byte. */
VECTOR_INLINE uint32_t vec_top_bits(vec a) {
    uint64_t eights[4];
    uint32_t bits = 0;
    vec_store((uint8_t *)eights, a);
    for (int i = 0; i < 4; i++)
        bits |= (uint32_t)((eights[i] >> 7 & 0x0101010101010101U) * 0x0102040810204080U >> 56)
                << 8 * i;
    return bits;
}

VECTOR_INLINE vec vec_repeat_bytes(uint32_t word) {
    uint64_t eights[4];
    for (int i = 0; i < 4; i++)
        eights[i] = (word >> 8 * i & 0xff) * 0x0101010101010101U;
    return vec_load((const uint8_t *)eights);
}

#endif

// clang-format off
VEC_BINARY(vec_add, _mm256_add_epi8, a + b)
VEC_BINARY(vec_sub, _mm256_sub_epi8, a - b)
VEC_BINARY(vec_and, _mm256_and_si256, a & b)
VEC_BINARY(vec_or, _mm256_or_si256, a | b)
VEC_BINARY(vec_equal, _mm256_cmpeq_epi8, a == b) /* 255 where they are, else 0 */
VEC_BINARY(vec_min, _mm256_min_epu8, b ^ ((a ^ b) & (vec_half)(a <= b)))
VEC_BINARY(vec_max, _mm256_max_epu8, a ^ ((a ^ b) & (vec_half)(a <= b)))
/* In each half, the first or the last 8 bytes of a and of b, taken in turn. */
VEC_BINARY(vec_zip_first, _mm256_unpacklo_epi8,
           VEC_SHUFFLE(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23))
VEC_BINARY(vec_zip_last, _mm256_unpackhi_epi8,
           VEC_SHUFFLE(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31))
// clang-format on

/* Raises the 32 bytes at `to` to at least `a`. */
VECTOR_INLINE void vec_raise(uint8_t *to, vec a) {
    vec_store(to, vec_max(vec_load(to), a));
}

/* 0 in the first `count` lanes and 255 in the rest. */
VECTOR_INLINE vec vec_beyond(int count) {
    static const uint64_t edge[] = {0, 0, 0, 0, UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    return vec_load((const uint8_t *)edge + VEC - count);
}

/* 255 in the lanes whose bit is set, and 0 in the rest. */
VECTOR_INLINE vec vec_of_bits(uint32_t bits) {
    static const uint64_t each[] = {0x8040201008040201U, 0x8040201008040201U, 0x8040201008040201U,
                                    0x8040201008040201U};
    vec own = vec_load((const uint8_t *)each);
    return vec_equal(vec_and(vec_repeat_bytes(bits), own), own);
}

/* Transposes each half of 16 vectors as a square of its own. Given rows r and r + 16 of a block of
 * 32 rows and 16 columns in square[r], it leaves column c in square[c]. A round rotates the eight
 * bits of (vector, lane) by one, so four rounds swap the two. */
VECTOR_INLINE void vec_transpose(vec square[VEC_HALF]) {
#pragma GCC unroll 4
    for (int round = 0; round < 4; round++) {
        vec zipped[VEC_HALF];
#pragma GCC unroll 8
        for (int i = 0; i < VEC_HALF / 2; i++) {
            zipped[2 * i] = vec_zip_first(square[i], square[i + VEC_HALF / 2]);
            zipped[2 * i + 1] = vec_zip_last(square[i], square[i + VEC_HALF / 2]);
        }
#pragma GCC unroll 16
        for (int i = 0; i < VEC_HALF; i++)
            square[i] = zipped[i];
    }
}

/* Reads the 16 columns of 32 rows, `stride` apart, that start at `from`. */
VECTOR_INLINE void vec_load_columns(const uint8_t *from, size_t stride, vec columns[VEC_HALF]) {
#pragma GCC unroll 16
    for (int row = 0; row < VEC_HALF; row++)
        columns[row] = vec_load_halves(from + row * stride, from + (row + VEC_HALF) * stride);
    vec_transpose(columns);
}

/* Copies those 16 columns to 16 rows, `to_stride` apart. */
VECTOR_INLINE void vec_copy_transposed(const uint8_t *from, size_t stride, uint8_t *to,
                                       size_t to_stride) {
    vec columns[VEC_HALF];
    vec_load_columns(from, stride, columns);
#pragma GCC unroll 16
    for (int i = 0; i < VEC_HALF; i++)
        vec_store(to + i * to_stride, columns[i]);
}

#endif
