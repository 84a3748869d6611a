/* Cutting a level of a peg table into sectors of about equal load, before it is made. */
#ifndef COORDINATOR_PEG_CUT_H
#define COORDINATOR_PEG_CUT_H

#include "core/base/array.h"
#include "core/peg/table/messages.h"

enum {
    PEG_JOBS_A_THREAD = 2 /* at least, so that little is left when the first thread runs out */
};

/* Each sector's first key and end, in order. */
typedef ARRAY(uint64_t) peg_bounds;

/* The load of a sector when a level of `level_load` is shared among `threads`. */
uint64_t peg_cut_load(uint64_t level_load, bool has_values, int threads, uint64_t memory);

/* How many sectors of at most that load it takes. A step lasts as long as its busiest thread, so if
 * there are more than `threads`, there are equally many for each. */
uint64_t peg_cut_pieces(uint64_t level_load, uint64_t sector_load, int threads);

/* Covers every key with at most `pieces` sectors, going by the samples that its source's sectors
 * drew for the next level, or for their `complement`. `sources` may be NULL. */
cairn_status peg_cut(const Cairn__PegSectors *sources, bool complement, uint64_t pieces,
                     peg_bounds *bounds, cairn_error *error);

#endif
