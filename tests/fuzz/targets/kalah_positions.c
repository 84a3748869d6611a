/* Kalah positions, rules and moves. What is read must read back the same from its output form. */
#include "core/kalah/notation.h"
#include "tests/fuzz/fuzz.h"

static void check_round_trip(const kalah_game *game) {
    const kalah_rules *rules = &game->rules;
    char pits[] = {(char)('0' + rules->pits), '\0'};
    params given = {.count = 3,
                    .items = {{"pits", pits},
                              {"capture", kalah_capture_names[rules->capture]},
                              {"end", kalah_end_names[rules->end]}}};
    kalah_game again;
    cairn_error error;
    CHECK(kalah_game_from_params(&given, kalah_game_name(game).text, &again, &error) == CAIRN_OK);
    CHECK(again.position.mover == game->position.mover &&
          again.position.waiter == game->position.waiter && again.side == game->side &&
          memcmp(again.stores, game->stores, sizeof again.stores) == 0);
}

void fuzz_kalah_positions(bytes input) {
    params given;
    char *text = fuzz_params(input, &given);
    kalah_game game;
    cairn_error error = {""};
    if (fuzz_accepted(kalah_game_from_params(&given, NULL, &game, &error), CAIRN_BAD_INPUT, &error))
        check_round_trip(&game);
    free(text);
}
