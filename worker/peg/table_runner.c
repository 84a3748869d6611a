/* Runs the two kinds of job that build a peg table: linking a sector to the next level, and
 * gathering a sector of that level from its links. */
#include <pthread.h>
#include <stddef.h>
#include <stdlib.h>

#include "core/base/machine.h"
#include "core/base/packing.h"
#include "core/peg/table/manifest.h"
#include "core/peg/table/request.h"
#include "core/peg/table/sector.h"
#include "worker/runner.h"

/* What the jobs of one table share. */
typedef struct table_state {
    buffer description; /* the encoding of the jobs' `table` */
    peg_manifest manifest;
    peg_moves *moves;
    struct table_state *next;
} table_state;

typedef struct {
    pthread_mutex_t lock;
    table_state *tables;
    bool avx2;
} runner_state;

typedef struct {
    job *work;
    const table_state *table;
    peg_step step, source;
    const peg_direction *direction;
    bool avx2;
} table_job;

static cairn_status malformed(cairn_error *error) {
    return FAIL(error, CAIRN_BAD_INPUT, "a peg table's job is malformed");
}

static cairn_status open_runner(const runner_host *host, void **state, cairn_error *error) {
    (void)host;
    runner_state *opened = *state = calloc(1, sizeof *opened);
    if (!opened)
        return OUT_OF_MEMORY(error);
    pthread_mutex_init(&opened->lock, NULL);
    opened->avx2 = machine_has_avx2();
    return CAIRN_OK;
}

static void close_runner(void *state) {
    runner_state *runner = state;
    for (table_state *table = runner->tables, *next; table; table = next) {
        next = table->next;
        buffer_free(&table->description);
        peg_moves_free(table->moves);
        free(table);
    }
    pthread_mutex_destroy(&runner->lock);
    free(runner);
}

/* Takes `description` over if the table is new. */
static cairn_status find_table(runner_state *runner, buffer *description, const table_state **found,
                               cairn_error *error) {
    for (*found = runner->tables; *found; *found = (*found)->next)
        if (bytes_equal(buffer_bytes(&(*found)->description), buffer_bytes(description)))
            return CAIRN_OK;
    table_state *table = calloc(1, sizeof *table);
    if (!table)
        return OUT_OF_MEMORY(error);
    cairn_status status =
        peg_manifest_unpack(buffer_bytes(description), &table->manifest)
            ? peg_moves_make(&table->manifest.id, &table->manifest.split, &table->moves, error)
            : malformed(error);
    if (status != CAIRN_OK) {
        free(table);
        return status;
    }
    table->description = *description;
    *description = (buffer){0};
    table->next = runner->tables;
    *found = runner->tables = table;
    return CAIRN_OK;
}

static cairn_status open_rows(job *work, const char *key, int pegs, peg_blocks *blocks,
                              cairn_error *error) {
    bytes payload;
    TRY(job_input(work, key, &payload, error));
    return peg_blocks_open_rows(blocks, payload, pegs, error);
}

static cairn_status run_link(const table_job *self, const Cairn__PegJob__Link *spec,
                             cairn_error *error) {
    peg_blocks source;
    TRY(open_rows(self->work, spec->rows, self->source.pegs, &source, error));
    Cairn__PegLinkCounts summary = CAIRN__PEG_LINK_COUNTS__INIT;
    summary.n_counts = spec->n_bounds / 2;
    summary.counts = calloc(summary.n_counts + 1, sizeof *summary.counts);
    if (!summary.counts)
        return OUT_OF_MEMORY(error);
    const peg_moves *moves = self->table->moves;
    buffer links = {0};
    cairn_status status = peg_links_write(moves, self->direction, self->avx2, &source, spec->bounds,
                                          summary.n_counts, &links, summary.counts, error);
    if (status == CAIRN_OK && links.size)
        status = job_output(self->work, spec->output, &links, true, error);
    if (status == CAIRN_OK)
        job_summarise(self->work, &summary.base);
    buffer_free(&links);
    free(summary.counts);
    return status;
}

