/* Where a search was when it was stopped: the line of tests that it was in the middle of. With the
 * bounds that it had proven along that line, others can take over with little lost. Of several
 * threads, only the first leaves a trail. */
#ifndef CORE_KALAH_SEARCH_TRAIL_H
#define CORE_KALAH_SEARCH_TRAIL_H

#include "core/kalah/search/bounds.h"

enum {
    KALAH_TRAIL_STEPS = 48
};

typedef struct {
    kalah_position position;
    int count; /* of the moves that were open, in the order in which they were to be tried */
    uint32_t pits[KALAH_MAX_PITS];
    int32_t odds[KALAH_MAX_PITS]; /* as in a forecast */
} kalah_trail_step;

/* From the root down, for as long as a step had a fair share of the work below it. */
typedef struct {
    int length;
    kalah_trail_step steps[KALAH_TRAIL_STEPS];
} kalah_trail;

#endif
