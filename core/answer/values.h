/* Values alone, for many positions at once, as libcairn and ZeroMQ give them.
 *
 * A position that fails gets the value 0 and its status; the rest go on, and the first failure is
 * returned. */
#ifndef CORE_ANSWER_VALUES_H
#define CORE_ANSWER_VALUES_H

#include "core/answer/source.h"

typedef struct {
    size_t count;
    int32_t *values;
    uint8_t *statuses; /* may be NULL */
} value_list;

/* A position is the mover's pits, then the other side's, a byte a pit. There are no stores. */
cairn_status values_of_kalah(answer_view *view, const kalah_rules *rules, const uint8_t *positions,
                             const value_list *out, cairn_error *error);

/* A value is 1 if the position is solvable. `given` has the board, the lattice and the finish. */
cairn_status values_of_peg(answer_view *view, const params *given, const uint64_t *positions,
                           const value_list *out, cairn_error *error);

/* Fails every position with `status`, and returns it. */
cairn_status values_fail(const value_list *out, cairn_status status);

#endif