static cairn_status open_source(job *work, const Cairn__PegJob__Gather__Source *spec, int pegs,
                                peg_source *source, cairn_error *error) {
    bytes payload;
    TRY(open_rows(work, spec->rows, pegs, &source->blocks, error));
    if (*spec->values) {
        TRY(job_input(work, spec->values, &payload, error));
        TRY(peg_blocks_open_values(&source->blocks, payload, error));
    }
    TRY(job_input(work, spec->links, &payload, error));
    size_t links = payload.size / sizeof(peg_link);
    if (spec->first_link > links || spec->link_count > links - spec->first_link)
        return malformed(error);
    source->links = (bytes){payload.data + spec->first_link * sizeof(peg_link),
                            spec->link_count * sizeof(peg_link)};
    return CAIRN_OK;
}

static cairn_status send_sector(const table_job *self, const Cairn__PegJob__Gather *spec,
                                peg_sector *sector, cairn_error *error) {
    Cairn__PegTally tally = peg_tally_message(&sector->tally);
    Cairn__PegSector summary = CAIRN__PEG_SECTOR__INIT;
    summary.first = spec->first;
    summary.end = spec->end;
    summary.tally = &tally;
    summary.n_samples = sector->onward.count;
    summary.samples = sector->onward.keys;
    summary.n_complement_samples = sector->opposite.count;
    summary.complement_samples = sector->opposite.keys;
    const peg_table_name *name = &self->table->manifest.name;
    if (sector->rows.size)
        TRY(job_output(self->work, peg_rows_key(name, self->step, &summary).text, &sector->rows,
                       false, error));
    if (sector->values.size)
        TRY(job_output(self->work, peg_values_key(name, self->step, &summary).text, &sector->values,
                       false, error));
    job_summarise(self->work, &summary.base);
    return CAIRN_OK;
}

static cairn_status gather_from(const table_job *self, const Cairn__PegJob__Gather *spec,
                                peg_source *sources, cairn_error *error) {
    for (size_t i = 0; i < spec->n_sources; i++)
        TRY(open_source(self->work, spec->sources[i], self->source.pegs, &sources[i], error));
    peg_blocks filter;
    if (*spec->filter)
        TRY(open_rows(self->work, spec->filter, self->step.pegs, &filter, error));
    peg_sector_order order = {self->table->moves, self->step,
                              self->direction,    sources,
                              spec->n_sources,    *spec->filter ? &filter : NULL,
                              self->avx2,         spec->rows_only};
    peg_sector sector;
    cairn_status status = peg_sector_make(&order, &sector, error);
    if (status == CAIRN_OK)
        status = send_sector(self, spec, &sector, error);
    peg_sector_free(&sector);
    return status;
}

static cairn_status run_gather(const table_job *self, const Cairn__PegJob__Gather *spec,
                               cairn_error *error) {
    peg_source *sources = calloc(spec->n_sources + 1, sizeof *sources);
    cairn_status status = sources ? gather_from(self, spec, sources, error) : OUT_OF_MEMORY(error);
    free(sources);
    return status;
}

static cairn_status run_spec(runner_state *runner, job *work, const Cairn__PegJob *spec,
                             cairn_error *error) {
    table_job self = {.work = work, .avx2 = runner->avx2};
    buffer description = {0};
    buffer_pack(&description, &spec->table->base);
    pthread_mutex_lock(&runner->lock);
    cairn_status status = description.failed ? OUT_OF_MEMORY(error)
                                             : find_table(runner, &description, &self.table, error);
    pthread_mutex_unlock(&runner->lock);
    buffer_free(&description);
    TRY(status);

    const peg_board *board = &self.table->manifest.id.problem.board;
    if (!peg_step_read(spec->step, board, &self.step) ||
        !peg_step_read(spec->source ? spec->source : spec->step, board, &self.source))
        return malformed(error);
    self.direction = peg_direction_between(self.table->moves, self.source.pass, self.step.pass);
    if (spec->work_case == CAIRN__PEG_JOB__WORK_LINK)
        return run_link(&self, spec->link, error);
    if (spec->work_case == CAIRN__PEG_JOB__WORK_GATHER)
        return run_gather(&self, spec->gather, error);
    return malformed(error);
}

