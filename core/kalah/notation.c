#include "core/kalah/notation.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "core/base/array.h"
#include "core/base/digits.h"

#define ORDER "South's pits, South's store, North's pits, North's store, all in sowing order"
#define LITERAL_ORDER "<pits, South's store, North's store, South's pits, North's pits>"
#define BLANKS " \t\r\n"
#define QUOTES "\"'" /* from a CSV file, or a shell that keeps them: read as blanks */
#define SEPARATORS ",;"
#define GROUPERS "|/()[]{}"

enum {
    MAX_NUMBERS = 2 * KALAH_MAX_PITS + 3,
    MAX_GROUPS = 4
};

/* What a position's text holds. Numbers and groups past the limits are only counted. */
typedef struct {
    int numbers[MAX_NUMBERS], count;
    int groups[MAX_GROUPS], group_count; /* how many numbers each group has */
    int side;                            /* -1 if it is not named */
} reading;

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_one_of(char c, const char *set) {
    return c != '\0' && strchr(set, c);
}

/* The length of the blank at `text`, or 0. Text pasted from a page brings wider ones than ASCII's.
 */
static size_t blank_length(const char *text) {
    static const char *const wide[] = {"\u00a0", "\u2009", "\u202f", "\u3000", "\ufeff"};
    if ((unsigned char)*text < 0x80)
        return *text == ' ' || is_one_of(*text, BLANKS QUOTES);
    for (size_t i = 0; i < COUNT_OF(wide); i++)
        if (strncmp(text, wide[i], strlen(wide[i])) == 0)
            return strlen(wide[i]);
    return 0;
}

static const char *skip_blanks(const char *text) {
    for (size_t length; (length = blank_length(text)) > 0;)
        text += length;
    return text;
}

/* A comment needs a blank after its '#', so that a spreadsheet's #N/A does not cut a position
 * short. */
static bool is_end(const char *text) {
    return *text == '\0' || (*text == '#' && (text[1] == '\0' || blank_length(text + 1)));
}

static int word_length(const char *text) {
    int length = 0;
    while (is_digit(text[length]) || (text[length] && !blank_length(text + length) &&
                                      !is_one_of(text[length], SEPARATORS GROUPERS "<>")))
        length++;
    return length;
}

/* The number that the word spells, cut to KALAH_MAX_TOTAL + 1, or -1 if it is none. */
static int word_number(const char *word, int length) {
    int number = 0;
    for (int i = 0; i < length; i++) {
        if (!is_digit(word[i]))
            return -1;
        number = MIN(number * 10 + (word[i] - '0'), KALAH_MAX_TOTAL + 1);
    }
    return length > 0 ? number : -1;
}

static int word_side(const char *word, int length) {
    for (int side = 0; kalah_side_names[side]; side++)
        if ((length == 1 || length == (int)strlen(kalah_side_names[side])) &&
            strncasecmp(word, kalah_side_names[side], length) == 0)
            return side;
    return -1;
}

static cairn_status read_word(const char *word, int length, bool opens_group, reading *out,
                              cairn_error *error) {
    int number = word_number(word, length), shown = MIN(length, 30);
    if (out->side >= 0)
        return FAIL(error, CAIRN_BAD_INPUT,
                    "'%.*s' follows the side to move, which must come last in a position", shown,
                    word);
    if (number < 0 && (out->side = word_side(word, length)) >= 0)
        return CAIRN_OK;
    if (word[0] == '-' && word_number(word + 1, length - 1) >= 0)
        return FAIL(error, CAIRN_BAD_INPUT, "a count of stones cannot be negative, as %.*s is",
                    shown, word);
    if (number < 0)
        return FAIL(error, CAIRN_BAD_INPUT,
                    "'%.*s' is neither a whole number of stones nor the side to move (south or "
                    "north); a position is " ORDER,
                    shown, word);
    if (number > KALAH_MAX_TOTAL)
        return FAIL(error, CAIRN_BAD_INPUT,
                    "the number %.*s is too large; the limit is %d stones in play and %d in all",
                    shown, word, KALAH_MAX_STONES, KALAH_MAX_TOTAL);
    if (out->count++ < MAX_NUMBERS)
        out->numbers[out->count - 1] = number;
    out->group_count += opens_group;
    if (out->group_count <= MAX_GROUPS)
        out->groups[out->group_count - 1]++;
    return CAIRN_OK;
}

