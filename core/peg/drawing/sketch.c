#include "core/peg/drawing/sketch.h"

#include <stdlib.h>
#include <string.h>

#include "core/peg/drawing/labels.h"

enum {
    TAB_WIDTH = 8
};

/* The framed cell that a line has reached. */
typedef struct {
    int left; /* the x of its left side, or -1 outside a cell */
    int marks;
} frame;

static void pass_frame(peg_sketch *sketch, peg_sketch_row *row, frame *inside, peg_mark mark,
                       int x) {
    int width = x - inside->left - 1;
    if (inside->left >= 0 && peg_mark_closes_cell(mark)) {
        if (inside->marks == 1)
            sketch->framed_width = MAX(sketch->framed_width, width);
        if (inside->marks == 0 && width > 0 && width <= sketch->blank_width)
            row->cells[row->count++] = (peg_cell){PEG_MARK_BLANK, x - (width + 1) / 2};
    }
    *inside = (frame){.left = peg_mark_opens_cell(mark) ? x : -1};
}

/* Collects the cells up to one of the characters `ends`, and returns where it stopped. Commas and
 * semicolons move to the next tab stop, so that a spreadsheet's empty fields keep their places. */
static const char *read_row(peg_sketch *sketch, peg_sketch_row *row, const char *ends) {
    const char *text = row->text;
    frame inside = {.left = -1};
    for (int x = 0; !strchr(ends, *text); x++) {
        peg_mark mark = peg_mark_next(&text);
        if (mark == '\t' || mark == ',' || mark == ';') {
            x += TAB_WIDTH - 1 - x % TAB_WIDTH;
            text += mark == '\t' ? 0 : strspn(text, " ");
        } else if (peg_mark_is_invisible(mark)) {
            x--;
        } else if (peg_mark_is_frame(mark) && mark != sketch->peg) {
            pass_frame(sketch, row, &inside, mark, x);
        } else if (!peg_mark_is_space(mark)) {
            row->cells[row->count++] = (peg_cell){mark, x};
            inside.marks++;
        }
    }
    return text;
}

/* Splits `text` into rows at line ends or, with `at_slashes`, splits its first line at those. */
static cairn_status read_rows(peg_sketch *sketch, const char *text, bool at_slashes,
                              cairn_error *error) {
    peg_sketch_row row = {.cells = sketch->cells};
    sketch->rows.count = 0;
    for (;;) {
        const char *start = row.text = text;
        text = read_row(sketch, &row, at_slashes ? "/\r\n" : "\r\n");
        if (row.count > 0 && !ARRAY_PUSH(&sketch->rows, row))
            return OUT_OF_MEMORY(error);
        if (row.count > 0)
            row = (peg_sketch_row){.cells = row.cells + row.count};
        else if (start + strspn(start, " \t") == text)
            row.blanks_above++;
        if (*text == '\0' || (at_slashes && *text != '/'))
            return CAIRN_OK;
        bool spaced_slash = at_slashes && text > start && text[-1] == ' ' && text[1] == ' ';
        text += spaced_slash || (text[0] == '\r' && text[1] == '\n') ? 2 : 1;
    }
}

static void remove_rows(peg_sketch *sketch, bool (*unwanted)(const peg_sketch_row *)) {
    size_t kept = 0;
    for (size_t i = 0; i < sketch->rows.count; i++)
        if (!unwanted(&sketch->rows.items[i]))
            sketch->rows.items[kept++] = sketch->rows.items[i];
    sketch->rows.count = kept;
}

/* Removes such lines from the top and the bottom until only `keep` are left. */
static void trim(peg_sketch *sketch, size_t keep,
                 bool (*unwanted)(const peg_sketch *, const peg_sketch_row *)) {
    peg_sketch rest = *sketch;
    for (; rest.rows.count > keep && unwanted(&rest, rest.rows.items); rest.rows.count--)
        rest.rows.items++;
    if (rest.rows.count < sketch->rows.count)
        memmove(sketch->rows.items, rest.rows.items, rest.rows.count * sizeof *rest.rows.items);
    sketch->rows.count = rest.rows.count;
    while (sketch->rows.count > keep &&
           unwanted(sketch, &sketch->rows.items[sketch->rows.count - 1]))
        sketch->rows.count--;
}

static bool only_has(const peg_sketch_row *row, const char *marks) {
    for (int i = 0; i < row->count; i++)
        if (row->cells[i].mark > 0x7f || !strchr(marks, (int)row->cells[i].mark))
            return false;
    return true;
}

static bool is_tight(const peg_sketch_row *row) {
    for (int i = 0; i < row->count; i++)
        if (peg_row_touches_next(row, i))
            return true;
    return false;
}

/* "+---+" or "=====". */
static bool is_rule(const peg_sketch_row *row) {
    return only_has(row, "+=~-_ ") && !only_has(row, "-_ ");
}

/* "-----", which is a rule unless it is a row of holes. */
static bool is_dashes(const peg_sketch_row *row) {
    return is_tight(row) && (only_has(row, "- ") || only_has(row, "_ "));
}

static bool is_title(const peg_sketch *sketch, const peg_sketch_row *row) {
    return !peg_row_is_column_labels(row) && peg_row_strange_marks(row, sketch->peg) > 1;
}

static bool bears(const peg_sketch_row *row, peg_mark mark) {
    for (int i = 0; i < row->count; i++)
        if (row->cells[i].mark == mark)
            return true;
    return false;
}

