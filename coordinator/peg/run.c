/* A step's sectors and the records of its progress. jobs.c has its jobs. */
#include "coordinator/peg/run.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/base/random.h"

cairn_status peg_run_sectors(const task *host, const peg_manifest *manifest, peg_step step,
                             Cairn__PegSectors **sectors, cairn_error *error) {
    *sectors = NULL;
    if (!peg_manifest_has_sectors(manifest, step))
        return CAIRN_OK;
    cairn_status read = task_get_message(host, peg_sectors_key(&manifest->name, step).text,
                                         &cairn__peg_sectors__descriptor, sectors, error);
    return peg_sectors_check(manifest, step, read, sectors, error);
}

peg_kept peg_run_lost(const task *host, const peg_manifest *manifest, peg_step step,
                      const Cairn__PegSector *sector) {
    const peg_table_name *name = &manifest->name;
    return (peg_kept){.rows = step.pass != PEG_FEWEST &&
                              task_is_lost(host, peg_rows_key(name, step, sector).text),
                      .values = task_is_lost(host, peg_values_key(name, step, sector).text)};
}

static cairn_status copy_bounds(const Cairn__PegSectors *sectors, peg_bounds *bounds,
                                cairn_error *error) {
    for (size_t i = 0; sectors && i < sectors->n_sectors; i++) {
        const Cairn__PegSector *sector = sectors->sectors[i];
        if (sector->first >= sector->end || (i > 0 && sector->first < sectors->sectors[i - 1]->end))
            return FAIL(error, CAIRN_DAMAGED, "a peg table is damaged: its sectors overlap");
        if (!ARRAY_PUSH(bounds, sector->first) || !ARRAY_PUSH(bounds, sector->end))
            return OUT_OF_MEMORY(error);
    }
    return CAIRN_OK;
}

static bool is_complement(const peg_run *run) {
    return run->source.pass != run->step.pass;
}

/* The load that the step will have if it grows as its source did. */
static uint64_t expected_load(const peg_run *run) {
    if (!run->source_count)
        return 0;
    uint64_t load = peg_tally_load(peg_manifest_tally(run->manifest, run->source));
    const peg_tally *earlier = peg_manifest_tally(run->manifest, peg_step_before(run->source));
    if (!earlier || is_complement(run))
        return load;
    double growth = (double)load / (double)MAX(peg_tally_load(earlier), 1);
    return (uint64_t)((double)load * MAX(growth, 1));
}

/* Takes the sectors from an earlier run of the step, else from its filter, else cuts new ones. */
static cairn_status find_bounds(peg_run *run, peg_bounds *bounds, bool *resumed,
                                cairn_error *error) {
    Cairn__PegSectors *sectors = NULL;
    cairn_status status = task_get_message(run->host, peg_unfinished_key(&run->manifest->name).text,
                                           &cairn__peg_sectors__descriptor, &sectors, error);
    *resumed = status == CAIRN_OK;
    if (status == CAIRN_MISSING && !run->filtered)
        return peg_cut(run->sources, is_complement(run),
                       peg_cut_pieces(expected_load(run), run->sector_load, run->even_among),
                       bounds, error);
    if (status == CAIRN_MISSING)
        status = peg_run_sectors(run->host, run->manifest, run->filter, &sectors, error);
    if (status == CAIRN_OK)
        status = copy_bounds(sectors, bounds, error);
    peg_sectors_free(sectors);
    return status;
}

static cairn_status make_targets(peg_run *run, const peg_bounds *bounds, cairn_error *error) {
    run->targets = calloc(bounds->count / 2 + 1, sizeof *run->targets);
    if (!run->targets)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i + 1 < bounds->count; i += 2) {
        Cairn__PegSector *range = &run->targets[run->target_count++].range;
        cairn__peg_sector__init(range);
        range->first = bounds->items[i];
        range->end = bounds->items[i + 1];
    }
    return CAIRN_OK;
}

