#include "core/kalah/answer.h"

#include "core/base/digits.h"
#include "core/kalah/notation.h"

void kalah_answer_begin(kalah_answer *answer, const kalah_game *game) {
    kalah_position position = game->position;
    bool over = kalah_game_is_over(game);
    answer->game = *game;
    answer->value = kalah_game_value(game, kalah_row_stones(position.mover));
    answer->lower = over ? answer->value : kalah_game_value(game, 0);
    answer->upper = over ? answer->value : kalah_game_value(game, kalah_stones(position));
    answer->exact = over;
    answer->best = -1;
    answer->move_count = answer->line.length = 0;
    for (int pit = 0, pits = game->rules.pits; pit < pits && !over; pit++) {
        int stones = kalah_row_pit(position.mover, pit);
        if (stones > 0)
            answer->moves[answer->move_count++] =
                (kalah_move_answer){.pit = pit, .again = (pit + stones) % (2 * pits + 1) == pits};
    }
}

kalah_move_answer *kalah_answer_move(kalah_answer *answer, int pit) {
    kalah_move_answer *move = answer->moves;
    while (move->pit != pit)
        move++;
    return move;
}

static bool comes_before(const kalah_move_answer *a, const kalah_move_answer *b) {
    if (a->known != b->known)
        return a->known;
    return a->known && a->value != b->value ? a->value > b->value : a->pit < b->pit;
}

void kalah_answer_sort(kalah_answer *answer) {
    for (int i = 1; i < answer->move_count; i++) {
        kalah_move_answer move = answer->moves[i];
        int at = i;
        for (; at > 0 && comes_before(&move, &answer->moves[at - 1]); at--)
            answer->moves[at] = answer->moves[at - 1];
        answer->moves[at] = move;
    }
}

/* The JSON holds only numbers and fixed words, so it is written directly: building a tree would
 * take many times as long as the lookups. Each of these writes `before`, then the value. */
static char *put_number(char *at, const char *before, int number) {
    return put_int(stpcpy(at, before), number);
}

static char *put_word(char *at, const char *before, const char *word) {
    return stpcpy(stpcpy(at, before), word);
}

static char *put_flag(char *at, const char *before, bool flag) {
    return put_word(at, before, flag ? "true" : "false");
}

static char *put_if_known(char *at, const char *before, bool known, int number) {
    return known ? put_number(at, before, number) : put_word(at, before, "null");
}

static char *put_game(char *at, const kalah_game *game) {
    at = put_number(at, "{\"game\":\"kalah\",\"rules\":{\"pits\":", game->rules.pits);
    at = put_word(at, ",\"capture\":\"", kalah_capture_names[game->rules.capture]);
    at = put_word(at, "\",\"end\":\"", kalah_end_names[game->rules.end]);
    at = put_word(at, "\"},\"position\":\"", kalah_game_name(game).text);
    return stpcpy(at, "\"");
}

static char *put_move(char *at, const kalah_move_answer *move) {
    at = put_number(at, "{\"pit\":", move->pit + 1);
    at = put_if_known(at, ",\"value\":", move->known, move->value);
    at = put_flag(at, ",\"exact\":", move->exact);
    at = put_flag(at, ",\"again\":", move->again);
    return stpcpy(at, "}");
}

void kalah_answer_json(const kalah_answer *answer, const char *extra, buffer *out) {
    char text[512 + 80 * KALAH_MAX_PITS + 2 * KALAH_MAX_LINE];
    char *at = put_game(text, &answer->game);
    at = put_number(at, ",\"value\":", answer->value);
    at = put_flag(at, ",\"exact\":", answer->exact);
    at = put_number(at, ",\"lower\":", answer->lower);
    at = put_number(at, ",\"upper\":", answer->upper);
    at = put_if_known(at, ",\"best\":", answer->best >= 0, answer->best + 1);
    at = stpcpy(at, ",\"moves\":[");
    for (int i = 0; i < answer->move_count; i++)
        at = put_move(stpcpy(at, i > 0 ? "," : ""), &answer->moves[i]);
    at = stpcpy(at, "],\"line\":[");
    for (int i = 0; i < answer->line.length; i++) {
        if (i > 0)
            *at++ = ',';
        *at++ = (char)('1' + answer->line.pits[i]);
    }
    at = stpcpy(at, extra ? "]," : "]}");
    buffer_append(out, text, at - text);
    if (extra)
        buffer_printf(out, "%s}", extra);
}
