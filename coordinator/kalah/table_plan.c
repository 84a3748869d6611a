/* The plan that builds a Kalah table, or resumes or extends one.
 *
 * A job's tiles are committed with a record that it is done, which holds its summary. The result
 * that completes a layer also adds it to the manifest, and from then on the layer can be probed.
 *
 * A job that is done but has lost a tile is *redone*: it goes through the graph again, and changes
 * no record. */
#include <stdio.h>
#include <stdlib.h>

#include "coordinator/plan.h"
#include "core/base/packing.h"
#include "core/kalah/table/graph.h"
#include "core/kalah/table/kernel.h"
#include "core/kalah/table/manifest.h"
#include "core/kalah/table/places.h"

typedef struct {
    task *host;
    kalah_manifest *manifest; /* its layers past `stones` gather the summaries of unfinished ones */
    kalah_layout layout;
    kalah_graph *graph;
    kalah_places *places;
    uint64_t positions_done;
    uint8_t *redone; /* a bit for each tile, set for those that name such jobs */
    uint64_t positions_to_redo;
    bool only_mends;
    buffer spec;
    ARRAY(db_key) inputs;
} table_plan;

static uint64_t job_id(kalah_tile_id job) {
    return (uint64_t)job.mover << 32 | job.waiter;
}

static kalah_tile_id job_of(uint64_t id) {
    return (kalah_tile_id){(uint32_t)(id >> 32), (uint32_t)id};
}

static void close_plan(void *plan) {
    table_plan *self = plan;
    kalah_graph_free(self->graph);
    kalah_places_free(self->places);
    free(self->redone);
    kalah_layout_free(&self->layout);
    free(self->manifest);
    buffer_free(&self->spec);
    free(self->inputs.items);
    free(self);
}

static cairn_status count_job(table_plan *self, kalah_tile_id job, bytes packed_summary,
                              cairn_error *error) {
    kalah_summary summary;
    TRY(kalah_job_summary(&self->layout, job, packed_summary, &summary, error));
    kalah_summary_add(&self->manifest->layers[kalah_tile_layer(&self->layout, job)], &summary);
    self->positions_done += kalah_summary_positions(&summary);
    return CAIRN_OK;
}

/* Moves the manifest past the layers that are complete. True if there were any. */
static bool finish_layers(table_plan *self) {
    kalah_manifest *manifest = self->manifest;
    int before = manifest->stones;
    while (manifest->stones < self->layout.stones &&
           kalah_summary_positions(&manifest->layers[manifest->stones + 1]) ==
               kalah_arrangements(2 * manifest->rules.pits, manifest->stones + 1))
        manifest->stones++;
    return manifest->stones > before;
}

static cairn_status write_manifest(const table_plan *self, cairn_error *error) {
    buffer payload = {0};
    kalah_manifest_pack(self->manifest, &payload);
    bool packed = !payload.failed;
    if (packed)
        task_put(self->host, kalah_manifest_key(&self->manifest->rules).text,
                 buffer_bytes(&payload));
    buffer_free(&payload);
    return packed ? CAIRN_OK : OUT_OF_MEMORY(error);
}

static uint64_t job_positions(const kalah_layout *layout, kalah_tile_id job) {
    return (uint64_t)kalah_tile_positions(layout, job) * (job.mover == job.waiter ? 1 : 2);
}

static bool is_redone(const table_plan *self, kalah_tile_id job) {
    return isset(self->redone, kalah_tile_number(&self->layout, job));
}

typedef struct {
    table_plan *plan;
    int lowest_layer;
} loss_search;

static cairn_status note_loss(void *context, const Cairn__BlockRef *block, cairn_error *error) {
    (void)error;
    loss_search *search = context;
    table_plan *self = search->plan;
    kalah_tile_id tile;
    if (!block->lost || !kalah_tile_of_key(&self->layout, block->key, &tile) ||
        is_redone(self, kalah_tile_job(tile)))
        return CAIRN_OK;
    setbit(self->redone, kalah_tile_number(&self->layout, kalah_tile_job(tile)));
    self->positions_to_redo += job_positions(&self->layout, tile);
    search->lowest_layer = MIN(search->lowest_layer, kalah_tile_layer(&self->layout, tile));
    return CAIRN_OK;
}

