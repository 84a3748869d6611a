#include "core/peg/notation.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/base/array.h"
#include "core/base/digits.h"

enum {
    LETTERS = 26,
    HIQ_COLUMNS = 9,
    HIQ_CORNER = 11, /* the number of the cell a1 */
    QUOTED = 24      /* the most characters of a word that a message repeats */
};

static const char SEPARATORS[] = ",; \t\r\n";

static char *put_column(char *at, int column) {
    if (column >= LETTERS)
        *at++ = (char)('a' + column / LETTERS - 1);
    *at++ = (char)('a' + column % LETTERS);
    return at;
}

static char *put_hole(char *at, const peg_board *board, int hole) {
    return put_int(put_column(at, board->column[hole]), board->row[hole] + 1);
}

peg_name peg_board_title(const peg_board *board) {
    peg_name name = {"this board"};
    if (board->name)
        snprintf(name.text, sizeof name.text, "the %s board", board->name);
    return name;
}

peg_name peg_column_name(int column) {
    peg_name name = {""};
    put_column(name.text, column);
    return name;
}

peg_name peg_hole_name(const peg_board *board, int hole) {
    peg_name name = {""};
    put_hole(name.text, board, hole);
    return name;
}

peg_name peg_jump_name(const peg_board *board, int jump) {
    peg_name name = {""};
    char *dash = put_hole(name.text, board, board->jumps[jump].from);
    *dash = '-';
    put_hole(dash + 1, board, board->jumps[jump].to);
    return name;
}

void peg_write_holes(buffer *out, const peg_board *board, uint64_t holes, const char *separator) {
    buffer_printf(out, "%s", "");
    for (uint64_t left = holes; left; left &= left - 1)
        buffer_printf(out, "%s%s", left == holes ? "" : separator,
                      peg_hole_name(board, peg_first(left)).text);
}

/* Without printf, since a listing writes millions of lines. */
void peg_write_line(buffer *out, const peg_board *board, const peg_line *line,
                    const char *separator) {
    char text[PEG_MAX_HOLES * sizeof "-bl64"], *at = text;
    for (int i = 0; i < line->count; i++) {
        const peg_jump *jump = &board->jumps[line->jumps[i]];
        if (i == 0) {
            at = put_hole(at, board, jump->from);
        } else if (jump->from != board->jumps[line->jumps[i - 1]].to) {
            buffer_append(out, text, at - text);
            buffer_append(out, separator, strlen(separator));
            at = put_hole(text, board, jump->from);
        }
        *at++ = '-';
        at = put_hole(at, board, jump->to);
    }
    *at = '\0';
    buffer_printf(out, "%s", text);
}

/* A cell as the user named it. It may be off the board. */
typedef struct {
    const char *text;
    int length; /* of the text, cut to what a message repeats */
    int row, column;
} named_cell;

/* The length of the dash or arrow at `text`, with the blanks around it; 0 if there is none. */
static size_t link_length(const char *text) {
    static const char *const links[] = {"->", "-", ">", "–", "—", "→"};
    size_t before = strspn(text, " \t");
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        size_t end = before + strlen(links[i]);
        if (strncmp(text + before, links[i], strlen(links[i])) == 0)
            return end + strspn(text + end, " \t");
    }
    return 0;
}

static int letter_index(char c) {
    return c >= 'a' && c <= 'z' ? c - 'a' : c >= 'A' && c <= 'Z' ? c - 'A' : -1;
}

static cairn_status place_number(const peg_board *board, peg_numbering numbering, int number,
                                 int digits, named_cell *cell, cairn_error *error) {
    if (numbering == PEG_NUMBERING_HIQ) {
        cell->row = (number - HIQ_CORNER + 2 * HIQ_COLUMNS + 1) / HIQ_COLUMNS - 2;
        cell->column = number - HIQ_CORNER - cell->row * HIQ_COLUMNS;
    } else if (numbering == PEG_NUMBERING_USUAL && board->shape.lattice == PEG_SQUARE) {
        if (digits != 2)
            return FAIL(error, CAIRN_BAD_INPUT,
                        "'%.*s' is not a hole's name; give a row digit and a column digit, such "
                        "as 44, or choose a numbering: from0, from1 or hiq",
                        cell->length, cell->text);
        cell->row = number / 10 - 1;
        cell->column = number % 10 - 1;
    } else {
        int first = numbering != PEG_NUMBERING_FROM0, hole = number - first;
        if (hole < 0 || hole >= board->holes)
            return FAIL(error, CAIRN_BAD_INPUT, "%d is off %s, whose holes are numbered %d to %d",
                        number, peg_board_title(board).text, first, first + board->holes - 1);
        cell->row = board->row[hole];
        cell->column = board->column[hole];
    }
    return CAIRN_OK;
}