static bool has_several_lines(const char *text) {
    return *skip_blanks(text + strcspn(text, "\r\n")) != '\0';
}

/* Reads up to the end of the text, a comment or a '>', and leaves `*text` there. */
static cairn_status read_words(const char **text, reading *out, cairn_error *error) {
    *out = (reading){.side = -1};
    bool opens_group = true;
    int separators = 0;
    const char *at = skip_blanks(*text);
    for (; !is_end(at) && *at != '>'; at = skip_blanks(at)) {
        int length = MAX(word_length(at), 1);
        if (!is_digit(*at) && is_one_of(*at, SEPARATORS)) {
            separators++;
        } else if (!is_digit(*at) && is_one_of(*at, GROUPERS)) {
            opens_group = true;
            separators = 0;
        } else if (separators > 1 && out->count > 0 && is_digit(*at)) {
            /* Two empty cells for zeros would make a position with stores read as one without. */
            return FAIL(error, CAIRN_BAD_INPUT,
                        "a number is missing after the first %d; write 0 for an empty pit",
                        out->count);
        } else {
            TRY(read_word(at, length, opens_group, out, error));
            opens_group = false;
            separators = 0;
        }
        at += length;
    }
    *text = at;
    return CAIRN_OK;
}

static cairn_status refuse_count(const params *given, int count, int pits, cairn_error *error) {
    char hint[96] = "";
    int bare = count / 2, with_stores = bare - 1;
    const char *prefix = params_prefix(given), *joint = *prefix ? " " : "=";
    if (count % 2 == 0 && with_stores >= 1 && with_stores <= KALAH_MAX_PITS)
        snprintf(hint, sizeof hint, " (for %d pits a side and the stores, give %spits%s%d)",
                 with_stores, prefix, joint, with_stores);
    return FAIL(error, CAIRN_BAD_INPUT,
                "this position has %d number%s; a%s %d-pit board needs %d, or %d with the stores%s",
                count, count == 1 ? "" : "s", pits == 8 ? "n" : "", pits, 2 * pits, 2 * pits + 2,
                hint);
}

static bool grouping_is_plain(const reading *in, int pits) {
    const int *size = in->groups;
    return in->group_count == 1 || (in->group_count == 2 && size[0] == size[1]) ||
           (in->group_count == 4 && size[0] == pits && size[1] == 1 && size[2] == pits);
}

static cairn_status read_position(const params *given, const kalah_rules *rules, const char *text,
                                  kalah_game *game, cairn_error *error) {
    reading in;
    TRY(read_words(&text, &in, error));
    if (*text == '>')
        return FAIL(error, CAIRN_BAD_INPUT, "this position has a '>' but does not start with '<'");
    int pits = rules->pits;
    bool has_stores = in.count == 2 * pits + 2;
    if (!has_stores && in.count != 2 * pits)
        return refuse_count(given, in.count, pits, error);
    if (!grouping_is_plain(&in, pits))
        return FAIL(error, CAIRN_BAD_INPUT,
                    "this grouping could be read two ways; group the numbers as %d+%d, %d+%d or "
                    "%d+1+%d+1, in the order " ORDER,
                    pits, pits, pits + 1, pits + 1, pits, pits);
    const int *south = in.numbers, *north = south + pits + has_stores;
    int stores[2] = {has_stores ? south[pits] : 0, has_stores ? north[pits] : 0};
    return kalah_game_make(rules, south, north, stores, MAX(in.side, 0), game, error);
}

/* A Kalah Game Protocol literal; `text` follows its '<'. */
static cairn_status read_literal(const params *given, kalah_rules rules, const char *text,
                                 kalah_game *game, cairn_error *error) {
    reading in;
    TRY(read_words(&text, &in, error));
    const char *rest = *text == '>' ? skip_blanks(text + 1) : NULL;
    if (!rest || !is_end(rest) || in.side >= 0 || in.group_count != 1)
        return FAIL(error, CAIRN_BAD_INPUT,
                    "a Kalah Game Protocol literal is " LITERAL_ORDER
                    " and nothing more; South moves");
    int pits = in.numbers[0];
    if (pits < 1 || pits > KALAH_MAX_PITS)
        return FAIL(error, CAIRN_BAD_INPUT,
                    "a literal's first number is its pits a side, which must be from 1 to %d",
                    KALAH_MAX_PITS);
    if (in.count != 2 * pits + 3)
        return FAIL(error, CAIRN_BAD_INPUT,
                    "this literal has %d numbers; one of %d pits needs %d: " LITERAL_ORDER,
                    in.count, pits, 2 * pits + 3);
    if (params_get(given, "pits") && rules.pits != pits)
        return FAIL(error, CAIRN_BAD_INPUT, "this literal has %d pits a side, but %spits is %d",
                    pits, params_prefix(given), rules.pits);
    rules.pits = pits;
    const int *stores = in.numbers + 1, *south = stores + 2;
    return kalah_game_make(&rules, south, south + pits, stores, KALAH_SOUTH, game, error);
}

