/* Handing out a step's link and gather jobs, and taking their results. */
#include <assert.h>
#include <stdlib.h>

#include "coordinator/peg/run.h"
#include "core/base/packing.h"
#include "core/peg/table/feeds.h"
#include "core/peg/table/request.h"

enum {
    JOB_BASE_MEMORY = 256 * 1024,
    OUTPUT_LOADS = 3 /* a sector may be larger than was planned, and its buffers grow by half */
};

/* A job's id is its step, whether it gathers, and its source's or target's index. */
#define GATHER_BIT ((uint64_t)1 << 40)

static uint64_t job_id(const peg_run *run, uint64_t which) {
    return (uint64_t)(run->step.pegs * PEG_PASSES + run->step.pass) << 41 | which;
}

/* Most jumps lead to a nearby key, so a host takes the same stretches of each level. Going
 * backward, the lowest keys take twice as long as the highest, so it takes one from each end. */
static double place_of(size_t sector, size_t sectors) {
    size_t folded = MIN(2 * sector, 2 * (sectors - sector) - 1);
    return ((double)folded + 0.5) / (double)sectors;
}

/* Adds an input, for which there must be room, and returns its key. */
static char *add_input(peg_run *run, db_key key) {
    run->inputs.items[run->inputs.count] = key;
    return run->inputs.items[run->inputs.count++].text;
}

static cairn_status hand_out(peg_run *run, Cairn__PegJob *spec, plan_job *job, cairn_error *error) {
    peg_manifest_head room;
    Cairn__PegStep step = peg_step_message(run->step), source = peg_step_message(run->source);
    spec->table = peg_manifest_head_message(run->manifest, &room);
    spec->step = &step;
    spec->source = run->source_count ? &source : NULL;
    run->spec.size = 0;
    buffer_pack(&run->spec, &spec->base);
    spec->table = NULL;
    spec->step = spec->source = NULL;
    if (run->spec.failed)
        return OUT_OF_MEMORY(error);
    job->runner = PEG_TABLE_PLAN;
    job->spec = buffer_bytes(&run->spec);
    job->inputs = run->inputs.items;
    job->input_count = run->inputs.count;
    job->memory += JOB_BASE_MEMORY;
    return CAIRN_OK;
}

static cairn_status link_job(peg_run *run, size_t source, plan_job *job, cairn_error *error) {
    if (!ARRAY_RESERVE(&run->inputs, 1))
        return OUT_OF_MEMORY(error);
    const Cairn__PegSector *sector = run->sources->sectors[source];
    Cairn__PegJob__Link link = CAIRN__PEG_JOB__LINK__INIT;
    link.rows = add_input(run, run->source_keys[source].rows);
    link.n_bounds = run->open_bounds.count;
    link.bounds = run->open_bounds.items;
    link.output = run->source_keys[source].links.text;

    Cairn__PegJob spec = CAIRN__PEG_JOB__INIT;
    spec.work_case = CAIRN__PEG_JOB__WORK_LINK;
    spec.link = &link;
    /* At most half the jumps fit a row, and each link is held twice. */
    job->memory =
        sector->tally->rows * run->manifest->id.problem.board.jump_count * sizeof(peg_link);
    job->id = job_id(run, source);
    job->place = place_of(source, run->source_count);
    return hand_out(run, &spec, job, error);
}

static void describe_source(peg_run *run, peg_inflow inflow,
                            Cairn__PegJob__Gather__Source *source) {
    const peg_source_keys *keys = &run->source_keys[inflow.source];
    cairn__peg_job__gather__source__init(source);
    source->rows = add_input(run, keys->rows);
    if (run->has_values)
        source->values = add_input(run, keys->values);
    source->links = add_input(run, keys->links);
    source->row_count = run->sources->sectors[inflow.source]->tally->rows;
    source->first_link = inflow.first;
    source->link_count = inflow.count;
}

static cairn_status gather_job(peg_run *run, size_t index, plan_job *job, cairn_error *error) {
    const peg_target *target = run->open.items[index];
    size_t count = target->inflows.count;
    Cairn__PegJob__Gather gather = CAIRN__PEG_JOB__GATHER__INIT;
    Cairn__PegJob__Gather__Source *sources = calloc(count + 1, sizeof *sources);
    gather.sources = calloc(count + 1, sizeof *gather.sources);
    bool fits = sources && gather.sources && ARRAY_RESERVE(&run->inputs, 3 * count + 1);
    for (size_t i = 0; fits && i < count; i++)
        describe_source(run, target->inflows.items[i],
                        gather.sources[gather.n_sources++] = &sources[i]);
    if (fits && run->filtered)
        gather.filter =
            add_input(run, peg_rows_key(&run->manifest->name, run->filter, &target->range));
    gather.first = target->range.first;
    gather.end = target->range.end;
    gather.rows_only = run->mending && !run->has_values;

    Cairn__PegJob spec = CAIRN__PEG_JOB__INIT;
    spec.work_case = CAIRN__PEG_JOB__WORK_GATHER;
    spec.gather = &gather;
    job->memory = peg_feeds_memory(target->links) + OUTPUT_LOADS * run->sector_load;
    job->id = job_id(run, GATHER_BIT | index);
    job->place = place_of(index, run->open.count);
    cairn_status status = fits ? hand_out(run, &spec, job, error) : OUT_OF_MEMORY(error);
    free(gather.sources);
    free(sources);
    return status;
}

