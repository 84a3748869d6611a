/* Making the jumps into one row from the rows that link to it.
 *
 * Which of a row's entries allow a jump cannot be predicted, so no branch asks. The row's patterns
 * are listed, unless the ring still has them. The list is filtered for each jump, and one plain
 * loop lands the *hops* that are left:
 *
 *   a hop:  | the entry's index in its row | its pattern after the jump, 18 bits | */
#include <assert.h>

#include "core/peg/table/kernel.h"
#include "core/peg/table/patterns.h"

enum {
    BATCH = 32, /* links that are prepared together, so that their cache misses overlap */
    BATCH_PATTERNS = 2 * PEG_ROW_ENTRIES, /* or fewer links, once so many have been listed */
    MOST_WAITING = 1024,                  /* hops */
    VECTORS = 4,                          /* that are filtered together */
    RUN = 256,                            /* hops that are landed together */
    INDEX_SHIFT = PEG_MAX_LOW_HOLES,
    NO_PATTERN = 1 << PEG_MAX_LOW_HOLES, /* pads a list, and allows no jump */
    CACHE_LINE = 64
};

/* The folds, with sums told apart by size. Each gets a loop of its own. */
typedef enum {
    MARK,
    ADD,
    ADD_WIDE,
    KEEP_LEAST
} action;

/* Appends the hops of one jump, and may write up to a stride past the end that it returns. */
#ifdef VECTOR_AVX2

VECTOR_INLINE uint32_t *append_hops(const peg_moves *moves, const uint32_t *patterns, int count,
                                    const peg_low_jump *jump, uint32_t *to) {
    vec holes = _mm256_set1_epi32((int)jump->holes | NO_PATTERN);
    vec one_way = _mm256_set1_epi32((int)jump->pegs[0]);
    vec other_way = _mm256_set1_epi32((int)jump->pegs[1]);
    vec changes = vec_or(_mm256_slli_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), INDEX_SHIFT),
                         _mm256_set1_epi32((int)jump->flips));
    for (int i = 0; i < count; i += VECTORS * STRIDE) {
        vec lanes[VECTORS];
        unsigned masks[VECTORS];
#pragma GCC unroll 4
        for (int k = 0; k < VECTORS; k++) {
            vec lows = vec_load((const uint8_t *)(patterns + i + k * STRIDE));
            vec pegs = vec_and(lows, holes);
            vec able =
                vec_or(_mm256_cmpeq_epi32(pegs, one_way), _mm256_cmpeq_epi32(pegs, other_way));
            lanes[k] = _mm256_xor_si256(lows, changes);
            masks[k] = _mm256_movemask_ps(_mm256_castsi256_ps(able));
            changes = _mm256_add_epi32(changes, _mm256_set1_epi32(STRIDE << INDEX_SHIFT));
        }
#pragma GCC unroll 4
        for (int k = 0; k < VECTORS; k++)
            to = append_lanes(moves, lanes[k], masks[k], to);
    }
    return to;
}

#else

VECTOR_INLINE uint32_t *append_hops(const peg_moves *moves, const uint32_t *patterns, int count,
                                    const peg_low_jump *jump, uint32_t *to) {
    (void)moves;
    peg_low_jump own = *jump;
    for (int i = 0; i < count; i++) {
        *to = (uint32_t)i << INDEX_SHIFT | (patterns[i] ^ own.flips);
        to += peg_low_jump_fits(&own, patterns[i]);
    }
    return to;
}

#endif

static void list_patterns(const peg_moves *moves, const peg_row *row, uint32_t *patterns) {
    const uint32_t *lows = peg_layout_lows(&moves->layout, row->slice);
    bool sparse = is_sparse(row->entries, row->present);
    int stored = 0;
    for (uint64_t left = row->present; left; left &= left - 1)
        patterns = append_word(moves, lows + 64 * peg_first(left), peg_row_word(row, stored++),
                               sparse, patterns);
    for (int i = 0; i < VECTORS * STRIDE; i++)
        patterns[i] = NO_PATTERN;
}

/* A run of hops, taken apart by vectors so that landing one is little more than loads. */
typedef struct {
    uint32_t lower[RUN], upper[RUN]; /* the halves of the pattern */
    uint32_t byte[RUN], bit[RUN];    /* where the value is */
} hop_fields;

