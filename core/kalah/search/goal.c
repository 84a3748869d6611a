#include "core/kalah/search/goal.h"

#include "core/kalah/search/foresight.h"
#include "core/kalah/search/weights.h"

enum {
    /* A wrong guess costs a whole test, so a guess is worth a small share of one. */
    GUESS_SHARE_BITS = 2,
    MOST_GUESS_BITS = 17,
};

static cairn_status guess_take(const kalah_ledger *ledger, kalah_position position, bool hasty,
                               int *take, cairn_error *error) {
    kalah_guide guide = kalah_fitted_guide(&ledger->rules, kalah_ledger_table_stones(ledger));
    kalah_test likely = {position, kalah_estimate(&guide.estimator, position) / KALAH_FINE + 1};
    *take = likely.target;
    if (hasty)
        return CAIRN_OK;
    int bits = kalah_guide_forecast(&guide, likely).cost / KALAH_BIT - GUESS_SHARE_BITS;
    uint64_t nodes = (uint64_t)1 << MIN(MAX(bits, 0), MOST_GUESS_BITS);
    kalah_outlook outlook;
    TRY(kalah_foresee_briefly(&ledger->rules, position, nodes, &outlook, error));
    *take = kalah_round_fine(outlook.takes[outlook.best]);
    return CAIRN_OK;
}

/* MTD(f): test the guess, then walk away from it until the bounds meet. */
static cairn_status narrow(kalah_goal *goal, const kalah_ledger *ledger, kalah_fact known,
                           kalah_test *test, cairn_error *error) {
    if (!kalah_same_position(goal->guess.position, known.position)) {
        TRY(guess_take(ledger, known.position, goal->hasty, &goal->guess.target, error));
        goal->guess.position = known.position;
    }
    *test = (kalah_test){known.position,
                         MIN(MAX(goal->guess.target, known.bounds.lower + 1), known.bounds.upper)};
    return CAIRN_OK;
}

/* What the survey shows of the position after a move, which may be more than its own entry does. */
static kalah_fact fact_after(const kalah_survey *survey, int i) {
    return (kalah_fact){survey->moves[i].next,
                        kalah_bounds_before(&survey->moves[i], survey->stones, survey->takes[i])};
}

/* From an exact position on, each position is exact once a best move into it is known. */
static cairn_status extend_line(kalah_ledger *ledger, kalah_position position, kalah_test *test,
                                cairn_error *error) {
    for (int ply = 0; ply < KALAH_MAX_LINE && !kalah_is_over(&ledger->rules, position) &&
                      kalah_stones(position) > kalah_ledger_table_stones(ledger);
         ply++) {
        kalah_survey survey;
        TRY(kalah_ledger_survey(ledger, position, &survey, error));
        if (!kalah_survey_answers(&survey, survey.bounds.lower)) {
            *test = (kalah_test){position, survey.bounds.lower};
            break;
        }
        kalah_fact next = fact_after(&survey, survey.surest);
        TRY(kalah_ledger_learn(ledger, next, error));
        position = next.position;
    }
    return CAIRN_OK;
}

static cairn_status settle_moves(kalah_goal *goal, kalah_ledger *ledger, const kalah_survey *survey,
                                 kalah_test *test, cairn_error *error) {
    for (int i = 0; i < survey->count; i++) {
        kalah_fact next = fact_after(survey, i);
        if (!kalah_is_over(&ledger->rules, next.position)) {
            kalah_survey below;
            TRY(kalah_ledger_survey(ledger, next.position, &below, error));
            TRY(kalah_ledger_learn(ledger, (kalah_fact){next.position, below.bounds}, error));
            next.bounds = kalah_bounds_merge(next.bounds, below.bounds);
        }
        TRY(kalah_ledger_learn(ledger, next, error));
        if (!kalah_bounds_exact(next.bounds))
            return narrow(goal, ledger, next, test, error);
    }
    return CAIRN_OK;
}

