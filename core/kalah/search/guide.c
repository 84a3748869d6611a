#include "core/kalah/search/guide.h"

#include <stdlib.h>

#include "core/kalah/search/moves.h"

enum {
    PROBE_COST = -2 * KALAH_BIT,
    /* With the estimator's usual doubt, these make a stone of margin worth about two bits. */
    ODDS_SCALE = 480,
    LEAST_DOUBT = 20,

    /* A test that costs this much is worth a ply of look-ahead, and each further step another. */
    FIRST_LOOK_AHEAD = 5 * KALAH_BIT,
    NEXT_LOOK_AHEAD = 13 * KALAH_BIT / 8,
    /* It passes over a move that is reached this rarely, unless its price rivals the best. */
    SELDOM_REACHED = KALAH_BIT,
    RIVAL = KALAH_BIT,
    HOPELESS = 3 * KALAH_BIT, /* odds against */

    /* Under avalanche. */
    FULL_PIT = 2,      /* stones, on average */
    HAUL_NODES = 2048, /* for one move */

    /* The guide's inputs beyond the position. */
    MARGIN_ROWS = 64, /* half a stone each */
    HEIGHT_ROWS = 64, /* stones above the table */
    NEED_ROWS = 40,   /* stones that a side still needs; one set for each */
};

/* log(1 + 2^x), to within a twentieth of a bit. */
static inline int soft_plus(int x) {
    int near = MAX(KALAH_BIT - abs(x) / 6, 0);
    return MAX(x, 0) + near * near * near / (KALAH_BIT * KALAH_BIT);
}

static inline int log_sum(int a, int b) {
    return a + soft_plus(b - a);
}

static inline int log_chance(int odds) {
    return -soft_plus(-odds);
}

int kalah_chance_of_missing(int odds) {
    return log_chance(-odds);
}

static inline int price(const kalah_option *option) {
    return option->forecast.cost - log_chance(option->forecast.odds);
}

int kalah_guide_rows(int pits) {
    return kalah_position_rows(pits) + MARGIN_ROWS + HEIGHT_ROWS + 2 * NEED_ROWS;
}

static inline uint16_t next_input(int *first, int rows, int value) {
    *first += rows;
    return *first - rows + MIN(MAX(value, 0), rows - 1);
}

/* Tests that are forecast together, which is faster than one by one. */
typedef struct {
    int count;
    kalah_position positions[KALAH_MAX_PITS];
    int targets[KALAH_MAX_PITS];
    net_inputs inputs[KALAH_MAX_PITS];
    kalah_forecast forecasts[KALAH_MAX_PITS];
} batch;
_Static_assert((int)KALAH_MAX_PITS <= NET_MOST_AT_ONCE, "a network runs on a whole batch");

static inline void add_test(batch *all, kalah_test test) {
    all->positions[all->count] = test.position;
    all->targets[all->count++] = test.target;
}

/* The estimator gives each test's odds, and the guide's inputs. */
static inline void estimate(const kalah_guide *guide, batch *all) {
    const kalah_estimator *estimator = &guide->estimator;
    net_outputs estimates[KALAH_MAX_PITS];
    estimator->list(&estimator->rules, all->positions, all->count, all->inputs);
    estimator->run(estimator->weights, all->inputs, all->count, estimates);
    int listed = kalah_position_inputs(estimator->rules.pits);
    for (int i = 0; i < all->count; i++) {
        uint16_t *more = all->inputs[i].rows + listed;
        int stones = kalah_stones(all->positions[i]), target = all->targets[i];
        int first = kalah_position_rows(estimator->rules.pits);
        int margin =
            kalah_estimate_from(estimates[i], stones) - target * KALAH_FINE + KALAH_FINE / 2;
        more[0] = next_input(&first, MARGIN_ROWS,
                             (2 * margin + MARGIN_ROWS / 2 * KALAH_FINE) / KALAH_FINE);
        more[1] = next_input(&first, HEIGHT_ROWS, stones - guide->table_stones - 1);
        more[2] = next_input(&first, NEED_ROWS, target - 1);
        more[3] = next_input(&first, NEED_ROWS, stones - target);
        all->inputs[i].count = listed + 4;
        all->forecasts[i].odds =
            margin * ODDS_SCALE / (MAX(estimates[i].values[NET_DOUBT], 0) + LEAST_DOUBT);
    }
}

