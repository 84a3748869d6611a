/* What has been proven of a position's take. */
#ifndef CORE_KALAH_SEARCH_BOUNDS_H
#define CORE_KALAH_SEARCH_BOUNDS_H

#include "core/base/array.h"
#include "core/base/random.h"
#include "core/kalah/rules.h"

/* lower <= take <= upper */
typedef struct {
    int lower, upper;
} kalah_bounds;

/* The question that every exact search answers: is the mover's take at least `target`? */
typedef struct {
    kalah_position position;
    int target;
} kalah_test;

typedef struct {
    kalah_position position;
    kalah_bounds bounds;
} kalah_fact;

typedef ARRAY(kalah_fact) kalah_facts;

/* For finding a position quickly, never for telling it from another. */
static inline uint64_t kalah_position_hash(kalah_position position) {
    return mix64(position.mover * RANDOM_STEP ^ __builtin_bswap64(position.waiter));
}

static inline bool kalah_same_position(kalah_position a, kalah_position b) {
    return a.mover == b.mover && a.waiter == b.waiter;
}

/* What the rules alone say: the take of a finished game, and otherwise nothing. */
static inline kalah_bounds kalah_bounds_plain(const kalah_rules *rules, kalah_position position) {
    int own = kalah_row_stones(position.mover);
    return kalah_is_over(rules, position) ? (kalah_bounds){own, own}
                                          : (kalah_bounds){0, kalah_stones(position)};
}

static inline kalah_bounds kalah_bounds_merge(kalah_bounds a, kalah_bounds b) {
    return (kalah_bounds){MAX(a.lower, b.lower), MIN(a.upper, b.upper)};
}

static inline bool kalah_bounds_equal(kalah_bounds a, kalah_bounds b) {
    return a.lower == b.lower && a.upper == b.upper;
}

static inline bool kalah_bounds_exact(kalah_bounds bounds) {
    return bounds.lower == bounds.upper;
}

/* Whether the bounds answer a test of `target`, one way or the other. */
static inline bool kalah_bounds_decide(kalah_bounds bounds, int target) {
    return bounds.lower >= target || bounds.upper < target;
}

/* Bounds on what `move` takes from a position of `stones` stones, given bounds on move.next. */
static inline kalah_bounds kalah_bounds_after(const kalah_move *move, int stones,
                                              kalah_bounds next) {
    return move->again ? (kalah_bounds){move->gain + next.lower, move->gain + next.upper}
                       : (kalah_bounds){stones - next.upper, stones - next.lower};
}

/* The other way round: bounds on move.next, given bounds on what `move` takes. */
static inline kalah_bounds kalah_bounds_before(const kalah_move *move, int stones,
                                               kalah_bounds take) {
    return move->again ? (kalah_bounds){take.lower - move->gain, take.upper - move->gain}
                       : kalah_bounds_after(move, stones, take);
}

/* Bounds on the better of two moves. */
static inline kalah_bounds kalah_bounds_best(kalah_bounds a, kalah_bounds b) {
    return (kalah_bounds){MAX(a.lower, b.lower), MAX(a.upper, b.upper)};
}

/* The test that tells whether `move` takes `target`: it does if the test passes after an extra
 * turn, or fails once the turn has passed. */
static inline kalah_test kalah_test_after(const kalah_move *move, int stones, int target) {
    return (kalah_test){move->next, move->again ? target - move->gain : stones - target + 1};
}

#endif