VECTOR_INLINE void take_apart(const uint32_t *hops, size_t count, uint32_t width, action how,
                              hop_fields *restrict fields) {
    size_t padded = round_up(count, STRIDE);
    assert(padded >= count);
    for (size_t i = 0; i < padded; i++) {
        fields->lower[i] = hops[i] % PEG_HALF_PATTERNS;
        fields->upper[i] = hops[i] / PEG_HALF_PATTERNS % PEG_HALF_PATTERNS;
        if (how == ADD || how == KEEP_LEAST) {
            fields->byte[i] = (hops[i] >> INDEX_SHIFT) * width / 8;
            fields->bit[i] = (hops[i] >> INDEX_SHIFT) * width % 8;
        }
    }
}

VECTOR_INLINE size_t arrival_of(const peg_moves *moves, const peg_slice *slice, int symmetry,
                                const hop_fields *fields, size_t i) {
    const uint32_t(*images)[PEG_HALF_PATTERNS] = moves->low_images[symmetry];
    uint32_t lower = fields->lower[i], upper = fields->upper[i];
    return symmetry ? peg_layout_entry(&moves->layout, slice, images[0][lower] ^ images[1][upper])
                    : peg_layout_entry_of_halves(&moves->layout, slice, lower, upper);
}

VECTOR_INLINE void land_hop(const peg_row *row, const uint32_t *hops, const hop_fields *fields,
                            size_t i, size_t entry, peg_arrivals *restrict arrivals, action how) {
    if (how == MARK) {
        arrivals->marks[entry] = 1;
    } else if (how == ADD_WIDE) {
        peg_total value = peg_row_value(row, (int)(hops[i] >> INDEX_SHIFT));
        uint64_t *sum = &arrivals->sums[entry];
        arrivals->carries[entry] +=
            (uint64_t)(value >> 64) + __builtin_add_overflow(*sum, (uint64_t)value, sum);
    } else {
        uint64_t value =
            load_u64(row->values + fields->byte[i]) >> fields->bit[i] & (peg_bit(row->width) - 1);
        if (how == ADD)
            arrivals->sums[entry] += value;
        else
            arrivals->marks[entry] = MAX(arrivals->marks[entry], (uint8_t)~value);
    }
}

VECTOR_INLINE void land_run(const peg_moves *moves, peg_row row, const uint32_t *hops, size_t count,
                            int symmetry, peg_arrivals *restrict arrivals, action how) {
    hop_fields fields;
    take_apart(hops, count, row.width, how, &fields);
    const peg_slice *slice = arrivals->slice;
    size_t i = 0;
    for (; i + STRIDE <= count; i += STRIDE) {
        size_t entries[STRIDE];
#pragma GCC unroll 8
        for (int k = 0; k < STRIDE; k++)
            entries[k] = arrival_of(moves, slice, symmetry, &fields, i + k);
        vec_loads_first();
#pragma GCC unroll 8
        for (int k = 0; k < STRIDE; k++)
            land_hop(&row, hops, &fields, i + k, entries[k], arrivals, how);
    }
    for (; i < count; i++)
        land_hop(&row, hops, &fields, i, arrival_of(moves, slice, symmetry, &fields, i), arrivals,
                 how);
}

VECTOR_INLINE void land_as(const peg_moves *moves, const peg_row *row, const uint32_t *hops,
                           size_t count, int symmetry, peg_arrivals *arrivals, action how) {
    for (size_t first = 0; first < count; first += RUN)
        if (symmetry)
            land_run(moves, *row, hops + first, MIN(count - first, RUN), symmetry, arrivals, how);
        else
            land_run(moves, *row, hops + first, MIN(count - first, RUN), 0, arrivals, how);
}

/* Kept apart from its caller, so that its loops have all the registers. */
static __attribute__((noinline)) void land(const peg_sweep *sweep, const peg_row *row,
                                           const uint32_t *hops, size_t count, int symmetry,
                                           peg_arrivals *arrivals) {
    if (sweep->fold == PEG_NO_VALUE)
        land_as(sweep->moves, row, hops, count, symmetry, arrivals, MARK);
    else if (sweep->fold == PEG_LEAST)
        land_as(sweep->moves, row, hops, count, symmetry, arrivals, KEEP_LEAST);
    else if (sweep->wide)
        land_as(sweep->moves, row, hops, count, symmetry, arrivals, ADD_WIDE);
    else
        land_as(sweep->moves, row, hops, count, symmetry, arrivals, ADD);
}

/* Hops that wait to be landed, in runs that each come from one link. Landing them later than they
 * are written spares the processor from reading what it is still storing. */
typedef struct {
    size_t count, run_count;
    struct {
        const peg_link *link;
        size_t end;
    } runs[BATCH];
    uint32_t hops[MOST_WAITING + PEG_ROW_ENTRIES + STRIDE];
} hop_queue;