static inline void forecast(const kalah_guide *guide, batch *all) {
    net_outputs costs[KALAH_MAX_PITS];
    estimate(guide, all);
    guide->estimator.run(guide->weights, all->inputs, all->count, costs);
    for (int i = 0; i < all->count; i++)
        all->forecasts[i].cost = kalah_stones(all->positions[i]) <= guide->table_stones
                                     ? PROBE_COST
                                     : MAX(costs[i].values[NET_VALUE], 0) * KALAH_COST_UNIT;
}

net_inputs kalah_guide_inputs(const kalah_guide *guide, kalah_test test) {
    batch one = {0};
    add_test(&one, test);
    estimate(guide, &one);
    return one.inputs[0];
}

kalah_forecast kalah_guide_forecast(const kalah_guide *guide, kalah_test test) {
    batch one = {0};
    add_test(&one, test);
    forecast(guide, &one);
    return one.forecasts[0];
}

static void glance(const kalah_guide *guide, kalah_test test, kalah_option *options, int count) {
    int stones = kalah_stones(test.position);
    batch all;
    all.count = 0;
    for (int i = 0; i < count; i++)
        add_test(&all, kalah_test_after(&options[i].move, stones, test.target));
    forecast(guide, &all);
    for (int i = 0; i < count; i++)
        options[i].forecast = kalah_forecast_across(&options[i].move, all.forecasts[i]);
}

int kalah_guide_options(const kalah_guide *guide, kalah_test test, kalah_option *options) {
    const kalah_rules *rules = &guide->estimator.rules;
    int count = 0, stones = kalah_stones(test.position);
    for (uint64_t left = kalah_legal_pits(test.position.mover); left;) {
        int pit = kalah_next_pit(&left);
        kalah_move move = kalah_play_single(rules, test.position, pit);
        kalah_bounds take = kalah_bounds_after(&move, stones, kalah_bounds_plain(rules, move.next));
        if (take.lower >= test.target)
            return -1;
        if (take.upper >= test.target)
            options[count++] = (kalah_option){.move = move, .index = pit};
    }
    glance(guide, test, options, count);
    return count;
}

/* Each key is passed down the sorted ones, in registers, which leaves no branch to mispredict. */
static void sort_by_price(kalah_option *options, int count) {
    kalah_option unsorted[KALAH_MAX_PITS];
    int32_t keys[KALAH_MAX_PITS];
#pragma GCC unroll 8
    for (int i = 0; i < KALAH_MAX_PITS && i < count; i++) {
        unsorted[i] = options[i];
        keys[i] = price(&options[i]) * KALAH_MAX_PITS + i;
#pragma GCC unroll 8
        for (int j = i; j > 0; j--) {
            int32_t less = MIN(keys[j - 1], keys[j]);
            keys[j] = MAX(keys[j - 1], keys[j]);
            keys[j - 1] = less;
        }
    }
    for (int i = 0; i < count; i++)
        options[i] = unsorted[(uint32_t)keys[i] % KALAH_MAX_PITS];
}

kalah_forecast kalah_guide_combine(kalah_option *options, int count) {
    sort_by_price(options, count);
    kalah_forecast all = {-KALAH_CERTAIN, 0};
    int reached = 0;
    for (int i = 0; i < count; i++) {
        all.odds = MAX(all.odds, options[i].forecast.odds);
        all.cost = log_sum(all.cost, reached + options[i].forecast.cost);
        reached += log_chance(-options[i].forecast.odds);
    }
    return all;
}

typedef struct {
    const kalah_guide *guide;
    int nodes;
} lookout;

static void refine(lookout *look, kalah_test test, kalah_option *options, int count, int depth);

static kalah_forecast look_ahead(lookout *look, kalah_test test, int depth) {
    kalah_option options[KALAH_MAX_PITS];
    look->nodes++;
    int count = kalah_guide_options(look->guide, test, options);
    if (count < 0)
        return (kalah_forecast){KALAH_CERTAIN, 0};
    if (depth > 1)
        refine(look, test, options, count, depth - 1);
    return kalah_guide_combine(options, count);
}