/* Sectors go in order of their keys, as neighbours read the same rows. But the last few go largest
 * first, so that the threads finish together. */
static size_t next_to_gather(const peg_run *run) {
    size_t count = run->open.count, largest = count;
    size_t last_few = MIN(count, (size_t)PEG_JOBS_A_THREAD * run->even_among);
    if (run->gathers_sent < count - last_few)
        return run->gathers_sent;
    peg_target *const *open = run->open.items;
    for (size_t i = count - last_few; i < count; i++)
        if (!open[i]->sent && (largest == count || open[i]->links > open[largest]->links))
            largest = i;
    return largest;
}

cairn_status peg_run_next(peg_run *run, plan_job *job, cairn_error *error) {
    run->inputs.count = 0;
    if (run->links_left)
        return run->links_sent < run->source_count ? link_job(run, run->links_sent++, job, error)
                                                   : CAIRN_OK;
    while (run->gathers_sent < run->open.count) {
        size_t index = next_to_gather(run);
        run->open.items[index]->sent = true;
        run->gathers_sent++;
        if (peg_run_needs_job(run, run->open.items[index]))
            return gather_job(run, index, job, error);
    }
    return CAIRN_OK;
}

static cairn_status wrong_result(cairn_error *error) {
    return FAIL(error, CAIRN_FAILED, "a worker sent a result that does not fit its peg table job");
}

/* Whether the result has that block with that size, or lacks it if the size is 0. */
static bool has_block(const plan_result *result, db_key key, uint64_t size, bool scratch) {
    for (size_t i = 0; i < result->block_count; i++)
        if (strcmp(result->blocks[i].key, key.text) == 0)
            return result->blocks[i].size == size && result->blocks[i].scratch == scratch;
    return size == 0;
}

static cairn_status note_links(peg_run *run, size_t source, const Cairn__PegLinkCounts *summary,
                               const plan_result *result, cairn_error *error) {
    if (!summary || summary->n_counts != run->open.count)
        return wrong_result(error);
    uint64_t passed = 0;
    for (size_t i = 0; i < run->open.count; passed += summary->counts[i++]) {
        peg_target *target = run->open.items[i];
        if (summary->counts[i] == 0)
            continue;
        if (!ARRAY_PUSH(&target->inflows, (peg_inflow){source, passed, summary->counts[i]}))
            return OUT_OF_MEMORY(error);
        run->gathers_left += !peg_run_needs_job(run, target);
        target->links += summary->counts[i];
    }
    if (result->block_count != (passed > 0) ||
        !has_block(result, run->source_keys[source].links, passed * sizeof(peg_link), true))
        return wrong_result(error);
    assert(run->links_left > 0);
    run->links_left--;
    return CAIRN_OK;
}

static bool is_as_before(const peg_run *run, const peg_tally *now, const peg_tally *before) {
    return now->positions == before->positions && now->entries == before->entries &&
           now->row_bytes == before->row_bytes &&
           (!run->has_values || (now->value_bytes == before->value_bytes &&
                                 now->digest == before->digest && now->total == before->total));
}

static cairn_status accept_sector(peg_run *run, peg_target *target, const plan_result *result,
                                  cairn_error *error) {
    assert(!target->made && run->gathers_left > 0);
    Cairn__PegSector *made = target->made =
        cairn__peg_sector__unpack(NULL, result->summary.size, result->summary.data);
    if (!made || made->first != target->range.first || made->end != target->range.end)
        return wrong_result(error);
    const peg_table_name *name = &run->manifest->name;
    peg_tally tally = peg_tally_read(made->tally);
    if (result->block_count != (size_t)(tally.row_bytes > 0) + (tally.value_bytes > 0) ||
        !has_block(result, peg_rows_key(name, run->step, made), tally.row_bytes, false) ||
        !has_block(result, peg_values_key(name, run->step, made), tally.value_bytes, false))
        return wrong_result(error);
    if (run->mending && !is_as_before(run, &tally, &target->before))
        return peg_run_differs(run, error);
    if (--run->gathers_left && !run->mending)
        task_put(run->host, peg_unfinished_sector_key(name, made).text, result->summary);
    return peg_tally_add(&run->tally, &tally, error);
}

cairn_status peg_run_accept(peg_run *run, const plan_result *result, cairn_error *error) {
    size_t index = result->id & (GATHER_BIT - 1);
    assert(result->id == job_id(run, (result->id & GATHER_BIT) | index));
    if (result->id & GATHER_BIT)
        return accept_sector(run, run->open.items[index], result, error);
    Cairn__PegLinkCounts *summary =
        cairn__peg_link_counts__unpack(NULL, result->summary.size, result->summary.data);
    cairn_status status = note_links(run, index, summary, result, error);
    cairn__peg_link_counts__free_unpacked(summary, NULL);
    return status;
}
