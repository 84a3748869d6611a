/* Builds a peg table: takes its steps in order, after making again what they have lost. */
#include <stdio.h>
#include <stdlib.h>

#include "coordinator/peg/losses.h"
#include "coordinator/peg/run.h"
#include "core/base/units.h"
#include "core/peg/table/forecast.h"
#include "core/peg/table/request.h"
#include "core/peg/table/summary.h"
#include "core/peg/table/upkeep.h"

enum {
    FORECAST_MARGIN = 10 /* how far past the disk an estimate must be to stop a build */
};

typedef struct {
    task *host;
    peg_table_grain grain;
    peg_manifest manifest;
    peg_spent spent;
    peg_losses losses;
    bool complete;
    uint64_t doubtful_size; /* its estimate, if there is no room for so much */
    peg_run run;
} table_plan;

static cairn_status put_manifest(table_plan *plan, cairn_error *error) {
    buffer payload = {0};
    peg_manifest_pack(&plan->manifest, &payload);
    bool failed = payload.failed;
    if (!failed)
        task_put(plan->host, peg_manifest_key(&plan->manifest.name).text, buffer_bytes(&payload));
    buffer_free(&payload);
    return failed ? OUT_OF_MEMORY(error) : CAIRN_OK;
}

static cairn_status end_step(table_plan *plan, cairn_error *error) {
    TRY(peg_run_end(&plan->run, error));
    if (plan->run.mending)
        return CAIRN_OK;
    peg_manifest_add(&plan->manifest, plan->run.step, &plan->run.tally);
    TRY(peg_spent_delete(plan->host, &plan->manifest, &plan->spent, error));
    return put_manifest(plan, error);
}

/* Begins to mend the earliest step that needs it, or else begins the next. */
static cairn_status begin_step(table_plan *plan, cairn_error *error) {
    const peg_manifest *manifest = &plan->manifest;
    peg_run_free(&plan->run);
    for (int i = 0; i < manifest->step_count; i++) {
        peg_kept wanted = plan->losses.wanted[i];
        plan->losses.wanted[i] = (peg_kept){0};
        if (wanted.rows || wanted.values)
            return peg_run_begin_mending(plan->host, manifest, manifest->steps[i], wanted,
                                         &plan->run, error);
    }
    peg_step step;
    plan->complete = !peg_schedule_next(manifest, &step);
    if (plan->complete)
        return CAIRN_OK;
    return peg_run_begin(plan->host, manifest, step, plan->grain.sector_load, &plan->run, error);
}

/* Goes on to a step that has a job. Those on the way are empty. */
static cairn_status advance(table_plan *plan, cairn_error *error) {
    TRY(begin_step(plan, error));
    while (!plan->complete && peg_run_is_over(&plan->run)) {
        TRY(end_step(plan, error));
        TRY(begin_step(plan, error));
    }
    return CAIRN_OK;
}

/* The estimate is rough, and a build that fills a disk can be resumed, so that has a margin. The
 * shards' capacity is a limit that somebody chose, and a new table must fit it. */
static cairn_status check_room(table_plan *plan, cairn_error *error) {
    const peg_manifest *manifest = &plan->manifest;
    peg_summary held;
    TRY(peg_summary_of(manifest, &held, error));
    uint64_t worst = peg_forecast_round(peg_forecast_worst(manifest).disk - (double)held.bytes);
    if (held.complete || task_check_room(plan->host, worst, NULL) == CAIRN_OK)
        return CAIRN_OK;
    peg_forecast forecast;
    TRY(peg_forecast_make(manifest, &forecast, error));
    uint64_t needed = peg_forecast_round(forecast.disk - (double)held.bytes);
    cairn_error cause;
    if (task_check_room(plan->host, needed, &cause) == CAIRN_OK)
        return CAIRN_OK;
    plan->doubtful_size = peg_forecast_round(forecast.disk);
    bool strict = task_shard(plan->host, 0) && manifest->step_count == 0;
    uint64_t least = peg_forecast_round(forecast.disk / FORECAST_MARGIN - (double)held.bytes);
    if (strict || task_check_room(plan->host, least, NULL) != CAIRN_OK)
        return FAIL(error, CAIRN_BAD_INPUT,
                    "too little disk space, by an estimate: %s; `cairn solve peg` needs no table",
                    cause.message);
    return CAIRN_OK;
}

static cairn_status delete_record(void *host, const char *key, bytes sealed, cairn_error *error) {
    (void)sealed, (void)error;
    task_delete(host, key);
    return CAIRN_OK;
}

static cairn_status delete_block(void *host, const Cairn__BlockRef *block, cairn_error *error) {
    return delete_record(host, db_key_of("%s", block->key).text, (bytes){0}, error);
}

static cairn_status start_again(table_plan *plan, cairn_error *error) {
    peg_manifest *manifest = &plan->manifest;
    db_key prefix = peg_table_prefix(&manifest->name);
    TRY(task_each_block(plan->host, prefix.text, delete_block, plan->host, error));
    block_source *records;
    TRY(db_snapshot_open(task_database(plan->host), &records, error));
    cairn_status status = block_scan(records, prefix.text, delete_record, plan->host, error);
    block_source_close(records);
    manifest->step_count = 0;
    memset(manifest->place, 0, sizeof manifest->place);
    plan->spent = (peg_spent){0};
    return status == CAIRN_OK ? put_manifest(plan, error) : status;
}