/* Reads the word at `*text`, which ends at a separator or a link, and moves past it. */
static cairn_status read_cell(const peg_board *board, peg_numbering numbering, const char **text,
                              named_cell *cell, cairn_error *error) {
    const char *start = *text, *at = start;
    while (!strchr(SEPARATORS, **text) && !link_length(*text))
        ++*text;
    *cell = (named_cell){.text = start, .length = (int)MIN(*text - start, QUOTED), .column = -1};
    for (; at < start + 2 && letter_index(*at) >= 0; at++)
        cell->column = (cell->column + 1) * LETTERS + letter_index(*at);
    int digits = (int)strspn(at, "0123456789");
    if (*text == start)
        return FAIL(error, CAIRN_BAD_INPUT, "a hole's name is missing; a jump is written d2-d4");
    if (digits == 0 || digits > 3 || at + digits != *text)
        return FAIL(error, CAIRN_BAD_INPUT,
                    "'%.*s' is not a hole's name, which is a column letter and a row number, such "
                    "as %s",
                    cell->length, start, peg_hole_name(board, board->holes / 2).text);
    int number = (int)strtol(at, NULL, 10);
    cell->row = number - 1;
    return at > start ? CAIRN_OK : place_number(board, numbering, number, digits, cell, error);
}

static cairn_status read_hole(const peg_board *board, peg_numbering numbering, const char **text,
                              int *hole, cairn_error *error) {
    named_cell cell;
    TRY(read_cell(board, numbering, text, &cell, error));
    *hole = peg_hole_at(board, cell.row, cell.column);
    if (*hole == PEG_NONE)
        return FAIL(error, CAIRN_BAD_INPUT, "%.*s is off the board: %s has no such hole",
                    cell.length, cell.text, peg_board_title(board).text);
    return CAIRN_OK;
}

static bool skip_separators(const char **text) {
    *text += strspn(*text, SEPARATORS);
    return **text != '\0';
}

cairn_status peg_read_hole(const peg_board *board, peg_numbering numbering, const char *text,
                           int *hole, cairn_error *error) {
    const char *rest = text;
    skip_separators(&rest);
    TRY(read_hole(board, numbering, &rest, hole, error));
    if (skip_separators(&rest))
        return FAIL(error, CAIRN_BAD_INPUT, "'%.*s' is more than one hole", QUOTED, text);
    return CAIRN_OK;
}

cairn_status peg_read_holes(const peg_board *board, peg_numbering numbering, const char *text,
                            uint64_t *holes, cairn_error *error) {
    for (*holes = 0; skip_separators(&text);) {
        int hole;
        TRY(read_hole(board, numbering, &text, &hole, error));
        if (link_length(text))
            return FAIL(error, CAIRN_BAD_INPUT,
                        "a dash makes a jump, never a range; list each hole, with commas between");
        if (peg_has(*holes, hole))
            return FAIL(error, CAIRN_BAD_INPUT, "%s is listed twice",
                        peg_hole_name(board, hole).text);
        *holes |= peg_bit(hole);
    }
    return *holes ? CAIRN_OK : FAIL(error, CAIRN_BAD_INPUT, "the list of holes is empty");
}

static cairn_status check_occupied(const peg_board *board, uint64_t position, int hole,
                                   cairn_error *error) {
    if (!peg_has(position, hole))
        return FAIL(error, CAIRN_BAD_INPUT, "there is no peg at %s",
                    peg_hole_name(board, hole).text);
    return CAIRN_OK;
}

