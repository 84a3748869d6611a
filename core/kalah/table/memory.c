#include "core/kalah/table/memory.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "core/kalah/table/inputs.h"

/* Threads take the jobs in an order in which each follows its inputs, and wait for an input that
 * another thread is still computing. */
typedef struct {
    kalah_memory_table *table;
    kalah_tile_list jobs;
    atomic_size_t next;
    atomic_bool *ready, failed;
} computation;

/* Jobs on one anti-diagonal of a layer's slices are independent, so neighbours rarely wait. */
static int by_wavefront(const void *a, const void *b, void *context) {
    const kalah_layout *layout = context;
    uint64_t order[2];
    for (int i = 0; i < 2; i++) {
        kalah_tile_id job = *(const kalah_tile_id *)(i ? b : a);
        uint32_t diagonal = job.mover - layout->first_band[layout->bands.items[job.mover].stones] +
                            job.waiter - layout->first_band[layout->bands.items[job.waiter].stones];
        order[i] =
            (uint64_t)kalah_tile_layer(layout, job) << 56 | (uint64_t)diagonal << 28 | job.mover;
    }
    return (order[0] > order[1]) - (order[0] < order[1]);
}

static bool list_jobs(computation *work) {
    kalah_layout *layout = &work->table->layout;
    for (int layer = 0; layer <= layout->stones; layer++)
        for (kalah_tile_id job = kalah_first_job(layout, layer); kalah_is_job(layout, job);
             job = kalah_next_job(layout, job))
            if (!ARRAY_PUSH(&work->jobs, job))
                return false;
    if (work->jobs.items)
        qsort_r(work->jobs.items, work->jobs.count, sizeof(kalah_tile_id), by_wavefront, layout);
    return true;
}

static cairn_status read_tile(void *context, kalah_tile_id tile, bytes *payload,
                              cairn_error *error) {
    computation *work = context;
    uint32_t number = kalah_tile_number(&work->table->layout, tile);
    while (!work->ready[number]) {
        if (work->failed)
            return OUT_OF_MEMORY(error);
        sched_yield();
    }
    *payload = buffer_bytes(&work->table->tiles[number]);
    return CAIRN_OK;
}

static void keep(computation *work, kalah_tile_id tile, buffer block) {
    uint32_t number = kalah_tile_number(&work->table->layout, tile);
    work->table->tiles[number] = block;
    work->ready[number] = true;
}

static void run_jobs(computation *work, bool avx2) {
    kalah_kernel *kernel = kalah_kernel_new(&work->table->layout, avx2);
    kalah_summary summary = {0};
    bool sound = kernel != NULL;
    for (size_t i; sound && (i = work->next++) < work->jobs.count;) {
        kalah_tile_id job = work->jobs.items[i];
        kalah_job_output output = {0};
        sound = kalah_kernel_run(kernel, job, (kalah_tile_source){read_tile, work}, &output,
                                 NULL) == CAIRN_OK;
        keep(work, job, output.tile);
        if (job.mover != job.waiter)
            keep(work, kalah_tile_mirror(job), output.mirror);
        output.summary.bytes = output.tile.size + output.mirror.size;
        kalah_summary_add(&summary, &output.summary);
    }
    if (!sound)
        work->failed = true;
    kalah_kernel_free(kernel);
#pragma omp critical(kalah_memory_table)
    kalah_summary_add(&work->table->summary, &summary);
}

cairn_status kalah_memory_table_compute(kalah_memory_table *table, int threads, bool avx2,
                                        cairn_error *error) {
    computation work = {.table = table, .ready = calloc(table->layout.tiles, sizeof(atomic_bool))};
    table->tiles = calloc(table->layout.tiles, sizeof *table->tiles);
    work.failed = !work.ready || !table->tiles || !list_jobs(&work);
    if (!work.failed) {
#pragma omp parallel num_threads(threads)
        run_jobs(&work, avx2);
    }
    free(work.ready);
    free(work.jobs.items);
    return work.failed ? OUT_OF_MEMORY(error) : CAIRN_OK;
}

void kalah_memory_table_free(kalah_memory_table *table) {
    for (uint32_t i = 0; table->tiles && i < table->layout.tiles; i++)
        buffer_free(&table->tiles[i]);
    free(table->tiles);
    kalah_layout_free(&table->layout);
}