static cairn_status require_key(void *host, const char *key, cairn_error *error) {
    return task_has_block(host, key) ? CAIRN_OK : db_lost(key, error);
}

/* A repair deletes what is damaged, and puts tables right afterwards, but not counts. */
static bool count_can_resume(table_plan *plan) {
    const peg_manifest *manifest = &plan->manifest;
    if (manifest->step_count == 0 || peg_manifest_is_complete(manifest))
        return manifest->step_count > 0;
    peg_step last = manifest->steps[manifest->step_count - 1];
    Cairn__PegSectors *sectors;
    bool whole = peg_run_sectors(plan->host, manifest, last, &sectors, NULL) == CAIRN_OK &&
                 peg_step_each_key(&manifest->name, last, sectors, (peg_kept){.rows = true},
                                   require_key, plan->host, NULL) == CAIRN_OK;
    peg_sectors_free(sectors);
    return whole;
}

static cairn_status open_plan(task *host, bytes spec, void **opened, cairn_error *error) {
    table_plan *plan = *opened = calloc(1, sizeof *plan);
    if (!plan)
        return OUT_OF_MEMORY(error);
    plan->host = host;
    peg_manifest *manifest = &plan->manifest;
    peg_table_id id;
    TRY(peg_table_task_read(spec, &id, &plan->grain, error));
    cairn_status status = peg_manifest_load(task_database(host), &id, manifest, error);
    bool is_new = status == CAIRN_MISSING;
    if (is_new)
        peg_manifest_begin(manifest, &id, plan->grain.low_holes);
    else
        TRY(status);
    if (db_opened_as(task_database(host)) == DB_READ && !peg_manifest_is_complete(manifest))
        return FAIL(error, CAIRN_FAILED, "a peg table cannot be built in a read-only database");
    TRY(check_room(plan, error));
    if (manifest->name.root == PEG_ROOT_COUNTS && !count_can_resume(plan))
        TRY(start_again(plan, error));
    else if (is_new)
        TRY(put_manifest(plan, error));
    TRY(peg_spent_read(host, manifest, &plan->spent, error));
    TRY(peg_losses_find(host, manifest, &plan->spent, &plan->losses, error));
    if (plan->losses.beyond_mending)
        TRY(start_again(plan, error));
    return advance(plan, error);
}

static void close_plan(void *opened) {
    table_plan *plan = opened;
    peg_run_free(&plan->run);
    free(plan);
}

static cairn_status next_job(void *opened, plan_job *job, cairn_error *error) {
    table_plan *plan = opened;
    *job = (plan_job){0};
    return plan->complete ? CAIRN_OK : peg_run_next(&plan->run, job, error);
}

static cairn_status accept_result(void *opened, const plan_result *result, cairn_error *error) {
    table_plan *plan = opened;
    TRY(peg_run_accept(&plan->run, result, error));
    if (!peg_run_is_over(&plan->run))
        return CAIRN_OK;
    TRY(end_step(plan, error));
    return advance(plan, error);
}

static bool is_finished(const void *opened) {
    const table_plan *plan = opened;
    return plan->complete;
}

static void show_progress(const void *opened, task_progress *progress) {
    static const char *const doings[PEG_PASSES] = {"forward", "backward from the goal",
                                                   "counting solutions", "finding the best finish"};
    const table_plan *plan = opened;
    const peg_run *run = &plan->run;
    uint64_t done, total;
    peg_forecast_progress(&plan->manifest, &done, &total);
    done += run->mending ? 0 : run->tally.positions;
    *progress = (task_progress){.done = MIN(done, total), .total = total, .unit = "positions"};
    if (plan->complete)
        return;
    int length = snprintf(progress->note, sizeof progress->note, "%s, %d pegs",
                          run->mending ? "making lost sectors again" : doings[run->step.pass],
                          run->step.pegs);
    if (plan->doubtful_size)
        snprintf(progress->note + length, sizeof progress->note - length,
                 "; an estimated %.16s may not fit", units_size(plan->doubtful_size).text);
}

static void give_manifest(const void *opened, buffer *answer) {
    const table_plan *plan = opened;
    peg_manifest_pack(&plan->manifest, answer);
}

static cairn_status name_mending_task(block_source *records, const char *key, buffer *spec,
                                      cairn_error *error) {
    peg_table_name name;
    peg_manifest manifest;
    if (!peg_table_name_in(key, &name))
        return CAIRN_MISSING;
    TRY(peg_manifest_read(records, &name, &manifest, error));
    peg_table_task(&manifest.id, (peg_table_grain){0}, spec);
    return CAIRN_OK;
}

static bool claim_table(bytes spec, db_key *prefix) {
    peg_table_id id;
    peg_table_grain grain;
    if (peg_table_task_read(spec, &id, &grain, NULL) != CAIRN_OK)
        return false;
    peg_table_name name = peg_table_name_of(&id);
    *prefix = peg_table_prefix(&name);
    return true;
}

const plan_type peg_table_plan = {
    .name = PEG_TABLE_PLAN,
    .shape = JOB_STREAMED,
    .claims = claim_table,
    .open = open_plan,
    .close = close_plan,
    .next = next_job,
    .accept = accept_result,
    .finished = is_finished,
    .progress = show_progress,
    .outcome = give_manifest,
    .mends = name_mending_task,
};
