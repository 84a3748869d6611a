#include "core/kalah/table/kernel.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "core/base/units.h"
#include "core/kalah/table/job_plan.h"
#include "core/kalah/table/stages.h"

typedef kalah_job_side side;

struct kalah_kernel {
    const kalah_layout *layout;
    kalah_stages stages;
    kalah_move_lists lists;
    kalah_job_plan plan; /* for kalah_kernel_run */
    kalah_encoding encoding;
    uint16_t first_quiet[KALAH_MAX_BAND_ROWS + 1];
    kalah_batch batches[KALAH_MAX_BAND_ROWS];
    size_t batch_count;
    uint8_t *memory; /* two matrices and the stages' scratch */
    ARRAY(uint8_t) strips;
};

static size_t matrix_size(int band_rows) {
    return KALAH_MARGIN + round_up(band_rows, 64) * kalah_matrix_stride(band_rows) + KALAH_MARGIN;
}

static size_t memory_size(int band_rows) {
    return 2 * matrix_size(band_rows) + kalah_stage_scratch(band_rows);
}

uint64_t kalah_kernel_memory(int band_rows) {
    uint64_t blocks = matrix_size(band_rows), wide_groups = blocks / 2, lists = MIB;
    return memory_size(band_rows) + blocks + wide_groups + lists;
}

static kalah_stages choose_stages(bool avx2) {
#ifdef __x86_64__
    if (avx2)
        return (kalah_stages){kalah_gather_avx2, kalah_transpose_avx2, kalah_settle_avx2,
                              kalah_encode_avx2};
#endif
    (void)avx2;
    return (kalah_stages){kalah_gather_portable, kalah_transpose_portable, kalah_settle_portable,
                          kalah_encode_portable};
}

kalah_kernel *kalah_kernel_new(const kalah_layout *layout, bool avx2, uint64_t spare) {
    kalah_kernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel)
        return NULL;
    kernel->layout = layout;
    kernel->stages = choose_stages(avx2);
    kernel->lists.kept_bands =
        MIN(spare / KALAH_KEPT_ROW_BYTES / layout->band_rows, KALAH_KEPT_BANDS);

    /* Transposing touches a page for every other row, so huge pages pay. */
    size_t size = memory_size(layout->band_rows), alignment = size > MIB ? 2 * MIB : 64;
    size = round_up(size, alignment);
    kernel->memory = aligned_alloc(alignment, size);
    if (!kernel->memory) {
        free(kernel);
        return NULL;
    }
    if (size > MIB)
        madvise(kernel->memory, size, MADV_HUGEPAGE);
    return kernel;
}

void kalah_kernel_free(kalah_kernel *kernel) {
    if (!kernel)
        return;
    kalah_move_lists_free(&kernel->lists);
    kalah_job_plan_free(&kernel->plan);
    free(kernel->encoding.wide.items);
    free(kernel->memory);
    free(kernel->strips.items);
    free(kernel);
}

static uint8_t *scratch(const kalah_kernel *kernel) {
    return kernel->memory + 2 * matrix_size(kernel->layout->band_rows);
}

static kalah_matrix matrix(const kalah_kernel *kernel, int which, const side *rows,
                           const side *columns) {
    int width = (int)columns->moves->rows.count;
    uint8_t *memory = kernel->memory + which * matrix_size(kernel->layout->band_rows);
    return (kalah_matrix){memory + KALAH_MARGIN, kalah_matrix_stride(width),
                          (int)rows->moves->rows.count, width};
}

/* Puts each of the first side's rows in the earliest batch that has room and comes after those of
 * all the rows that its quiet moves lead to. */
static void form_batches(kalah_kernel *kernel, const kalah_band_moves *moves) {
    uint16_t batch_of[KALAH_MAX_BAND_ROWS] = {0};
    size_t step = 0, first_open = 0;
    kernel->batch_count = 0;
    for (size_t row = 0; row < moves->rows.count; row++) {
        kernel->first_quiet[row] = step;
        size_t batch = first_open;
        for (; step < moves->quiet.count && moves->quiet.items[step].row == row; step++)
            batch = MAX(batch, batch_of[moves->quiet.items[step].to] + 1U);
        bool from_first_open = batch == first_open;
        while (batch < kernel->batch_count && kernel->batches[batch].count == KALAH_BATCH)
            batch++;
        if (from_first_open)
            first_open = batch;
        if (batch == kernel->batch_count)
            kernel->batches[kernel->batch_count++].count = 0;
        kernel->batches[batch].rows[kernel->batches[batch].count++] = row;
        batch_of[row] = batch;
    }
    kernel->first_quiet[moves->rows.count] = step;
}

