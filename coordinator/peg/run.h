/* One step of a peg table while it is being taken.
 *
 * First a *link* job for each sector of the step's source finds which of the new sectors its rows
 * lead to. Then a *gather* job for each new sector makes it, reading only the sectors that link to
 * it. Links are scratch; each gathered sector is committed with a record, so a restart keeps it.
 *
 * A finished step is *mended* by the same jobs, for those of its sectors that are lost. */
#ifndef COORDINATOR_PEG_RUN_H
#define COORDINATOR_PEG_RUN_H

#include "coordinator/peg/cut.h"
#include "coordinator/plan.h"
#include "core/peg/table/schedule.h"

/* A run of links in the output of a link job. */
typedef struct {
    size_t source;
    uint64_t first, count;
} peg_inflow;

/* A sector of the step. */
typedef struct {
    Cairn__PegSector range;
    Cairn__PegSector *made; /* NULL until it is */
    peg_tally before;       /* what it held, if it is being mended */
    ARRAY(peg_inflow) inflows;
    uint64_t links;
    bool sent; /* its turn for a gather job has come */
} peg_target;

/* The blocks of a sector of the source. Many jobs name each. */
typedef struct {
    db_key rows, values, links;
} peg_source_keys;

typedef struct {
    task *host;
    const peg_manifest *manifest;
    peg_step step, source, filter;
    bool filtered, seeded, mending;
    bool has_values; /* false also if only rows are being mended */
    uint64_t sector_load;
    int even_among; /* the threads that are each to get as many sectors */

    Cairn__PegSectors *sources;
    peg_source_keys *source_keys;
    size_t source_count;
    peg_target *targets;
    size_t target_count;

    /* The targets that were not yet made when the run began. */
    ARRAY(peg_target *) open;
    peg_bounds open_bounds;

    size_t links_sent, links_left, gathers_sent, gathers_left;
    peg_tally tally; /* of the sectors that are made */

    /* The last job handed out points into these. */
    buffer spec;
    ARRAY(db_key) inputs;
} peg_run;

/* Begins the manifest's next step, or picks it up. `sector_load` is 0 for the usual. Free the run
 * whether or not this succeeds. */
cairn_status peg_run_begin(task *host, const peg_manifest *manifest, peg_step step,
                           uint64_t sector_load, peg_run *run, cairn_error *error);
/* Begins to make again the sectors of a finished step that have lost a block of a `wanted` kind. */
cairn_status peg_run_begin_mending(task *host, const peg_manifest *manifest, peg_step step,
                                   peg_kept wanted, peg_run *run, cairn_error *error);
void peg_run_free(peg_run *run);

/* As a plan's functions of the same names. */
cairn_status peg_run_next(peg_run *run, plan_job *job, cairn_error *error);
cairn_status peg_run_accept(peg_run *run, const plan_result *result, cairn_error *error);

static inline bool peg_run_is_over(const peg_run *run) {
    return run->links_left == 0 && run->gathers_left == 0;
}

/* Frees its links and, unless it was mending, writes the list of the step's sectors in place of the
 * records of its progress. */
cairn_status peg_run_end(peg_run *run, cairn_error *error);

/* As peg_sectors_read, for a step that may not be committed yet. */
cairn_status peg_run_sectors(const task *host, const peg_manifest *manifest, peg_step step,
                             Cairn__PegSectors **sectors, cairn_error *error);
/* Which of a sector's own blocks are lost. */
peg_kept peg_run_lost(const task *host, const peg_manifest *manifest, peg_step step,
                      const Cairn__PegSector *sector);

/* Fails, for a mended sector that is not what it was. */
cairn_status peg_run_differs(const peg_run *run, cairn_error *error);

/* Whether a target can hold anything, once every link is known. */
static inline bool peg_run_needs_job(const peg_run *run, const peg_target *target) {
    return target->links || run->seeded || run->step.pass == PEG_FEWEST;
}

#endif
