/* The transposition table, called the memo to tell it from endgame tables: proven bounds in memory,
 * shared by threads without locks. It may forget a position, but cannot mistake one for another.
 *
 * A position's rank among all positions is its key. The rank's low bits are the entry's tag, and
 * its high bits are added to a hash of the tag to pick a bucket, so bucket and tag give it back.
 * An entry is one word, and so is never torn; the empty entry, 0, claims nothing.
 *
 *   | tag: 43 | work: 5 | lower: 8 | 255 - upper: 8 |
 */
#ifndef CORE_KALAH_SEARCH_MEMO_H
#define CORE_KALAH_SEARCH_MEMO_H

#include <stdatomic.h>

#include "core/kalah/search/bounds.h"

enum {
    MEMO_WAYS = 8,
    MEMO_WORK_SHIFT = 16,
    MEMO_WORK_MASK = 31,
    MEMO_TAG_SHIFT = 21,
    MEMO_TAG_BITS = 64 - MEMO_TAG_SHIFT,
};

typedef struct {
    _Atomic uint64_t entries[MEMO_WAYS];
} kalah_memo_bucket;

typedef struct {
    kalah_memo_bucket *buckets;
    uint64_t count, capacity; /* buckets in use, and mapped; powers of two */
    int pits;
    int max_stones; /* ranks of larger positions do not fit, so those are not kept */
    uint64_t ranks[KALAH_MAX_STONES + 1][2 * KALAH_MAX_PITS];
} kalah_memo;

/* Where a position is or would be kept, until the memo grows. */
typedef struct {
    kalah_memo_bucket *bucket; /* NULL if it is too large */
    uint64_t tag;
} kalah_memo_slot;

/* Starts small, and may grow to `memory` bytes. */
cairn_status kalah_memo_init(kalah_memo *memo, int pits, uint64_t memory, cairn_error *error);
void kalah_memo_free(kalah_memo *memo);

/* How many entries it should hold before it grows; UINT64_MAX once it cannot. */
uint64_t kalah_memo_room(const kalah_memo *memo);
/* Doubles it in place. No other thread may be using it. */
void kalah_memo_grow(kalah_memo *memo, int threads);

static inline uint64_t kalah_memo_scatter(uint64_t tag) {
    return __builtin_bswap64((tag ^ tag >> 21) * 0x9e3779b97f4a7c15U);
}

/* The running totals of the pits, spread apart, are a set; this is its place in colex order. */
static inline uint64_t kalah_memo_rank(const kalah_memo *memo, kalah_position position) {
    uint64_t own = position.mover * 0x0101010101010101U;
    uint64_t other = (position.waiter + (own >> 56)) * 0x0101010101010101U, rank = 0;
    for (int pit = 0; pit < memo->pits; pit++, own >>= 8, other >>= 8)
        rank += memo->ranks[own & 0xff][pit] + memo->ranks[other & 0xff][memo->pits + pit];
    return rank;
}

static inline kalah_memo_slot kalah_memo_locate(const kalah_memo *memo, kalah_position position) {
    if (kalah_stones(position) > memo->max_stones)
        return (kalah_memo_slot){0};
    uint64_t rank = kalah_memo_rank(memo, position);
    uint64_t tag = rank & (((uint64_t)1 << MEMO_TAG_BITS) - 1);
    uint64_t index = (kalah_memo_scatter(tag) + (rank >> MEMO_TAG_BITS)) & (memo->count - 1);
    return (kalah_memo_slot){&memo->buckets[index], tag};
}

static inline uint64_t kalah_memo_entry(const kalah_memo_bucket *bucket, int way) {
    return atomic_load_explicit(&bucket->entries[way], memory_order_relaxed);
}

static inline kalah_bounds kalah_memo_bounds(uint64_t entry) {
    return (kalah_bounds){(uint8_t)(entry >> 8), (uint8_t)~entry};
}

/* 0 to 255 if nothing is known. */
static inline kalah_bounds kalah_memo_get(kalah_memo_slot slot) {
    uint64_t found = 0;
    if (slot.bucket) {
#pragma GCC unroll 8
        for (int way = MEMO_WAYS - 1; way >= 0; way--) {
            uint64_t entry = kalah_memo_entry(slot.bucket, way);
            found = entry >> MEMO_TAG_SHIFT == slot.tag ? entry : found;
        }
    }
    return kalah_memo_bounds(found);
}

/* Adds bounds that took `nodes` to prove. A full bucket forgets what was cheapest. */
void kalah_memo_put(kalah_memo_slot slot, kalah_bounds bounds, uint64_t nodes);

#endif