/* Marks in the graph the layer's jobs that need not be done, and counts those that were. */
static cairn_status find_done_jobs(table_plan *self, block_source *snapshot, int layer,
                                   cairn_error *error) {
    const kalah_layout *layout = &self->layout;
    bool all_done = layer <= self->manifest->stones || self->only_mends;
    if (!all_done) {
        self->manifest->layers[layer] = (kalah_summary){0};
        db_key prefix = kalah_done_prefix(layout, layer), first;
        cairn_status status = block_next_key(snapshot, prefix.text, &first, error);
        TRY(status == CAIRN_MISSING ? CAIRN_OK : status);
        if (status == CAIRN_MISSING || strncmp(first.text, prefix.text, strlen(prefix.text)) != 0)
            return CAIRN_OK; /* it was never begun */
    }
    for (kalah_tile_id job = kalah_first_job(layout, layer); kalah_is_job(layout, job);
         job = kalah_next_job(layout, job)) {
        if (!all_done) {
            bytes summary;
            cairn_status status =
                block_get(snapshot, kalah_done_key(layout, job).text, &summary, error);
            if (status == CAIRN_MISSING && is_redone(self, job)) {
                clrbit(self->redone, kalah_tile_number(layout, job));
                self->positions_to_redo -= job_positions(layout, job);
            }
            if (status == CAIRN_MISSING)
                continue;
            TRY(status);
            TRY(count_job(self, job, summary, error));
        }
        if (!is_redone(self, job))
            kalah_graph_mark_done(self->graph, job);
    }
    return CAIRN_OK;
}

static uint64_t positions_left(const table_plan *self) {
    return kalah_table_positions(self->layout.rules.pits, self->layout.stones) -
           self->positions_done + self->positions_to_redo;
}

static cairn_status check_room(const table_plan *self, cairn_error *error) {
    const kalah_layout *layout = &self->layout;
    const db *database = task_database(self->host);
    if (positions_left(self) == 0)
        return CAIRN_OK;
    if (db_opened_as(database) == DB_READ)
        return FAIL(error, CAIRN_FAILED, "a table cannot be built in %s, which is read-only",
                    db_path(database));
    double share_left = (double)positions_left(self) /
                        (double)kalah_table_positions(layout->rules.pits, layout->stones);
    return task_check_room(
        self->host,
        (uint64_t)((double)kalah_table_disk(layout->rules.pits, layout->stones) * share_left),
        error);
}

static db_key tiles_prefix(const kalah_rules *rules) {
    return db_key_of("kalah/%s/tile/", kalah_rules_name(rules).text);
}

static cairn_status note_lossy_layer(void *stones, const Cairn__BlockRef *block,
                                     cairn_error *error) {
    (void)error;
    if (block->lost)
        *(long *)stones =
            MAX(*(long *)stones, strtol(strstr(block->key, "/tile/") + strlen("/tile/"), NULL, 10));
    return CAIRN_OK;
}

static cairn_status lay_out(table_plan *self, const Cairn__KalahTableTask *asked,
                            cairn_error *error) {
    kalah_manifest *manifest = self->manifest;
    long stones = asked->stones;
    if (asked->mend)
        TRY(task_each_block(self->host, tiles_prefix(&manifest->rules).text, note_lossy_layer,
                            &stones, error));
    int band_rows = (int)MIN(asked->band_rows, INT16_MAX);
    if (manifest->band_rows && band_rows && band_rows != manifest->band_rows)
        return FAIL(error, CAIRN_BAD_INPUT,
                    "this table was begun with --band-rows %d, and keeps it", manifest->band_rows);
    int top = (int)MIN(stones, INT16_MAX);
    if (!manifest->band_rows)
        manifest->band_rows =
            band_rows ? band_rows : kalah_default_band_rows(manifest->rules.pits, top);
    return kalah_layout_init(&self->layout, &manifest->rules, top, manifest->band_rows, error);
}