cairn_status peg_check_peg(const peg_board *board, uint64_t position, int hole,
                           cairn_error *error) {
    TRY(check_occupied(board, position, hole, error));
    for (int jump = board->first_jump[hole]; jump < board->first_jump[hole + 1]; jump++)
        if (peg_jump_is_legal(&board->jumps[jump], position))
            return CAIRN_OK;
    return FAIL(error, CAIRN_BAD_INPUT, "the peg at %s has nowhere to go",
                peg_hole_name(board, hole).text);
}

/* The rule that a jump of this many rows and columns breaks, or NULL. */
static const char *wrong_reach(peg_lattice lattice, int rows, int columns) {
    int distance = MAX(abs(rows), abs(columns));
    if (distance == 0)
        return "a peg cannot land where it stands";
    if (lattice == PEG_SQUARE && abs(rows) == abs(columns))
        return "that is diagonal; pegs jump along a row or a column";
    if (rows != 0 && columns != 0 && rows != columns)
        return "the two holes are not in line";
    if (distance > 2)
        return "that is too far; a peg lands two holes away";
    return distance < 2 ? "that is too near; a peg jumps over its neighbour" : NULL;
}

cairn_status peg_check_jump(const peg_board *board, uint64_t position, int from, int to_row,
                            int to_column, int *jump, cairn_error *error) {
    TRY(check_occupied(board, position, from, error));
    int to = peg_hole_at(board, to_row, to_column);
    if (to == PEG_NONE)
        return FAIL(error, CAIRN_BAD_INPUT, "the target is off the board");
    const char *rule = wrong_reach(board->shape.lattice, to_row - board->row[from],
                                   to_column - board->column[from]);
    if (rule)
        return FAIL(error, CAIRN_BAD_INPUT, "%s", rule);
    if (peg_has(position, to))
        return FAIL(error, CAIRN_BAD_INPUT, "the target, %s, is occupied",
                    peg_hole_name(board, to).text);
    *jump = peg_jump_between(board, from, to);
    if (*jump == PEG_NONE)
        return FAIL(error, CAIRN_BAD_INPUT,
                    "there is nothing to jump over: the cell between is off the board");
    if (!peg_has(position, board->jumps[*jump].over))
        return FAIL(error, CAIRN_BAD_INPUT, "there is nothing to jump over: %s is empty",
                    peg_hole_name(board, board->jumps[*jump].over).text);
    return CAIRN_OK;
}

static cairn_status read_chain(const peg_board *board, peg_numbering numbering, const char **text,
                               uint64_t *position, peg_line *line, cairn_error *error) {
    int from;
    TRY(read_hole(board, numbering, text, &from, error));
    if (!link_length(*text))
        return FAIL(error, CAIRN_BAD_INPUT,
                    "%s alone is not a jump; add a dash and the hole to land in",
                    peg_hole_name(board, from).text);
    while (link_length(*text)) {
        named_cell to;
        int jump;
        cairn_error rule;
        *text += link_length(*text);
        TRY(read_cell(board, numbering, text, &to, error));
        if (peg_check_jump(board, *position, from, to.row, to.column, &jump, &rule) != CAIRN_OK) {
            int hole = peg_hole_at(board, to.row, to.column);
            peg_name target = peg_hole_name(board, MAX(hole, 0));
            if (hole == PEG_NONE)
                snprintf(target.text, sizeof target.text, "%.*s", to.length, to.text);
            return FAIL(error, CAIRN_BAD_INPUT, "jump %d, %s-%s, is illegal: %s", line->count + 1,
                        peg_hole_name(board, from).text, target.text, rule.message);
        }
        line->jumps[line->count++] = (int16_t)jump;
        *position ^= board->jumps[jump].flips;
        from = board->jumps[jump].to;
    }
    return CAIRN_OK;
}

cairn_status peg_read_line(const peg_board *board, peg_numbering numbering, const char *text,
                           uint64_t position, peg_line *line, cairn_error *error) {
    line->count = 0;
    while (skip_separators(&text))
        TRY(read_chain(board, numbering, &text, &position, line, error));
    return CAIRN_OK;
}