static cairn_status gather(kalah_kernel *kernel, side *mover, int stones, block_source *tiles,
                           const kalah_matrix *takes, cairn_error *error) {
    TRY(kalah_gather_open(&mover->gather, kernel->layout, tiles, error));
    if (!ARRAY_RESERVE(&kernel->strips, mover->gather.strips_size + 64))
        return OUT_OF_MEMORY(error);
    uint8_t *strips = kernel->strips.items + -(uintptr_t)kernel->strips.items % 64;
    kernel->stages.gather(&mover->gather, stones, takes, strips);
    return CAIRN_OK;
}

static cairn_status solve(kalah_kernel *kernel, kalah_job_plan *plan, kalah_quiet_work *work,
                          block_source *tiles, cairn_error *error) {
    side *first = &plan->first, *second = &plan->second;
    kalah_matrix second_by_rows = matrix(kernel, 0, second, first);
    TRY(gather(kernel, second, work->stones, tiles, &second_by_rows, error));
    kernel->stages.transpose(&second_by_rows, &work->second_moves);
    if (first->band != second->band) /* else it is there already */
        TRY(gather(kernel, first, work->stones, tiles, &work->first_moves, error));
    form_batches(kernel, first->moves);
    work->batch_count = kernel->batch_count;
    kernel->stages.settle(work, scratch(kernel));
    return CAIRN_OK;
}

/* When the game is over the mover takes its own row. */
static void fill(const kalah_matrix *takes, const side *mover) {
    memset(takes->data, kalah_row_stones(mover->moves->rows.items[0]), takes->rows * takes->stride);
}

static bool encode(kalah_kernel *kernel, const side *mover, const side *waiter, bool is_first,
                   const kalah_matrix *takes, buffer *block, kalah_summary *summary) {
    kalah_encoding *encoding = &kernel->encoding;
    encoding->movers = mover->moves->rows.items;
    encoding->waiters = waiter->moves->rows.items;
    encoding->shape = kalah_tile_shape(waiter->moves->rows.count, mover->moves->rows.count);
    encoding->block = block;
    encoding->summary = summary;
    encoding->wide.count = 0;
    /* Room for a plane in one group of four, and the seal, spares most blocks a move. */
    size_t groups = (size_t)encoding->shape.lines * encoding->shape.groups;
    if (!buffer_extend(block, encoding->shape.planes + 2 * groups + 64) ||
        !ARRAY_RESERVE(&encoding->wide, groups))
        return false;
    kernel->stages.encode(encoding, takes, is_first, scratch(kernel));
    kalah_tile_finish(block, &encoding->shape, encoding->wide.items, encoding->wide.count);
    return !block->failed;
}

cairn_status kalah_kernel_run_plan(kalah_kernel *kernel, kalah_job_plan *plan, block_source *tiles,
                                   kalah_job_output *output, cairn_error *error) {
    const kalah_layout *layout = kernel->layout;
    kalah_tile_id job = plan->job;
    const side *first = &plan->first, *second = &plan->second;
    bool mirrored = first->band != job.mover;
    kalah_quiet_work work = {.stones = kalah_tile_layer(layout, job),
                             .pits = layout->rules.pits,
                             .first = first->moves,
                             .second = second->moves,
                             .first_quiet = kernel->first_quiet,
                             .batches = kernel->batches,
                             .first_moves = matrix(kernel, 0, first, second),
                             .second_moves = matrix(kernel, 1, first, second)};
    if (kalah_tile_is_over(layout, job)) {
        fill(&work.first_moves, first);
        fill(&work.second_moves, second);
    } else {
        TRY(solve(kernel, plan, &work, tiles, error));
    }

    bool own_mirror = job.mover == job.waiter;
    buffer *of_first = mirrored ? &output->mirror : &output->tile;
    buffer *of_second = mirrored || own_mirror ? &output->tile : &output->mirror;
    if (!encode(kernel, second, first, false, &work.second_moves, of_second, &output->summary) ||
        (!own_mirror &&
         !encode(kernel, first, second, true, &work.first_moves, of_first, &output->summary)))
        return OUT_OF_MEMORY(error);
    return CAIRN_OK;
}

cairn_status kalah_kernel_plan(kalah_kernel *kernel, kalah_tile_id job, kalah_job_plan *plan,
                               cairn_error *error) {
    return kalah_job_plan_make(plan, kernel->layout, &kernel->lists, job, true, error);
}

cairn_status kalah_kernel_run(kalah_kernel *kernel, kalah_tile_id job, block_source *tiles,
                              kalah_job_output *output, cairn_error *error) {
    TRY(kalah_job_plan_make(&kernel->plan, kernel->layout, &kernel->lists, job, false, error));
    return kalah_kernel_run_plan(kernel, &kernel->plan, tiles, output, error);
}
