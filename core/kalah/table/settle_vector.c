/* The kernel's second stage: the quiet moves, which stay inside the job.
 *
 * Both matrices have a row for each row of the first side. A quiet move of the first side leads to
 * an earlier row of the other matrix, and is an operation on whole rows. One of the second side
 * leads to an earlier column; transposing a batch of 32 rows makes that a vector operation too. */
#include "core/base/vector.h"
#include "core/kalah/table/stages.h"

typedef struct {
    const kalah_quiet_work *work;
    size_t stride;
    uint8_t *empty;       /* a row for each pit and KALAH_NO_PIT: 255 where second's pit is empty */
    uint8_t *left, *best; /* a vector for each column: what first leaves, and second's best */
} settling;

void VECTOR_NAME(kalah_transpose)(const kalah_matrix *from, const kalah_matrix *to) {
    /* Squares of 64 by 64 use whole cache lines on both sides. */
    for (int top = 0; top < from->rows; top += 2 * VEC)
        for (int column = 0; column < from->columns; column += VEC_HALF)
            for (int row = top; row < MIN(top + 2 * VEC, from->rows); row += VEC)
                vec_copy_transposed(kalah_matrix_row(from, row) + column, from->stride,
                                    kalah_matrix_row(to, column) + row, to->stride);
}

static void mark_empty_pits(const settling *state) {
    const kalah_row *rows = state->work->second->rows.items;
    size_t count = state->work->second->rows.count;
    for (int pit = 0; pit < state->work->pits; pit++) {
        uint8_t *restrict empty = state->empty + pit * state->stride;
        for (size_t i = 0; i < count; i++)
            empty[i] = kalah_row_pit(rows[i], pit) == 0 ? 255 : 0;
    }
    memset(state->empty + KALAH_NO_PIT * state->stride, 255, state->stride);
}

static void settle_first_side(const settling *state, int row) {
    const kalah_quiet_work *work = state->work;
    uint8_t *own = kalah_matrix_row(&work->first_moves, row);
    int columns = work->first_moves.columns;
    vec all = vec_splat(work->stones);
    for (int i = work->first_quiet[row]; i < work->first_quiet[row + 1]; i++) {
        kalah_quiet_step step = work->first->quiet.items[i];
        const uint8_t *other = kalah_matrix_row(&work->second_moves, step.to);
        const uint8_t *quiet = state->empty + step.empty_pit * state->stride;
        for (int column = 0; column < columns; column += VEC)
            vec_raise(own + column,
                      vec_and(vec_sub(all, vec_load(other + column)), vec_load(quiet + column)));
    }
}

/* A batch that is not full repeats its last row, which does no harm. */
static void point_at_rows(const kalah_matrix *matrix, const kalah_batch *batch,
                          uint8_t *rows[KALAH_BATCH]) {
    for (int lane = 0; lane < KALAH_BATCH; lane++)
        rows[lane] = kalah_matrix_row(matrix, batch->rows[MIN(lane, batch->count - 1)]);
}

static void read_batch(const settling *state, const kalah_batch *batch) {
    uint8_t *rows[KALAH_BATCH], *left = state->left;
    point_at_rows(&state->work->first_moves, batch, rows);
    vec all = vec_splat(state->work->stones);
    for (size_t column = 0, end = state->work->first_moves.columns; column < end;
         column += VEC_HALF) {
        vec square[VEC_HALF];
#pragma GCC unroll 16
        for (int i = 0; i < VEC_HALF; i++)
            square[i] = vec_load_halves(rows[i] + column, rows[i + VEC_HALF] + column);
        vec_transpose(square);
#pragma GCC unroll 16
        for (int i = 0; i < VEC_HALF; i++)
            vec_store(left + (column + i) * VEC, vec_sub(all, square[i]));
    }
}

static void settle_second_side(const settling *state, const kalah_batch *batch) {
    const kalah_quiet_work *work = state->work;
    uint8_t empty[KALAH_NO_PIT + 1][KALAH_BATCH];
    for (int lane = 0; lane < KALAH_BATCH; lane++) {
        kalah_row row = work->first->rows.items[batch->rows[MIN(lane, batch->count - 1)]];
        for (int pit = 0; pit < KALAH_MAX_PITS; pit++)
            empty[pit][lane] = kalah_row_pit(row, pit) == 0 ? 255 : 0;
        empty[KALAH_NO_PIT][lane] = 255;
    }
    uint8_t *best = state->best, *left = state->left;
    memset(best, 0, work->second->rows.count * VEC);
    const kalah_quiet_step *step = work->second->quiet.items;
    for (const kalah_quiet_step *end = step + work->second->quiet.count; step < end; step++)
        vec_raise(best + (size_t)step->row * VEC, vec_and(vec_load(left + (size_t)step->to * VEC),
                                                          vec_load(empty[step->empty_pit])));
}

static void write_batch(const settling *state, const kalah_batch *batch) {
    uint8_t *rows[KALAH_BATCH];
    const uint8_t *best = state->best;
    point_at_rows(&state->work->second_moves, batch, rows);
    for (int lane = 0; lane < batch->count; lane += VEC_HALF) {
        for (size_t column = 0, end = state->work->second_moves.columns; column < end;
             column += VEC) {
            vec square[VEC_HALF];
            vec_load_columns(best + column * VEC + lane, VEC, square);
#pragma GCC unroll 16
            for (int i = 0; i < VEC_HALF; i++)
                vec_raise(rows[lane + i] + column, square[i]);
        }
    }
}

void VECTOR_NAME(kalah_settle)(const kalah_quiet_work *work, uint8_t *scratch) {
    size_t stride = work->first_moves.stride;
    settling state = {work, stride, scratch + 2 * VEC * stride, scratch, scratch + VEC * stride};
    mark_empty_pits(&state);
    for (const kalah_batch *batch = work->batches; batch < work->batches + work->batch_count;
         batch++) {
        for (int i = 0; i < batch->count; i++)
            settle_first_side(&state, batch->rows[i]);
        if (work->second->quiet.count == 0)
            continue;
        read_batch(&state, batch);
        settle_second_side(&state, batch);
        write_batch(&state, batch);
    }
}
