/* Making one row from the rows that link to it. */
#include "core/base/vector.h"
#include "core/peg/table/kernel.h"

enum {
    BATCH = 32, /* rows that are fetched together, so that their cache misses overlap */
    STRIDE = 8, /* the patterns in a vector */
    CACHE_LINE = 64
};

/* The folds, with sums told apart by size. Each gets a loop of its own. */
typedef enum {
    MARK,
    ADD,
    ADD_WIDE,
    KEEP_LEAST
} action;

VECTOR_INLINE void arrive(peg_arrivals *arrivals, unsigned entry, const peg_row *row, int index,
                          action how) {
    arrivals->seen[entry] = 1;
    if (how == MARK)
        return;
    uint64_t *slot = &arrivals->values[entry];
    if (how == ADD_WIDE) {
        peg_total value = peg_row_value(row, index);
        arrivals->carries[entry] +=
            (uint64_t)(value >> 64) + __builtin_add_overflow(*slot, (uint64_t)value, slot);
        return;
    }
    uint64_t value = peg_row_bits(row, (size_t)index * row->width, row->width);
    *slot = how == ADD ? *slot + value : MAX(*slot, ~value);
}

/* The first bit of a word, or something from 0 to 64 if it has none. */
VECTOR_INLINE unsigned first_or_any(uint64_t word) {
#ifdef VECTOR_AVX2
    return _tzcnt_u64(word);
#else
    return peg_first(word | peg_bit(63));
#endif
}

/* Lists the patterns of a row's entries. A loop that stopped at each word's last bit would be
 * mispredicted once a word, so this writes STRIDE at a time and the next word overwrites the
 * surplus. */
VECTOR_INLINE void list_patterns(const peg_layout *layout, const peg_row *row,
                                 uint32_t *restrict patterns) {
    const uint32_t *slice = peg_layout_lows(layout, row->slice);
    int stored = 0;
    for (uint64_t left = row->present; left; left &= left - 1) {
        const uint32_t *lows = slice + 64 * peg_first(left);
        uint64_t word = peg_row_word(row, stored++);
        uint32_t *next = patterns;
        patterns += peg_count(word);
        do {
#pragma GCC unroll 8
            for (int i = 0; i < STRIDE; i++, word &= word - 1)
                *next++ = lows[first_or_any(word)];
        } while (word);
    }
    memset(patterns, 0, STRIDE * sizeof *patterns);
}

/* Which of up to 64 patterns allow a jump. It looks at whole strides of them. */
VECTOR_INLINE uint64_t able_among(const uint32_t *patterns, int count, const peg_low_jump *jump) {
    uint64_t able = 0;
#ifdef VECTOR_AVX2
    __m256i holes = _mm256_set1_epi32((int)jump->holes), pegs = _mm256_set1_epi32((int)jump->pegs);
    for (int i = 0; i < count; i += STRIDE) {
        __m256i lows = _mm256_loadu_si256((const __m256i *)(patterns + i));
        __m256i fits = _mm256_cmpeq_epi32(_mm256_and_si256(lows, holes), pegs);
        able |= (uint64_t)_mm256_movemask_ps(_mm256_castsi256_ps(fits)) << i;
    }
#else
    for (int i = 0; i < count; i++)
        able |= (uint64_t)((patterns[i] & jump->holes) == jump->pegs) << i;
#endif
    return able & UINT64_MAX >> (64 - count);
}

VECTOR_INLINE void make_jump(const peg_moves *moves, peg_row row, const uint32_t *patterns,
                             const peg_low_jump *jump, int symmetry,
                             peg_arrivals *restrict arrivals, action how) {
    const peg_slice *slice = arrivals->slice;
    uint32_t flips = jump->flips[symmetry];
    uint64_t touched = 0;
    for (int first = 0; first < row.entries; first += 64) {
        uint64_t able = able_among(patterns + first, MIN(row.entries - first, 64), jump);
        for (; able; able &= able - 1) {
            unsigned index = first + peg_first(able);
            uint32_t low = patterns[index];
            if (symmetry)
                low = peg_moves_low_image(moves, symmetry, low);
            unsigned entry = peg_layout_entry(&moves->layout, slice, low ^ flips);
            touched |= peg_bit(entry / 64);
            arrive(arrivals, entry, &row, index, how);
        }
    }
    arrivals->touched |= touched;
}

VECTOR_INLINE void follow(const peg_sweep *sweep, const peg_link *link, const peg_row *row,
                          peg_arrivals *arrivals, action how) {
    const peg_move *move = &sweep->direction->moves[link->move];
    const peg_low_jump *jumps = sweep->direction->jumps + move->first_jump;
    uint32_t patterns[PEG_ROW_ENTRIES + STRIDE];
    list_patterns(&sweep->moves->layout, row, patterns);
    for (int jump = 0; jump < move->jump_count; jump++)
        make_jump(sweep->moves, *row, patterns, &jumps[jump], link->symmetry, arrivals, how);
}