static cairn_status run_job(void *state, job *work, cairn_error *error) {
    bytes encoded = job_spec(work);
    Cairn__PegJob *spec = cairn__peg_job__unpack(NULL, encoded.size, encoded.data);
    cairn_status status =
        spec && spec->table ? run_spec(state, work, spec, error) : malformed(error);
    cairn__peg_job__free_unpacked(spec, NULL);
    return status;
}

static void want_end(job *work, const char *key, size_t size) {
    job_remote_input input;
    if (job_find_remote(work, key, &input) && size <= input.size)
        job_want(work, input, (block_range){input.size - size, size});
}

static void want_links_and_directories(job *work, const Cairn__PegJob__Gather__Source *spec) {
    job_remote_input links;
    if (job_find_remote(work, spec->links, &links))
        job_want(work, links,
                 (block_range){spec->first_link * sizeof(peg_link),
                               spec->link_count * sizeof(peg_link)});
    want_end(work, spec->rows, peg_rows_directory_size(spec->row_count));
    want_end(work, spec->values, peg_values_directory_size(spec->row_count));
}

typedef size_t offset_reader(const peg_blocks *blocks, uint32_t index);

/* Links are in order of their rows, so rows that follow each other make one range. */
static void want_linked(job *work, const char *key, const peg_source *source,
                        offset_reader *offset_of) {
    job_remote_input input;
    if (!job_find_remote(work, key, &input))
        return;
    const uint8_t *rows = source->links.data + offsetof(peg_link, row);
    for (size_t at = 0; at < source->links.size;) {
        uint32_t first = load_u32(rows + at), last = first;
        while ((at += sizeof(peg_link)) < source->links.size && load_u32(rows + at) - last <= 1)
            last = load_u32(rows + at);
        size_t offset = offset_of(&source->blocks, first);
        job_want(work, input, (block_range){offset, offset_of(&source->blocks, last + 1) - offset});
    }
}

static cairn_status want_rows(job *work, const Cairn__PegJob__Gather__Source *spec,
                              cairn_error *error) {
    peg_source source;
    TRY(open_source(work, spec, 0, &source, error));
    if (source.blocks.count != spec->row_count)
        return malformed(error);
    want_linked(work, spec->rows, &source, peg_blocks_row_offset);
    want_linked(work, spec->values, &source, peg_blocks_run_offset);
    return CAIRN_OK;
}

/* A gather job reads only the rows that its links name. All else is read whole. */
static cairn_status survey_job(void *state, job *work, int round, bool *again, cairn_error *error) {
    (void)state;
    bytes encoded = job_spec(work);
    Cairn__PegJob *spec = cairn__peg_job__unpack(NULL, encoded.size, encoded.data);
    if (!spec)
        return malformed(error);
    size_t sources = spec->work_case == CAIRN__PEG_JOB__WORK_GATHER ? spec->gather->n_sources : 0;
    cairn_status status = CAIRN_OK;
    for (size_t i = 0; status == CAIRN_OK && i < sources; i++) {
        if (round == 0)
            want_links_and_directories(work, spec->gather->sources[i]);
        else
            status = want_rows(work, spec->gather->sources[i], error);
    }
    *again = round == 0 && sources > 0;
    cairn__peg_job__free_unpacked(spec, NULL);
    return status;
}

const runner_type peg_table_runner = {.name = PEG_TABLE_PLAN,
                                      .open = open_runner,
                                      .close = close_runner,
                                      .survey = survey_job,
                                      .run = run_job};
