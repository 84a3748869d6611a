/* Seeded random numbers: the SplitMix64 sequence. */
#ifndef CORE_BASE_RANDOM_H
#define CORE_BASE_RANDOM_H

#include <stdint.h>

#define RANDOM_STEP 0x9e3779b97f4a7c15U

/* The first number of the sequence seeded with `x`; a bijection. Digests are defined with it. */
static inline uint64_t mix64(uint64_t x) {
    x += RANDOM_STEP;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

static inline uint64_t random_next(uint64_t *state) {
    uint64_t value = mix64(*state);
    *state += RANDOM_STEP;
    return value;
}

static inline uint64_t random_below(uint64_t *state, uint64_t bound) {
    return (uint64_t)((unsigned __int128)random_next(state) * bound >> 64);
}

#endif