static cairn_status resume(table_plan *self, const Cairn__KalahTableTask *asked,
                           block_source *snapshot, cairn_error *error) {
    kalah_rules rules;
    TRY(kalah_rules_from_message(asked->rules, &rules, error));
    TRY(kalah_manifest_read(snapshot, &rules, &self->manifest, error));
    TRY(lay_out(self, asked, error));
    kalah_manifest *manifest = self->manifest;
    int stones = self->layout.stones;
    self->only_mends = asked->mend;
    self->places = kalah_places_new(&self->layout);
    self->redone = calloc(self->layout.tiles / 8 + 1, 1);
    if (!self->places || !self->redone)
        return OUT_OF_MEMORY(error);
    loss_search losses = {self, manifest->stones + 1};
    if (task_has_losses(self->host))
        TRY(task_each_block(self->host, tiles_prefix(&rules).text, note_loss, &losses, error));

    if (!(self->graph = kalah_graph_new(&self->layout, losses.lowest_layer)))
        return OUT_OF_MEMORY(error);
    self->positions_done = kalah_table_positions(
        rules.pits, self->only_mends ? stones : MIN(manifest->stones, stones));
    for (int layer = losses.lowest_layer; layer <= stones; layer++)
        TRY(find_done_jobs(self, snapshot, layer, error));
    TRY(check_room(self, error));
    if (self->only_mends ||
        (!finish_layers(self) && manifest->wanted == stones && manifest->stones >= 0))
        return CAIRN_OK;
    manifest->wanted = stones;
    return write_manifest(self, error);
}

static cairn_status open_plan(task *host, bytes spec, void **plan, cairn_error *error) {
    table_plan *self = *plan = calloc(1, sizeof *self);
    if (!self)
        return OUT_OF_MEMORY(error);
    self->host = host;
    Cairn__KalahTableTask *asked = cairn__kalah_table_task__unpack(NULL, spec.size, spec.data);
    if (!asked)
        return FAIL(error, CAIRN_BAD_INPUT, "the task is not a KalahTableTask");
    block_source *snapshot = NULL;
    cairn_status status = db_snapshot_open(task_database(host), &snapshot, error);
    if (status == CAIRN_OK)
        status = resume(self, asked, snapshot, error);
    block_source_close(snapshot);
    cairn__kalah_table_task__free_unpacked(asked, NULL);
    return status;
}

static void pack_job(table_plan *self, kalah_tile_id job) {
    Cairn__KalahRules rules = kalah_rules_to_message(&self->layout.rules);
    Cairn__KalahTableTask table = CAIRN__KALAH_TABLE_TASK__INIT;
    table.rules = &rules;
    table.stones = (uint32_t)self->layout.stones;
    table.band_rows = (uint32_t)self->layout.band_rows;
    Cairn__KalahTableJob message = CAIRN__KALAH_TABLE_JOB__INIT;
    message.table = &table;
    message.mover_band = job.mover;
    message.waiter_band = job.waiter;
    self->spec.size = 0;
    buffer_pack(&self->spec, &message.base);
}

/* A thread for each job's worth of a layer. Fewer would build a small table no faster, and leave
 * a few shards to serve it to every host that searches. */
static uint32_t breadth_of(const kalah_layout *layout, int layer) {
    uint64_t positions = kalah_arrangements(2 * layout->rules.pits, layer);
    return (uint32_t)(2 * positions / layout->band_rows / layout->band_rows + 1);
}

static cairn_status next_job(void *plan, plan_job *out, cairn_error *error) {
    table_plan *self = plan;
    kalah_tile_id job;
    const kalah_tile_list *inputs;
    TRY(kalah_graph_take(self->graph, &job, &inputs, error));
    if (!inputs) {
        out->has_more = kalah_graph_has_more(self->graph);
        return CAIRN_OK;
    }
    pack_job(self, job);
    if (self->spec.failed || !ARRAY_RESERVE(&self->inputs, inputs->count))
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < inputs->count; i++)
        self->inputs.items[i] = kalah_tile_key(&self->layout, inputs->items[i]);
    *out = (plan_job){.id = job_id(job),
                      .runner = KALAH_TABLE_PLAN,
                      .spec = buffer_bytes(&self->spec),
                      .inputs = self->inputs.items,
                      .input_count = inputs->count,
                      .memory = kalah_kernel_memory(self->layout.band_rows)};
    if (task_shard(self->host, 0)) {
        out->place = kalah_place_of_job(self->places, job);
        out->breadth = breadth_of(&self->layout, kalah_tile_layer(&self->layout, job));
    }
    return CAIRN_OK;
}