cairn_status kalah_start_from_params(const params *given, const char *position, kalah_game *start,
                                     cairn_error *error) {
    kalah_rules rules;
    TRY(kalah_rules_from_params(given, &rules, error));
    const char *text = position ? position : params_get(given, "position");
    if (!text == !params_get(given, "seeds"))
        return FAIL(error, CAIRN_BAD_INPUT, "give a position or %sseeds%s", params_prefix(given),
                    text ? ", not both" : "; a position is " ORDER);
    if (!text) {
        int seeds = 0;
        TRY(params_int(given, "seeds", 1, KALAH_MAX_STONES / (2 * rules.pits), &seeds, error));
        *start = kalah_game_opening(&rules, seeds);
        return CAIRN_OK;
    }
    text = skip_blanks(text);
    if (has_several_lines(text))
        return FAIL(error, CAIRN_BAD_INPUT,
                    "a picture of several lines could be read two ways; write one line: " ORDER);
    return *text == '<' ? read_literal(given, rules, text + 1, start, error)
                        : read_position(given, &rules, text, start, error);
}

/* Plays the parameter `moves` on `game`. */
static cairn_status play_moves(const params *given, kalah_game *game, kalah_line *moves,
                               cairn_error *error) {
    static const char between[] = BLANKS SEPARATORS "[]";
    const char *at = params_get(given, "moves"), *prefix = params_prefix(given);
    for (moves->length = 0; at && *(at += strspn(at, between));) {
        int length = (int)strcspn(at, between), shown = MIN(length, 30);
        int number = word_number(at, length);
        cairn_error cause;
        if (number < 0)
            return FAIL(error, CAIRN_BAD_INPUT,
                        "%smoves must be pit numbers such as 3,6,2, and '%.*s' is none", prefix,
                        shown, at);
        if (kalah_game_check_move(game, number - 1, &cause) != CAIRN_OK)
            return FAIL(error, CAIRN_BAD_INPUT, "move %d of %smoves, pit %.*s, is illegal: %s",
                        moves->length + 1, prefix, shown, at, cause.message);
        if (moves->length == KALAH_MAX_LINE)
            return FAIL(error, CAIRN_BAD_INPUT, "%smoves has more than %d moves", prefix,
                        KALAH_MAX_LINE);
        kalah_game_play(game, number - 1);
        moves->pits[moves->length++] = (uint8_t)(number - 1);
        at += length;
    }
    return CAIRN_OK;
}

cairn_status kalah_moves_from_params(const params *given, const kalah_game *start,
                                     kalah_line *moves, cairn_error *error) {
    kalah_game game = *start;
    return play_moves(given, &game, moves, error);
}

cairn_status kalah_game_from_params(const params *given, const char *position, kalah_game *game,
                                    cairn_error *error) {
    kalah_line moves;
    TRY(kalah_start_from_params(given, position, game, error));
    return play_moves(given, game, &moves, error);
}

kalah_game_text kalah_game_name(const kalah_game *game) {
    kalah_game_text out;
    char *at = out.text;
    for (kalah_side side = KALAH_SOUTH; side <= KALAH_NORTH; side++) {
        for (int pit = 0; pit < game->rules.pits; pit++) {
            at = put_int(at, kalah_row_pit(kalah_game_row(game, side), pit));
            *at++ = ' ';
        }
        at = put_int(at, game->stores[side]);
        *at++ = ' ';
    }
    stpcpy(at, kalah_side_names[game->side]);
    return out;
}

kalah_value_text kalah_value_name(int value) {
    kalah_value_text out = {"+"};
    *put_int(out.text + (value > 0), value) = '\0';
    return out;
}
