#include "core/kalah/search/memo.h"

#include <sys/mman.h>

#include "core/base/units.h"

#define HUGE_PAGE (2 * MIB)

/* ranks[total][i] is C(total + i, i + 1), or UINT64_MAX if that is more. */
static void tabulate_ranks(kalah_memo *memo) {
    for (int total = 0; total <= KALAH_MAX_STONES; total++)
        for (int i = 0; i < 2 * KALAH_MAX_PITS; i++) {
            uint64_t *rank = &memo->ranks[total][i];
            if (total == 0 || i == 0)
                *rank = total;
            else if (__builtin_add_overflow(rank[-1], memo->ranks[total - 1][i], rank))
                *rank = UINT64_MAX;
        }
}

/* The positions with fewer than n stones have the ranks below ranks[n][last pit]. */
static int largest_that_fits(const kalah_memo *memo) {
    int stones = 0;
    for (; stones < KALAH_MAX_STONES; stones++) {
        uint64_t ranks = memo->ranks[stones + 1][2 * memo->pits - 1];
        if (ranks == UINT64_MAX || ranks >> MEMO_TAG_BITS >= memo->count)
            break;
    }
    return stones - 1;
}

cairn_status kalah_memo_init(kalah_memo *memo, int pits, uint64_t memory, cairn_error *error) {
    uint64_t capacity = 1;
    while (capacity <= memory / sizeof(kalah_memo_bucket) / 2)
        capacity *= 2;

    /* Only address space, until it is used; but that too can be limited. */
    void *map = MAP_FAILED;
    while (capacity > 0 &&
           (map = mmap(NULL, capacity * sizeof(kalah_memo_bucket), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) == MAP_FAILED)
        capacity /= 2;
    if (map == MAP_FAILED)
        return OUT_OF_MEMORY(error);
    madvise(map, capacity * sizeof(kalah_memo_bucket), MADV_HUGEPAGE);

    memo->buckets = map;
    memo->capacity = capacity;
    memo->count = MIN(capacity, HUGE_PAGE / sizeof(kalah_memo_bucket));
    memo->pits = pits;
    tabulate_ranks(memo);
    memo->max_stones = largest_that_fits(memo);
    return CAIRN_OK;
}

void kalah_memo_free(kalah_memo *memo) {
    if (memo->buckets)
        munmap(memo->buckets, memo->capacity * sizeof(kalah_memo_bucket));
    memo->buckets = NULL;
}

uint64_t kalah_memo_room(const kalah_memo *memo) {
    return memo->count < memo->capacity ? memo->count * MEMO_WAYS * 5 / 8 : UINT64_MAX;
}

static void set_entry(kalah_memo_bucket *bucket, int way, uint64_t entry) {
    atomic_store_explicit(&bucket->entries[way], entry, memory_order_relaxed);
}

/* One more bit of the index sends each entry to this bucket or to its new twin. */
static void split_bucket(kalah_memo *memo, uint64_t index) {
    uint64_t halves[2][MEMO_WAYS + 1] = {0};
    int filled[2] = {0};
    for (int way = 0; way < MEMO_WAYS; way++) {
        uint64_t entry = kalah_memo_entry(&memo->buckets[index], way);
        uint64_t hash = kalah_memo_scatter(entry >> MEMO_TAG_SHIFT);
        uint64_t high_bits = (index - hash) & (memo->count - 1);
        bool moves = (hash + high_bits) & memo->count;
        halves[moves][filled[moves]] = entry;
        filled[moves] += entry != 0;
    }
    for (int way = 0; way < MEMO_WAYS; way++) {
        set_entry(&memo->buckets[index], way, halves[0][way]);
        set_entry(&memo->buckets[index + memo->count], way, halves[1][way]);
    }
}

void kalah_memo_grow(kalah_memo *memo, int threads) {
#pragma omp parallel for num_threads(threads)
    for (uint64_t index = 0; index < memo->count; index++)
        split_bucket(memo, index);
    memo->count *= 2;
    memo->max_stones = largest_that_fits(memo);
}

static int work_of(uint64_t entry) {
    return (int)(entry >> MEMO_WORK_SHIFT & MEMO_WORK_MASK);
}

/* Two threads may write one entry at once. Either's is true, so the loss of the other is harmless.
 */
void kalah_memo_put(kalah_memo_slot slot, kalah_bounds bounds, uint64_t nodes) {
    if (!slot.bucket)
        return;
    int work = MIN(64 - __builtin_clzll(nodes | 1), MEMO_WORK_MASK);
    int cheapest = INT32_MAX; /* its work, then its way */
    for (int way = 0; way < MEMO_WAYS; way++) {
        uint64_t entry = kalah_memo_entry(slot.bucket, way);
        if (entry >> MEMO_TAG_SHIFT == slot.tag) {
            bounds = kalah_bounds_merge(bounds, kalah_memo_bounds(entry));
            work = MAX(work, work_of(entry));
            cheapest = way;
            break;
        }
        cheapest = MIN(cheapest, work_of(entry) * MEMO_WAYS + way);
    }
    set_entry(slot.bucket, cheapest % MEMO_WAYS,
              slot.tag << MEMO_TAG_SHIFT | (uint64_t)work << MEMO_WORK_SHIFT |
                  (uint64_t)bounds.lower << 8 | (uint8_t)~bounds.upper);
}
