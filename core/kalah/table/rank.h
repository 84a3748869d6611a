/* Numbering the rows that hold the same number of stones: a minimal perfect hash.
 *
 * Rows are in lexicographic order, the first pit most significant, so rank 0 has every stone in
 * the last pit, and moving stones toward the store always lowers the rank. */
#ifndef CORE_KALAH_TABLE_RANK_H
#define CORE_KALAH_TABLE_RANK_H

#include "core/kalah/rules.h"
#include "core/kalah/table/request.h"

/* The ways to put `stones` in `pits` pits, or UINT64_MAX if too many to count. */
uint64_t kalah_arrangements(int pits, int stones);

/* Valid for the stones of any table within the limits of request.h. */
typedef struct {
    int pits;
    uint32_t rows[KALAH_TABLE_MAX_STONES + 1];
    /* [k][s]: for a row with s stones beyond pit k, the later rows that first differ at pit k. */
    uint32_t later[KALAH_MAX_PITS - 1][KALAH_TABLE_MAX_STONES + 1];
} kalah_ranking;

void kalah_ranking_init(kalah_ranking *ranking, int pits);

/* How many rows come after `row` and share its first `prefix` pits. */
static inline uint32_t kalah_rows_after(const kalah_ranking *ranking, kalah_row row, int prefix) {
    const uint64_t ones = 0x0101010101010101U;
    uint64_t up_to = row * ones; /* byte k: the stones in pits 0 to k */
    uint64_t beyond = (up_to >> 56) * ones - up_to;
    uint32_t count = 0;
#pragma GCC unroll 7
    for (int pit = prefix; pit < KALAH_MAX_PITS - 1; pit++)
        count += ranking->later[pit][kalah_row_pit(beyond, pit)];
    return count;
}

static inline uint32_t kalah_rank(const kalah_ranking *ranking, kalah_row row) {
    return ranking->rows[kalah_row_stones(row)] - 1 - kalah_rows_after(ranking, row, 0);
}

static inline kalah_row kalah_first_row(int pits, int stones) {
    return (kalah_row)stones << 8 * (pits - 1);
}

/* The row of the next rank, or 0 after the last: one stone of the last pit that has any moves back
 * a pit, and the others go to the end. */
static inline kalah_row kalah_next_row(int pits, kalah_row row) {
    if (row <= 0xff)
        return 0;
    int pit = (63 - __builtin_clzll(row)) / 8, stones = kalah_row_pit(row, pit);
    return row - ((kalah_row)stones << 8 * pit) + ((kalah_row)1 << 8 * (pit - 1)) +
           kalah_first_row(pits, stones - 1);
}

/* The first row after `row` that differs from it in the first `prefix` pits, or 0. */
static inline kalah_row kalah_next_prefix(int pits, kalah_row row, int prefix) {
    kalah_row rest = row >> 8 * prefix;
    return kalah_next_row(pits, row + (((kalah_row)kalah_row_stones(rest) - rest) << 8 * prefix));
}

#endif