/* | check: 32 | odds: 16 | cost: 16 |   A wrong match can only spoil the order of some moves. */
static kalah_forecast look_ahead_once(lookout *look, kalah_test test, int depth) {
    kalah_guide_notes *notes = look->guide->notes;
    if (!notes || depth < 2)
        return look_ahead(look, test, depth);
    uint64_t hash =
        mix64(kalah_position_hash(test.position) + (test.target << 8) + look->guide->table_stones);
    _Atomic uint64_t *place = &notes->entries[depth - 2][hash % COUNT_OF(notes->entries[0])];
    uint64_t note = atomic_load_explicit(place, memory_order_relaxed);
    if (note >> 32 == hash >> 32)
        return (kalah_forecast){(int16_t)(note >> 16), (int16_t)note};
    kalah_forecast found = look_ahead(look, test, depth);
    found.odds = MIN(MAX(found.odds, -KALAH_CERTAIN), KALAH_CERTAIN);
    found.cost = MIN(found.cost, KALAH_CERTAIN);
    note = hash >> 32 << 32 | (uint64_t)(uint16_t)found.odds << 16 | (uint16_t)found.cost;
    atomic_store_explicit(place, note, memory_order_relaxed);
    return found;
}

/* Looks ahead after the options that are likely to be tried, or that might deserve to be. */
static void refine(lookout *look, kalah_test test, kalah_option *options, int count, int depth) {
    sort_by_price(options, count);
    int stones = kalah_stones(test.position), reached = 0, best = INT32_MAX / 2;
    for (kalah_option *option = options; option < options + count; option++) {
        if (reached < -SELDOM_REACHED && price(option) > best + RIVAL)
            break;
        kalah_test next = kalah_test_after(&option->move, stones, test.target);
        if (kalah_stones(next.position) > look->guide->table_stones)
            option->forecast =
                kalah_forecast_across(&option->move, look_ahead_once(look, next, depth));
        reached += log_chance(-option->forecast.odds);
        best = MIN(best, price(option));
    }
}

/* The most, up to `need`, that the mover is seen to store in this turn, within `*spare` nodes. */
static int best_haul(const kalah_rules *rules, kalah_position position, int need, int *spare) {
    if (kalah_is_over(rules, position))
        return kalah_row_stones(position.mover);
    int best = 0;
    --*spare;
    for (uint64_t left = kalah_legal_pits(position.mover); left && best<need && * spare> 0;) {
        kalah_move move = kalah_play_avalanche(rules->pits, position, kalah_next_pit(&left));
        int later = move.again ? best_haul(rules, move.next, need - move.gain, spare) : 0;
        best = MAX(best, move.gain + later);
    }
    return best;
}

/* No network is fitted to avalanche. Extra turns come first, and then what stores the most: on a
 * full board by the end of the turn, and otherwise at once. The odds only spread threads. */
static int order_avalanches(const kalah_rules *rules, kalah_test test, kalah_option *options,
                            int count) {
    int stones = kalah_stones(test.position), nodes = 0;
    bool looks = count > 1 && stones >= FULL_PIT * 2 * rules->pits;
    for (kalah_option *option = options; option < options + count; option++) {
        const kalah_move *move = &option->move;
        int left = stones - move->gain, spare = HAUL_NODES;
        if (!move->again)
            left += stones;
        else if (looks)
            left -= best_haul(rules, move->next, test.target - move->gain, &spare);
        nodes += HAUL_NODES - spare;
        option->forecast =
            (kalah_forecast){(stones - 2 * test.target) * KALAH_BIT, left * KALAH_BIT / 8};
    }
    sort_by_price(options, count);
    return nodes;
}

int kalah_guide_order(const kalah_guide *guide, kalah_test test, kalah_forecast expected,
                      kalah_option *options, int count) {
    if (guide->estimator.rules.sowing == KALAH_SOWING_AVALANCHE)
        return order_avalanches(&guide->estimator.rules, test, options, count);
    /* With one move, or with all of them bound to fail, there is nothing to choose. */
    if (count == 1 || expected.odds < -HOPELESS) {
        int share = count > 2 ? 2 * KALAH_BIT : count > 1 ? KALAH_BIT : 0;
        for (int i = 0; i < count; i++)
            options[i].forecast = (kalah_forecast){expected.odds, expected.cost - share};
        return 0;
    }
    glance(guide, test, options, count);
    int stake = kalah_guide_combine(options, count).cost;
    if (stake < FIRST_LOOK_AHEAD)
        return 0;
    lookout look = {guide, 0};
    int depth = 1 + (stake - FIRST_LOOK_AHEAD) / NEXT_LOOK_AHEAD;
    refine(&look, test, options, count, MIN(depth, KALAH_DEEPEST_LOOK));
    sort_by_price(options, count);
    return look.nodes;
}
