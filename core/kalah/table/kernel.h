/* Computing one job of a table, a row at a time: a tile and its mirror, from the tiles that their
 * moves lead to. reference.h is the slow twin; docs/architecture.md explains the method. */
#ifndef CORE_KALAH_TABLE_KERNEL_H
#define CORE_KALAH_TABLE_KERNEL_H

#include "core/kalah/table/layout.h"
#include "core/kalah/table/summary.h"

/* One thread's working memory. */
typedef struct kalah_kernel kalah_kernel;

/* `layout` must outlive it. `avx2` must be false unless machine_has_avx2(). It goes faster
 * with some `spare` bytes beyond kalah_kernel_memory, and takes up to 20 MiB. NULL if out of
 * memory. */
kalah_kernel *kalah_kernel_new(const kalah_layout *layout, bool avx2, uint64_t spare);
void kalah_kernel_free(kalah_kernel *kernel);

/* About the most that a kernel and a job's output take. It depends on the band limit alone. */
uint64_t kalah_kernel_memory(int band_rows);

/* Gives the payload of a finished tile, valid until the job ends. */
typedef struct {
    cairn_status (*read)(void *context, kalah_tile_id tile, bytes *payload, cairn_error *error);
    void *context;
} kalah_tile_source;

/* Starts zeroed. */
typedef struct {
    buffer tile, mirror;   /* unsealed; `mirror` stays empty if the tile is its own */
    kalah_summary summary; /* of both, but for its `bytes` */
} kalah_job_output;

/* The caller frees the output's buffers, whether or not this succeeds. */
cairn_status kalah_kernel_run(kalah_kernel *kernel, kalah_tile_id job, kalah_tile_source source,
                              kalah_job_output *output, cairn_error *error);

#endif