static bool fetch(const peg_sweep *sweep, const peg_feed *feed, peg_row *row) {
    const peg_layout *layout = &sweep->moves->layout;
    if (feed->link.move >= sweep->direction->count ||
        feed->link.symmetry >= layout->symmetry_count ||
        !peg_row_read(layout, feed->source, feed->link.row, row))
        return false;
    for (int offset = 0; offset < row->entries * row->width / 8; offset += CACHE_LINE)
        __builtin_prefetch(row->values + offset);
    return true;
}

bool VECTOR_NAME(peg_gather)(const peg_sweep *sweep, const peg_feed *feeds, size_t count,
                             peg_arrivals *arrivals) {
    for (size_t first = 0; first < count; first += BATCH) {
        const peg_feed *batch = feeds + first;
        size_t size = MIN(count - first, BATCH);
        peg_row rows[BATCH];
        for (size_t i = 0; i < size; i++)
            if (!fetch(sweep, &batch[i], &rows[i]))
                return false;
        for (size_t i = 0; i < size; i++) {
            if (sweep->fold == PEG_NO_VALUE)
                follow(sweep, &batch[i].link, &rows[i], arrivals, MARK);
            else if (sweep->fold == PEG_LEAST)
                follow(sweep, &batch[i].link, &rows[i], arrivals, KEEP_LEAST);
            else if (sweep->wide)
                follow(sweep, &batch[i].link, &rows[i], arrivals, ADD_WIDE);
            else
                follow(sweep, &batch[i].link, &rows[i], arrivals, ADD);
        }
    }
    return true;
}

/* Turns 64 bytes, each 0 or 1, into bits: the product moves eight of them into its top byte. */
static inline uint64_t pack_flags(const uint8_t *flags) {
    uint64_t word = 0;
    for (int i = 0; i < 64; i += 8)
        word |= load_u64(flags + i) * 0x0102040810204080U >> 56 << i;
    return word;
}

static void collect_entries(const peg_sweep *sweep, const peg_arrivals *arrivals,
                            const peg_row *filter, peg_new_row *row) {
    bool keeps_all = filter && sweep->fold == PEG_LEAST;
    uint64_t words = arrivals->touched & UINT64_MAX >> (64 - row->slice->words);
    row->present = 0;
    row->entries = 0;
    int stored = 0;
    for (uint64_t left = filter ? filter->present : words; left; left &= left - 1) {
        int at = peg_first(left);
        uint64_t word = filter ? peg_row_word(filter, stored++) : UINT64_MAX;
        if (!keeps_all)
            word &= pack_flags(arrivals->seen + 64 * at);
        row->words[at] = word;
        row->present |= (uint64_t)(word != 0) << at;
        row->entries += peg_count(word);
    }
}

static void collect_values(const peg_sweep *sweep, const peg_arrivals *arrivals, peg_new_row *row) {
    bool least = sweep->fold == PEG_LEAST, wide = sweep->wide;
    uint64_t all_pegs = ~(uint64_t)sweep->pegs, any_value = 1, any_carry = 0;
    int index = 0;
    for (uint64_t left = row->present; left; left &= left - 1) {
        int at = peg_first(left);
        for (uint64_t word = row->words[at]; word; word &= word - 1, index++) {
            int entry = 64 * at + peg_first(word);
            uint64_t value = arrivals->values[entry];
            any_value |= row->values[index] = least ? ~MAX(value, all_pegs) : value;
            if (wide)
                any_carry |= row->carries[index] = arrivals->carries[entry];
        }
    }
    row->width = any_carry ? 128 - __builtin_clzll(any_carry) : 64 - __builtin_clzll(any_value);
    if (!wide && row->width > PEG_NARROW_BITS)
        memset(row->carries, 0, index * sizeof *row->carries);
}

static void clear(const peg_sweep *sweep, peg_arrivals *arrivals) {
    for (; arrivals->touched; arrivals->touched &= arrivals->touched - 1) {
        int first = 64 * peg_first(arrivals->touched);
        memset(arrivals->seen + first, 0, 64);
        if (sweep->fold != PEG_NO_VALUE)
            memset(arrivals->values + first, 0, 64 * sizeof *arrivals->values);
        if (sweep->wide)
            memset(arrivals->carries + first, 0, 64 * sizeof *arrivals->carries);
    }
}

void VECTOR_NAME(peg_collect)(const peg_sweep *sweep, peg_arrivals *arrivals, const peg_row *filter,
                              peg_new_row *row) {
    collect_entries(sweep, arrivals, filter, row);
    row->width = 0;
    if (sweep->fold != PEG_NO_VALUE)
        collect_values(sweep, arrivals, row);
    clear(sweep, arrivals);
}
