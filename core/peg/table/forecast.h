/* Estimating a table's size before it is built, and how far a build has come.
 *
 * The logarithm of a level's size is close to a parabola in the number of jumps, so the first
 * levels foretell the rest. The total is usually right within a factor of two. */
#ifndef CORE_PEG_TABLE_FORECAST_H
#define CORE_PEG_TABLE_FORECAST_H

#include "core/peg/table/manifest.h"

typedef struct {
    double positions; /* that the build visits, up to symmetry */
    double disk;      /* the most bytes that it holds at once */
    double rows;      /* of the largest level */
    double seconds;   /* on one thread of a recent processor */
} peg_forecast;

/* Turns an estimate into a number that is not negative, and that JSON can hold. */
static inline uint64_t peg_forecast_round(double estimate) {
    return estimate < 0 ? 0 : (uint64_t)(estimate < 0x1p62 ? estimate : 0x1p62);
}

/* The working memory that the build would use if it had no budget. */
uint64_t peg_forecast_memory(const peg_forecast *forecast, int threads);

/* Goes by the position classes alone: quick, and never too few positions by much. */
peg_forecast peg_forecast_worst(const peg_manifest *manifest);
/* Walks the first levels, which takes tens of milliseconds. */
cairn_status peg_forecast_make(const peg_manifest *manifest, peg_forecast *forecast,
                               cairn_error *error);

/* The positions that the finished steps have handled, and an estimate of those of all steps. */
void peg_forecast_progress(const peg_manifest *manifest, uint64_t *done, uint64_t *total);

#endif
