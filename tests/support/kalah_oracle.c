#include "tests/support/kalah_oracle.h"

#include "tests/support/check.h"

enum {
    CACHE_SIZE = 1 << 19
};

static struct {
    kalah_rules rules;
    kalah_position position;
    int take;
} cache[CACHE_SIZE];

kalah_position oracle_position(const kalah_rules *rules, int stones, uint64_t *random) {
    kalah_row rows[2] = {0};
    for (int i = 0; i < stones; i++) {
        uint64_t side = i < 2 ? (uint64_t)i : random_below(random, 2);
        rows[side] += (kalah_row)1 << 8 * random_below(random, rules->pits);
    }
    return (kalah_position){rows[0], rows[1]};
}

/* As many as the oracle can manage quickly. */
static int some_stones(const kalah_rules *rules, uint64_t *random) {
    static const int most[] = {0, 200, 40, 20, 14, 11, 9, 8, 7};
    return 2 + (int)random_below(random, most[rules->pits] - 1);
}

kalah_game oracle_game(const kalah_rules *rules, uint64_t *random) {
    kalah_game game = {.rules = *rules,
                       .position = oracle_position(rules, some_stones(rules, random), random)};
    game.side = (kalah_side)random_below(random, 2);
    game.stores[KALAH_NORTH] = (int)random_below(random, 9);
    return game;
}

int oracle_take(const kalah_rules *rules, kalah_position position) {
    if (kalah_is_over(rules, position))
        return kalah_row_stones(position.mover);
    size_t place = kalah_position_hash(position) % CACHE_SIZE;
    if (kalah_rules_equal(&cache[place].rules, rules) &&
        kalah_same_position(cache[place].position, position))
        return cache[place].take;
    int best = 0;
    for (int pit = 0; pit < rules->pits; pit++) {
        if (!kalah_row_pit(position.mover, pit))
            continue;
        kalah_move move = kalah_play(rules, position, pit);
        int take = kalah_take_after(&move, kalah_stones(position), oracle_take(rules, move.next));
        best = MAX(best, take);
    }
    cache[place].rules = *rules;
    cache[place].position = position;
    return cache[place].take = best;
}

static int value_of(const kalah_game *game) {
    return kalah_game_value(game, oracle_take(&game->rules, game->position));
}

/* Plays the move, and returns its value for the side that made it. */
static int play(kalah_game *game, int pit) {
    cairn_error error;
    assert_ok(kalah_game_check_move(game, pit, &error));
    return kalah_game_play(game, pit).again ? value_of(game) : -value_of(game);
}

void oracle_check_answer(const kalah_answer *answer) {
    int value = value_of(&answer->game);
    assert_true(answer->lower <= value && value <= answer->upper);
    assert_true(answer->lower <= answer->value && answer->value <= answer->upper);
    assert_int_equal(answer->exact, answer->lower == answer->upper);
    for (int i = 0; i < answer->move_count; i++) {
        kalah_game game = answer->game;
        const kalah_move_answer *move = &answer->moves[i];
        if (move->exact)
            assert_int_equal(move->value, play(&game, move->pit));
        if (move->pit == answer->best)
            assert_true(move->known && move->value == answer->moves[0].value);
    }
    kalah_game game = answer->game;
    for (int i = 0; i < answer->line.length; i++) {
        int before = value_of(&game), after = play(&game, answer->line.pits[i]);
        assert_true(!answer->exact || after == before);
    }
}

int prover_take(kalah_prover *prover, const kalah_rules *rules, kalah_position position,
                int threads, const kalah_watcher *watcher) {
    cairn_error error;
    kalah_ledger ledger = {.rules = *rules};
    kalah_goal goal = {.position = position, .hasty = true};
    kalah_bounds root;
    do {
        kalah_test test;
        kalah_proof proof;
        assert_ok(kalah_goal_next(&goal, &ledger, &test, &error));
        if (test.target) {
            assert_ok(kalah_prove(prover, test, threads, watcher, &proof, &error));
            assert_ok(kalah_goal_learn(&ledger, test, &proof, &error));
        }
        assert_ok(kalah_ledger_bounds(&ledger, position, &root, &error));
    } while (!kalah_bounds_exact(root));
    kalah_ledger_free(&ledger);
    return root.lower;
}