/* A sector that has lost a block, or whose rows a repair deleted, counts as not made. */
static cairn_status read_made(peg_run *run, cairn_error *error) {
    for (peg_target *target = run->targets; target < run->targets + run->target_count; target++) {
        peg_kept lost = peg_run_lost(run->host, run->manifest, run->step, &target->range);
        if (lost.rows || lost.values)
            continue;
        db_key key = peg_unfinished_sector_key(&run->manifest->name, &target->range);
        cairn_status status = task_get_message(run->host, key.text, &cairn__peg_sector__descriptor,
                                               &target->made, error);
        if (status == CAIRN_MISSING)
            continue;
        TRY(status);
        peg_tally tally = peg_tally_read(target->made->tally);
        key = peg_rows_key(&run->manifest->name, run->step, &target->range);
        if (tally.rows && !task_has_block(run->host, key.text)) {
            cairn__peg_sector__free_unpacked(target->made, NULL);
            target->made = NULL;
            continue;
        }
        TRY(peg_tally_add(&run->tally, &tally, error));
    }
    return CAIRN_OK;
}

/* Writes a list of the targets' ranges, or of the sectors that were made and are not empty. */
static cairn_status put_sectors(const peg_run *run, db_key key, bool made, cairn_error *error) {
    Cairn__PegSectors list = CAIRN__PEG_SECTORS__INIT;
    list.sectors = calloc(run->target_count + 1, sizeof *list.sectors);
    if (!list.sectors)
        return OUT_OF_MEMORY(error);
    for (peg_target *target = run->targets; target < run->targets + run->target_count; target++)
        if (!made || (target->made && peg_tally_read(target->made->tally).rows))
            list.sectors[list.n_sectors++] = made ? target->made : &target->range;
    if (list.n_sectors)
        task_put_message(run->host, key.text, &list.base);
    free(list.sectors);
    return CAIRN_OK;
}

static cairn_status open_target(peg_run *run, peg_target *target, cairn_error *error) {
    if (!ARRAY_PUSH(&run->open, target) || !ARRAY_PUSH(&run->open_bounds, target->range.first) ||
        !ARRAY_PUSH(&run->open_bounds, target->range.end))
        return OUT_OF_MEMORY(error);
    run->gathers_left += peg_run_needs_job(run, target);
    run->links_left = run->source_count;
    return CAIRN_OK;
}

/* Links depend on which targets are open, so their keys do too. */
static cairn_status name_sources(peg_run *run, cairn_error *error) {
    run->source_keys = calloc(run->source_count + 1, sizeof *run->source_keys);
    if (!run->source_keys)
        return OUT_OF_MEMORY(error);
    uint64_t hash = 0;
    for (size_t i = 0; i < run->open_bounds.count; i++)
        hash = mix64(hash ^ run->open_bounds.items[i]);
    const peg_table_name *name = &run->manifest->name;
    for (size_t i = 0; i < run->source_count; i++) {
        const Cairn__PegSector *sector = run->sources->sectors[i];
        run->source_keys[i] = (peg_source_keys){
            peg_rows_key(name, run->source, sector), peg_values_key(name, run->source, sector),
            db_key_of("%s/links/%016" PRIx64 "-%016" PRIx64 "/%016" PRIx64,
                      peg_sectors_key(name, run->step).text, sector->first, sector->end, hash)};
    }
    return CAIRN_OK;
}

static cairn_status prepare(task *host, const peg_manifest *manifest, peg_step step,
                            uint64_t sector_load, peg_run *run, cairn_error *error) {
    *run = (peg_run){.host = host, .manifest = manifest, .step = step, .sector_load = sector_load};
    peg_set seeds[PEG_MAX_HOLES];
    run->seeded = peg_step_seeds(&manifest->id, step, seeds) > 0;
    run->has_values = peg_pass_fold(&manifest->id, step.pass) != PEG_NO_VALUE;
    run->source = peg_schedule_source(manifest, step);
    run->filtered = peg_schedule_filter(manifest, step, &run->filter);
    TRY(peg_run_sectors(host, manifest, run->source, &run->sources, error));
    run->source_count = run->sources ? run->sources->n_sectors : 0;
    run->even_among = sector_load ? 1 : MAX(task_threads(host), 1);
    if (!sector_load)
        run->sector_load = peg_cut_load(expected_load(run), run->has_values, task_threads(host),
                                        task_memory(host));
    return CAIRN_OK;
}