/* Dashes, or a line with a strange mark that no other line has: a short title such as "Top". */
static bool may_be_no_row(const peg_sketch *sketch, const peg_sketch_row *row) {
    const peg_sketch_row *first = sketch->rows.items, *last = first + sketch->rows.count - 1;
    if (peg_row_strange_marks(row, sketch->peg) == 0)
        return is_dashes(row) && (row == last || is_dashes(last) || row->count != first[1].count);
    for (int i = 0; i < row->count; i++)
        if (!peg_mark_is_usual(row->cells[i].mark) &&
            !bears(row == first ? last : first, row->cells[i].mark))
            return true;
    return false;
}

/* Between cells that are spaced out, an unbroken run of dashes can only be a rule. */
static void remove_dashed_rules(peg_sketch *sketch) {
    for (size_t i = 0; i < sketch->rows.count; i++) {
        peg_sketch_row cells = sketch->rows.items[i];
        int label = MIN(cells.count / 2, 2) * (cells.cells[0].mark - '0' < 10);
        cells.cells += label;
        cells.count -= label;
        if (is_tight(&cells) && !is_dashes(&cells))
            return;
    }
    remove_rows(sketch, is_dashes);
}

static bool is_minus_one(const peg_sketch_row *row, int at) {
    return peg_row_touches_next(row, at) && row->cells[at].mark == '-' &&
           row->cells[at + 1].mark == '1';
}

/* Whether there is a -1 and no other marks touch. Otherwise "-1" is a hole and a peg. */
static bool has_minus_ones(const peg_sketch *sketch) {
    bool found = false;
    for (size_t i = 0; i < sketch->rows.count; i++) {
        const peg_sketch_row *row = &sketch->rows.items[i];
        for (int at = 0; at < row->count; at++) {
            if (peg_row_touches_next(row, at) && !is_minus_one(row, at))
                return false;
            found |= is_minus_one(row, at);
        }
    }
    return found;
}

/* Makes each -1 one cell. An array leaves no cell out, so they are then spaced evenly. */
static void join_minus_ones(peg_sketch_row *row) {
    int kept = 0;
    for (int at = 0; at < row->count; at++, kept++) {
        peg_mark mark = is_minus_one(row, at) ? PEG_MARK_MINUS_ONE : row->cells[at].mark;
        at += mark == PEG_MARK_MINUS_ONE;
        row->cells[kept] = (peg_cell){mark, 2 * kept};
    }
    row->count = kept;
}

/* A border of one mark, such as '#', all round the board. */
static void remove_border(peg_sketch *sketch) {
    peg_sketch_row *rows = sketch->rows.items;
    size_t count = sketch->rows.count;
    if (sketch->wanted_rows == 0 || count != (size_t)sketch->wanted_rows + 2)
        return;
    peg_mark border = rows[0].cells[0].mark;
    for (size_t i = 0; i < count; i++) {
        int step = i == 0 || i == count - 1 ? 1 : rows[i].count - 1;
        if (rows[i].count < 3)
            return;
        for (int at = 0; at < rows[i].count; at += step)
            if (rows[i].cells[at].mark != border)
                return;
    }
    sketch->rows.count -= 2;
    for (size_t i = 0; i < sketch->rows.count; i++) {
        rows[i] = rows[i + 1];
        rows[i].cells++;
        rows[i].count -= 2;
    }
}

static cairn_status refuse_text(const char *text, cairn_error *error) {
    text += strspn(text, " \t\r\n");
    int length = (int)strcspn(text, "\r\n");
    if (length == 0)
        return FAIL(error, CAIRN_BAD_INPUT, "the drawing is empty");
    return FAIL(error, CAIRN_BAD_INPUT,
                "'%.*s' is not a drawing, which has x for a peg, . for a hole, _ for a cell off "
                "the board, and / or a new line after each row",
                MIN(length, 60), text);
}

cairn_status peg_sketch_read(const char *text, peg_sketch *sketch, cairn_error *error) {
    size_t size = strlen(text);
    if (size > PEG_DRAWING_MAX_SIZE)
        return FAIL(error, CAIRN_BAD_INPUT, "the drawing is longer than %d bytes",
                    PEG_DRAWING_MAX_SIZE);
    sketch->cells = malloc((size + 1) * sizeof *sketch->cells);
    if (!sketch->cells)
        return OUT_OF_MEMORY(error);
    TRY(read_rows(sketch, text, false, error));
    remove_rows(sketch, is_rule);
    trim(sketch, 0, is_title);
    size_t lines = sketch->rows.count;
    remove_rows(sketch, peg_row_is_column_labels);
    bool labelled = sketch->rows.count < lines;
    if (sketch->rows.count == 1)
        TRY(read_rows(sketch, sketch->rows.items[0].text, true, error));
    remove_dashed_rules(sketch);
    if (has_minus_ones(sketch))
        for (size_t i = 0; i < sketch->rows.count; i++)
            join_minus_ones(&sketch->rows.items[i]);
    remove_border(sketch);
    if (sketch->wanted_rows > 0)
        trim(sketch, sketch->wanted_rows, may_be_no_row);
    if (sketch->rows.count == 0)
        return refuse_text(text, error);
    peg_rows_remove_labels(sketch->rows.items, (int)sketch->rows.count, labelled);
    return CAIRN_OK;
}

void peg_sketch_free(peg_sketch *sketch) {
    free(sketch->rows.items);
    free(sketch->cells);
}
