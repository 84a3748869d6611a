/* Sowing a whole pit at once, by adding packed rows: the fast twin of kalah_play's first half.
 * What a sowing does to the mover's row does not depend on the waiter's, so it is given alone. */
#ifndef CORE_KALAH_SOWING_H
#define CORE_KALAH_SOWING_H

#include "core/kalah/rules.h"

typedef struct {
    kalah_row row;   /* the mover's row afterwards, before any capture */
    kalah_row spill; /* what is added to the waiter's row */
    int gain;        /* stones dropped in the store */
    int last;        /* where the last stone fell: a pit of the mover's, `pits` for the store, or
                        more for the waiter's side */
} kalah_sowing;

/* One stone in each of the first `count` pits. */
static inline kalah_row kalah_ones(int count) {
    static const kalah_row ones[] = {0,
                                     0x01,
                                     0x0101,
                                     0x010101,
                                     0x01010101,
                                     0x0101010101,
                                     0x010101010101,
                                     0x01010101010101,
                                     0x0101010101010101};
    return ones[count];
}

static inline kalah_row kalah_row_without(kalah_row row, int pit) {
    return row & ~((kalah_row)0xff << 8 * pit);
}

/* `pit` must not be empty. */
static inline kalah_sowing kalah_sow(int pits, kalah_row row, int pit) {
    int last = pit + kalah_row_pit(row, pit), laps = 0;
    for (; last > 2 * pits; laps++)
        last -= 2 * pits + 1;
    /* Every place from the first pit to `last` gets a stone, but for those up to `pit`. */
    kalah_row lapped = (kalah_row)laps * kalah_ones(pits);
    kalah_row sown = lapped + kalah_ones(last < pits ? last + 1 : pits) - kalah_ones(pit + 1);
    return (kalah_sowing){.row = kalah_row_without(row, pit) + sown,
                          .spill = lapped + kalah_ones(last > pits ? last - pits : 0),
                          .gain = laps + (last >= pits),
                          .last = last};
}

/* Whether the last stone fell in an empty pit of the mover's; pit `pits - 1 - last` is opposite. */
static inline bool kalah_lands_in_empty_pit(int pits, const kalah_sowing *sowing) {
    return sowing->last < pits && kalah_row_pit(sowing->row, sowing->last) == 1;
}

#endif
