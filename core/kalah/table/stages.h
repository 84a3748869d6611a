/* The kernel's three vector stages, and what kernel.c prepares for them. */
#ifndef CORE_KALAH_TABLE_STAGES_H
#define CORE_KALAH_TABLE_STAGES_H

#include "core/kalah/table/gather.h"
#include "core/kalah/table/summary.h"

/* Plain takes, a byte each. Rows and columns are allocated in multiples of 64, so vectors may run
 * over the edge; what lies there means nothing. There is a margin before and after, because a span
 * may touch, but not change, bytes on either side of its row. */
typedef struct {
    uint8_t *data;
    size_t stride;
    int rows, columns;
} kalah_matrix;

static inline uint8_t *kalah_matrix_row(const kalah_matrix *matrix, int row) {
    return matrix->data + (size_t)row * matrix->stride;
}

/* An odd number of cache lines, so that the bytes of a column do not share a cache set. */
static inline size_t kalah_matrix_stride(int columns) {
    return round_up((size_t)columns, 64) | 64;
}

enum {
    KALAH_MARGIN = KALAH_GROUP,
    KALAH_BATCH = 32
};

/* Rows of one band, none of which has a quiet move to another or to a later batch. */
typedef struct {
    uint16_t rows[KALAH_BATCH];
    int count;
} kalah_batch;

/* The two sides of a job. Both matrices have a row for each of `first`'s rows. */
typedef struct {
    int stones, pits;
    const kalah_band_moves *first, *second;
    const uint16_t *first_quiet; /* where each of first's rows starts in first->quiet */
    const kalah_batch *batches;
    size_t batch_count;
    kalah_matrix first_moves, second_moves; /* the takes of the side that is to move */
} kalah_quiet_work;

/* A block being written, and the bands that it is of. */
typedef struct {
    const kalah_row *movers, *waiters;
    kalah_tile shape;
    buffer *block;
    kalah_summary *summary;
    ARRAY(kalah_wide_group) wide; /* with room for every group */
} kalah_encoding;

/* Scratch memory for settling or encoding, in bytes. */
static inline size_t kalah_stage_scratch(int band_rows) {
    return 80 * kalah_matrix_stride(band_rows);
}

typedef struct {
    /* Sets each take of `takes`, a row for each of the mover's, to the best of the moves that
     * leave the job. `strips` has the plan's strips_size, and starts on a cache line. */
    void (*gather)(const kalah_gather *gather, int stones, const kalah_matrix *takes,
                   uint8_t *strips);
    void (*transpose)(const kalah_matrix *from, const kalah_matrix *to);
    /* Raises both sides' takes by their quiet moves, which makes them final. */
    void (*settle)(const kalah_quiet_work *work, uint8_t *scratch);
    /* Codes and summarises `takes`, whose rows are the tile's lines or, if `transposed`, its
     * columns. May spoil what lies over the matrix's edge. */
    void (*encode)(kalah_encoding *encoding, const kalah_matrix *takes, bool transposed,
                   uint8_t *scratch);
} kalah_stages;

#define KALAH_DECLARE_STAGES(path)                                                                 \
    void kalah_gather_##path(const kalah_gather *gather, int stones, const kalah_matrix *takes,    \
                             uint8_t *strips);                                                     \
    void kalah_transpose_##path(const kalah_matrix *from, const kalah_matrix *to);                 \
    void kalah_settle_##path(const kalah_quiet_work *work, uint8_t *scratch);                      \
    void kalah_encode_##path(kalah_encoding *encoding, const kalah_matrix *takes, bool transposed, \
                             uint8_t *scratch);
KALAH_DECLARE_STAGES(portable)
KALAH_DECLARE_STAGES(avx2)

#endif