cairn_status kalah_goal_next(kalah_goal *goal, kalah_ledger *ledger, kalah_test *test,
                             cairn_error *error) {
    *test = (kalah_test){goal->position, 0};
    if (kalah_is_over(&ledger->rules, goal->position) || goal->target == KALAH_NO_TEST)
        return CAIRN_OK;
    kalah_survey survey;
    TRY(kalah_ledger_survey(ledger, goal->position, &survey, error));
    kalah_fact root = {goal->position, survey.bounds};
    TRY(kalah_ledger_learn(ledger, root, error));
    if (goal->target > 0) {
        test->target = kalah_survey_answers(&survey, goal->target) ? 0 : goal->target;
        return CAIRN_OK;
    }
    if (!kalah_bounds_exact(survey.bounds))
        return narrow(goal, ledger, root, test, error);
    /* The line comes last, since a tie found among the moves may change it. */
    if (goal->all_moves)
        TRY(settle_moves(goal, ledger, &survey, test, error));
    return test->target ? CAIRN_OK : extend_line(ledger, goal->position, test, error);
}

cairn_status kalah_goal_is_reached(const kalah_goal *goal, kalah_ledger *ledger, bool *reached,
                                   cairn_error *error) {
    kalah_goal copy = *goal;
    copy.hasty = true;
    kalah_test test;
    cairn_status status = kalah_goal_next(&copy, ledger, &test, error);
    *reached = test.target == 0;
    return status;
}

cairn_status kalah_goal_learn(kalah_ledger *ledger, kalah_test test, const kalah_proof *proof,
                              cairn_error *error) {
    if (proof->bounds.lower >= test.target)
        TRY(kalah_ledger_learn(ledger, proof->witness, error));
    return kalah_ledger_learn(ledger, (kalah_fact){test.position, proof->bounds}, error);
}

/* Follows proven best moves. `facts` may be NULL. */
static cairn_status walk_line(kalah_ledger *ledger, kalah_position position, kalah_line *line,
                              kalah_facts *facts, cairn_error *error) {
    line->length = 0;
    while (line->length < KALAH_MAX_LINE && !kalah_is_over(&ledger->rules, position)) {
        kalah_survey survey;
        TRY(kalah_ledger_survey(ledger, position, &survey, error));
        if (!kalah_survey_answers(&survey, survey.bounds.upper))
            break;
        kalah_fact next = fact_after(&survey, survey.surest);
        if (facts && !ARRAY_PUSH(facts, next))
            return OUT_OF_MEMORY(error);
        line->pits[line->length++] = survey.pits[survey.surest];
        position = next.position;
    }
    return CAIRN_OK;
}

cairn_status kalah_goal_answer(kalah_ledger *ledger, const kalah_game *game, kalah_answer *answer,
                               cairn_error *error) {
    kalah_answer_begin(answer, game);
    if (kalah_game_is_over(game))
        return CAIRN_OK;
    kalah_survey survey;
    TRY(kalah_ledger_survey(ledger, game->position, &survey, error));
    answer->lower = kalah_game_value(game, survey.bounds.lower);
    answer->upper = kalah_game_value(game, survey.bounds.upper);
    answer->value = kalah_game_value(game, (survey.bounds.lower + survey.bounds.upper) / 2);
    answer->exact = kalah_bounds_exact(survey.bounds);
    for (int i = 0; i < survey.count; i++) {
        kalah_move_answer *move = kalah_answer_move(answer, survey.pits[i]);
        move->known = move->exact = kalah_bounds_exact(survey.takes[i]);
        move->value = move->known ? kalah_game_value(game, survey.takes[i].lower) : 0;
    }
    kalah_answer_sort(answer);
    TRY(walk_line(ledger, game->position, &answer->line, NULL, error));
    answer->best = answer->line.length > 0 ? answer->line.pits[0] : -1;
    return CAIRN_OK;
}

cairn_status kalah_goal_facts(kalah_ledger *ledger, kalah_position position, kalah_facts *facts,
                              cairn_error *error) {
    if (kalah_is_over(&ledger->rules, position))
        return CAIRN_OK;
    kalah_survey survey;
    TRY(kalah_ledger_survey(ledger, position, &survey, error));
    bool fits = ARRAY_PUSH(facts, (kalah_fact){position, survey.bounds});
    for (int i = 0; i < survey.count && fits; i++)
        fits = ARRAY_PUSH(facts, fact_after(&survey, i));
    kalah_line line;
    return fits ? walk_line(ledger, position, &line, facts, error) : OUT_OF_MEMORY(error);
}