static cairn_status open_unmade(peg_run *run, peg_bounds *bounds, cairn_error *error) {
    bool resumed;
    TRY(find_bounds(run, bounds, &resumed, error));
    TRY(make_targets(run, bounds, error));
    if (resumed)
        TRY(read_made(run, error));
    else if (run->target_count > 1)
        TRY(put_sectors(run, peg_unfinished_key(&run->manifest->name), false, error));
    for (size_t i = 0; i < run->target_count; i++)
        if (!run->targets[i].made)
            TRY(open_target(run, &run->targets[i], error));
    return name_sources(run, error);
}

cairn_status peg_run_begin(task *host, const peg_manifest *manifest, peg_step step,
                           uint64_t sector_load, peg_run *run, cairn_error *error) {
    TRY(prepare(host, manifest, step, sector_load, run, error));
    if (!run->sources && !run->seeded && step.pass != PEG_FEWEST)
        return CAIRN_OK; /* nothing leads here */
    peg_bounds bounds = {0};
    cairn_status status = open_unmade(run, &bounds, error);
    free(bounds.items);
    return status;
}

static cairn_status open_lost(peg_run *run, const Cairn__PegSectors *sectors, peg_kept wanted,
                              peg_bounds *bounds, cairn_error *error) {
    TRY(copy_bounds(sectors, bounds, error));
    TRY(make_targets(run, bounds, error));
    for (size_t i = 0; sectors && i < run->target_count; i++) {
        peg_kept lost = peg_run_lost(run->host, run->manifest, run->step, sectors->sectors[i]);
        run->targets[i].before = peg_tally_read(sectors->sectors[i]->tally);
        if ((lost.rows && wanted.rows) || (lost.values && wanted.values))
            TRY(open_target(run, &run->targets[i], error));
    }
    return name_sources(run, error);
}

cairn_status peg_run_begin_mending(task *host, const peg_manifest *manifest, peg_step step,
                                   peg_kept wanted, peg_run *run, cairn_error *error) {
    TRY(prepare(host, manifest, step, 0, run, error));
    run->mending = true;
    run->has_values = wanted.values;
    Cairn__PegSectors *sectors;
    TRY(peg_run_sectors(host, manifest, step, &sectors, error));
    peg_bounds bounds = {0};
    cairn_status status = open_lost(run, sectors, wanted, &bounds, error);
    free(bounds.items);
    peg_sectors_free(sectors);
    return status;
}

cairn_status peg_run_differs(const peg_run *run, cairn_error *error) {
    return FAIL(error, CAIRN_DAMAGED,
                "a lost sector of %s came out differently when it was made again; run `cairn "
                "verify --deep`",
                peg_sectors_key(&run->manifest->name, run->step).text);
}

cairn_status peg_run_end(peg_run *run, cairn_error *error) {
    const peg_table_name *name = &run->manifest->name;
    for (size_t source = 0; source < run->links_sent; source++)
        task_drop_scratch(run->host, run->source_keys[source].links.text);
    if (run->mending) {
        for (size_t i = 0; i < run->open.count; i++)
            if (!run->open.items[i]->made)
                return peg_run_differs(run, error);
        return CAIRN_OK;
    }
    if (run->target_count > 1) {
        task_delete(run->host, peg_unfinished_key(name).text);
        for (size_t i = 0; i < run->target_count; i++)
            if (run->targets[i].made)
                task_delete(run->host,
                            peg_unfinished_sector_key(name, &run->targets[i].range).text);
    }
    return put_sectors(run, peg_sectors_key(name, run->step), true, error);
}

void peg_run_free(peg_run *run) {
    for (size_t i = 0; i < run->target_count; i++) {
        cairn__peg_sector__free_unpacked(run->targets[i].made, NULL);
        free(run->targets[i].inflows.items);
    }
    peg_sectors_free(run->sources);
    free(run->source_keys);
    free(run->targets);
    free(run->open.items);
    free(run->open_bounds.items);
    free(run->inputs.items);
    buffer_free(&run->spec);
    *run = (peg_run){0};
}
