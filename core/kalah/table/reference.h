/* The plain solver: one position at a time, by kalah_play, a byte a position in memory. It is what
 * the kernel is tested against, and the benchmark's baseline. */
#ifndef CORE_KALAH_TABLE_REFERENCE_H
#define CORE_KALAH_TABLE_REFERENCE_H

#include "core/kalah/table/summary.h"

typedef struct kalah_reference kalah_reference;

/* Solves every position with up to `stones` in play. */
cairn_status kalah_reference_solve(const kalah_rules *rules, int stones,
                                   kalah_reference **reference, cairn_error *error);
void kalah_reference_free(kalah_reference *reference);

int kalah_reference_take(const kalah_reference *reference, kalah_position position);
/* Of all its layers. */
const kalah_summary *kalah_reference_summary(const kalah_reference *reference);

#endif