static bool has_its_tiles(const table_plan *self, kalah_tile_id job, const plan_result *result) {
    if (result->block_count != (job.mover == job.waiter ? 1U : 2U))
        return false;
    for (size_t i = 0; i < result->block_count; i++) {
        db_key key = kalah_tile_key(&self->layout, i == 0 ? job : kalah_tile_mirror(job));
        if (result->blocks[i].scratch || strcmp(result->blocks[i].key, key.text) != 0)
            return false;
    }
    return true;
}

static cairn_status accept_result(void *plan, const plan_result *result, cairn_error *error) {
    table_plan *self = plan;
    kalah_tile_id job = job_of(result->id);
    db_key done = kalah_done_key(&self->layout, job);
    if (!has_its_tiles(self, job, result))
        return FAIL(error, CAIRN_DAMAGED, "a worker sent the wrong tiles for %s", done.text);
    if (is_redone(self, job)) {
        self->positions_to_redo -= job_positions(&self->layout, job);
        return CAIRN_OK;
    }
    TRY(count_job(self, job, result->summary, error));
    task_put(self->host, done.text, result->summary);
    return finish_layers(self) ? write_manifest(self, error) : CAIRN_OK;
}

static cairn_status job_committed(void *plan, uint64_t id, cairn_error *error) {
    (void)error;
    kalah_graph_mark_done(((table_plan *)plan)->graph, job_of(id));
    return CAIRN_OK;
}

static bool is_finished(const void *plan) {
    return positions_left(plan) == 0;
}

static void tell_progress(const void *plan, task_progress *progress) {
    const table_plan *self = plan;
    uint64_t total = kalah_table_positions(self->layout.rules.pits, self->layout.stones);
    *progress = (task_progress){total - positions_left(self), total, "positions", ""};
    if (self->positions_to_redo > 0)
        snprintf(progress->note, sizeof progress->note, "computing lost tiles again");
    else
        snprintf(progress->note, sizeof progress->note, "layer %d of %d",
                 MIN(self->manifest->stones + 1, self->layout.stones), self->layout.stones);
}

static void tell_outcome(const void *plan, buffer *answer) {
    kalah_manifest_pack(((const table_plan *)plan)->manifest, answer);
}

typedef struct {
    const char *key;
    buffer *spec;
} mend_search;

static cairn_status try_table(void *context, const kalah_manifest *manifest, cairn_error *error) {
    (void)error;
    const mend_search *search = context;
    db_key prefix = tiles_prefix(&manifest->rules);
    if (strncmp(search->key, prefix.text, strlen(prefix.text)) != 0)
        return CAIRN_OK;
    Cairn__KalahRules rules = kalah_rules_to_message(&manifest->rules);
    Cairn__KalahTableTask mending = CAIRN__KALAH_TABLE_TASK__INIT;
    mending.rules = &rules;
    mending.mend = true;
    buffer_pack(search->spec, &mending.base);
    return CAIRN_INTERRUPTED;
}

static cairn_status find_mending(block_source *records, const char *key, buffer *spec,
                                 cairn_error *error) {
    cairn_status status = kalah_manifest_each(records, try_table, &(mend_search){key, spec}, error);
    return status == CAIRN_INTERRUPTED ? CAIRN_OK : status == CAIRN_OK ? CAIRN_MISSING : status;
}

static bool claim_table(bytes spec, db_key *prefix) {
    Cairn__KalahTableTask *asked = cairn__kalah_table_task__unpack(NULL, spec.size, spec.data);
    kalah_rules rules;
    bool read = asked && kalah_rules_from_message(asked->rules, &rules, NULL) == CAIRN_OK;
    cairn__kalah_table_task__free_unpacked(asked, NULL);
    if (read)
        *prefix = db_key_of("kalah/%s/", kalah_rules_name(&rules).text);
    return read;
}

const plan_type kalah_table_plan = {.name = KALAH_TABLE_PLAN,
                                    .shape = JOB_STREAMED,
                                    .claims = claim_table,
                                    .open = open_plan,
                                    .close = close_plan,
                                    .next = next_job,
                                    .accept = accept_result,
                                    .committed = job_committed,
                                    .finished = is_finished,
                                    .progress = tell_progress,
                                    .outcome = tell_outcome,
                                    .mends = find_mending};