static void land_all(const peg_sweep *sweep, const peg_feeds *feeds, hop_queue *queue,
                     peg_arrivals *arrivals) {
    memset(queue->hops + queue->count, 0, STRIDE * sizeof *queue->hops);
    for (size_t run = 0, first = 0; run < queue->run_count; first = queue->runs[run++].end) {
        const peg_link *link = queue->runs[run].link;
        const peg_parent *parent = &feeds->parents.items[link->row];
        peg_row row = {.width = parent->width, .values = parent->values};
        land(sweep, &row, queue->hops + first, queue->runs[run].end - first, link->symmetry,
             arrivals);
    }
    queue->count = queue->run_count = 0;
}

static inline uint32_t *patterns_at(const peg_ring *ring, uint64_t place) {
    return ring->patterns + (place & (ring->size - 1));
}

static void follow(const peg_sweep *sweep, const peg_feeds *feeds, const peg_link *link,
                   hop_queue *queue, peg_arrivals *arrivals) {
    const peg_move *move = &sweep->direction->moves[link->move];
    const peg_low_jump *jumps = sweep->direction->jumps + move->first_jump;
    const peg_parent *parent = &feeds->parents.items[link->row];
    const uint32_t *patterns = patterns_at(&feeds->ring, parent->listed_at);
    for (int jump = 0; jump < move->jump_count;) {
        if (queue->count >= MOST_WAITING)
            land_all(sweep, feeds, queue, arrivals);
        uint32_t *end = queue->hops + queue->count;
        do
            end = append_hops(sweep->moves, patterns, parent->entries, &jumps[jump++], end);
        while (jump < move->jump_count && end < queue->hops + MOST_WAITING);
        queue->count = end - queue->hops;
        /* Without values, hops need nothing of their link but its symmetry. */
        queue->run_count -= sweep->fold == PEG_NO_VALUE && queue->run_count &&
                            queue->runs[queue->run_count - 1].link->symmetry == link->symmetry;
        queue->runs[queue->run_count].link = link;
        queue->runs[queue->run_count++].end = queue->count;
    }
}

static bool list_parent(const peg_sweep *sweep, peg_parent *parent, peg_ring *ring) {
    peg_row row;
    if (!peg_row_read(&sweep->moves->layout, parent->blocks, parent->index, &row) ||
        (sweep->fold == PEG_LEAST && row.width > 8))
        return false;
    parent->entries = row.entries;
    parent->width = row.width;
    parent->values = row.values;
    parent->listed_at = ring->end;
    list_patterns(sweep->moves, &row, patterns_at(ring, ring->end));
    ring->end += round_up(row.entries, VECTORS * STRIDE);
    return true;
}

static inline void prefetch(const void *first) {
    for (int line = 0; line < 4; line++)
        __builtin_prefetch((const uint8_t *)first + line * CACHE_LINE);
}

/* Sees that the parents of some of the first links are listed, and stay so until the next batch.
 * Returns how many links that is, or 0 if one is malformed. */
static size_t prepare_batch(const peg_sweep *sweep, peg_feeds *feeds, const peg_link *links,
                            size_t count) {
    peg_ring *ring = &feeds->ring;
    uint64_t begun = ring->end, oldest = begun + BATCH_PATTERNS + PEG_RING_SLACK - ring->size;
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(&feeds->parents.items[links[i].row]);
    size_t taken = 0;
    for (; taken < count && ring->end < begun + BATCH_PATTERNS; taken++) {
        peg_parent *parent = &feeds->parents.items[links[taken].row];
        if (links[taken].move >= sweep->direction->count ||
            links[taken].symmetry >= sweep->moves->layout.symmetry_count)
            return 0;
        if (parent->listed_at >= oldest)
            prefetch(patterns_at(ring, parent->listed_at));
        else if (!list_parent(sweep, parent, ring))
            return 0;
        if (parent->values)
            prefetch(parent->values);
    }
    return taken;
}

bool VECTOR_NAME(peg_gather)(const peg_sweep *sweep, peg_feeds *feeds, peg_feed_group group,
                             peg_arrivals *arrivals) {
    hop_queue queue;
    queue.count = queue.run_count = 0;
    for (size_t done = 0, size; done < group.count; done += size) {
        const peg_link *links = feeds->links + group.first + done;
        size = prepare_batch(sweep, feeds, links, MIN(group.count - done, BATCH));
        if (size == 0)
            return false;
        for (size_t i = 0; i < size; i++)
            follow(sweep, feeds, &links[i], &queue, arrivals);
        land_all(sweep, feeds, &queue, arrivals);
    }
    return true;
}
