#include "cli/play/screen.h"

#include <curses.h>
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/signals.h"
#include "core/base/array.h"
#include "core/base/bytes.h"
#include "core/base/machine.h"

enum {
    MESSAGES = 8,
    OTHER_ROWS = 7, /* title, gap, three of messages, prompt, keys */
    KEY_WAIT_MS = 100,
    ESCAPE = 27,
    CONTROL_D = 4,
    CONTROL_U = 21,
    DELETE = 127,
};

struct screen {
    SCREEN *terminal;
    const console_view *view;
    const atomic_bool *stop;
    char messages[MESSAGES][1024]; /* the latest last */
    int fresh;                     /* how many were said since the last key */
    console_input typed;
    bool read_key;
};

unsigned screen_attributes(screen_style style) {
    static const attr_t plain[] = {0, A_NORMAL, A_BOLD, A_BOLD | A_UNDERLINE, A_BOLD};
    return has_colors() ? COLOR_PAIR(style) | (style == STYLE_FRAME ? 0 : A_BOLD) : plain[style];
}

bool screen_has_unicode(void) {
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

static bool fits(const console_view *view) {
    return COLS >= view->width && LINES >= view->height + OTHER_ROWS;
}

static const char *capability(const char *name) {
    const char *sequence = tigetstr(name);
    return sequence && (intptr_t)sequence != -1 ? sequence : NULL;
}

static void choose_colours(void) {
    if (!has_colors() || start_color() != OK)
        return;
    short background = use_default_colors() == OK ? -1 : COLOR_BLACK;
    init_pair(STYLE_FRAME, COLOR_YELLOW, background);
    init_pair(STYLE_PIECE, background < 0 ? -1 : COLOR_WHITE, background);
    init_pair(STYLE_CHANGED, COLOR_CYAN, background);
    init_pair(STYLE_HINT, COLOR_GREEN, background);
}

screen *screen_open(const console_view *view, const atomic_bool *stop) {
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return NULL;
    screen *self = calloc(1, sizeof *self);
    setlocale(LC_CTYPE, "");
    if (!self || !(self->terminal = newterm(NULL, stdout, stdin))) {
        free(self);
        return NULL;
    }
    self->view = view;
    self->stop = stop;
    if (!capability("cup") || !fits(view)) {
        screen_close(self);
        return NULL;
    }
    reset_shell_mode();
    signals_guard_terminal(capability("rmcup"));
    reset_prog_mode();
    cbreak();
    noecho();
    keypad(stdscr, TRUE);
    set_escdelay(50);
    choose_colours();
    return self;
}

void screen_close(screen *self) {
    if (!self)
        return;
    endwin();
    signals_release_terminal();
    delscreen(self->terminal);
    free(self);
}

void screen_say(screen *self, const char *text) {
    memmove(self->messages[0], self->messages[1], sizeof self->messages - sizeof *self->messages);
    snprintf(self->messages[MESSAGES - 1], sizeof *self->messages, "%s", text);
    self->fresh = self->read_key ? 1 : self->fresh + 1;
    self->read_key = false;
}

/* How much of `text` goes on a line, breaking after a space or a comma if it can. */
static int wrap(const char *text, int width) {
    int length = (int)strlen(text);
    if (length <= width)
        return length;
    for (int end = width; end > 0; end--)
        if (text[end - 1] == ' ' || text[end - 1] == ',')
            return end;
    return width;
}

/* From the latest upward, as many as there is room for. */
static void draw_messages(const screen *self, int top, int end) {
    int width = MAX(COLS - 2, 1);
    for (int i = MESSAGES - 1; i >= 0 && end > top; i--) {
        for (const char *at = self->messages[i]; *at; at += wrap(at, width))
            end--;
        attrset(i >= MESSAGES - self->fresh ? A_NORMAL : A_DIM);
        int row = end;
        for (const char *at = self->messages[i]; *at; at += wrap(at, width), row++)
            if (row >= top)
                mvaddnstr(row, 1, at, wrap(at, width));
    }
}

static void draw_bar(int row, const char *text) {
    attrset(A_REVERSE);
    mvhline(row, 0, ' ' | A_REVERSE, COLS);
    mvaddnstr(row, 1, text, MAX(COLS - 2, 0));
}

static void draw(const screen *self, const char *prompt) {
    const console_view *view = self->view;
    erase();
    attrset(A_NORMAL);
    if (!fits(view)) {
        mvprintw(0, 0, "Make the window at least %d by %d.", view->width,
                 view->height + OTHER_ROWS);
        refresh();
        return;
    }
    int rows = view->draw(view->game, 2, LINES - OTHER_ROWS);
    draw_messages(self, 2 + rows, LINES - 2);
    draw_bar(0, view->title);
    draw_bar(LINES - 1, view->keys);
    attrset(A_BOLD);
    mvaddnstr(LINES - 2, 1, prompt, COLS - 3);
    attrset(A_NORMAL);
    int room = MAX(COLS - getcurx(stdscr) - 2, 0), typed = (int)strlen(self->typed.text);
    printw(" %s", self->typed.text + MAX(typed - room, 0));
    refresh();
}

static int next_key(int wait_ms) {
    timeout(wait_ms);
    int key = getch();
    return key == KEY_RESIZE ? ERR : key;
}

/* True if the key completes an input. */
static bool take_key(screen *self, int key) {
    static const struct {
        int key;
        input_kind kind;
    } actions[] = {{KEY_UP, INPUT_UP},       {KEY_DOWN, INPUT_DOWN}, {KEY_LEFT, INPUT_LEFT},
                   {KEY_RIGHT, INPUT_RIGHT}, {ESCAPE, INPUT_CANCEL}, {CONTROL_D, INPUT_END}};
    console_input *typed = &self->typed;
    size_t length = strlen(typed->text);
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        if (key == actions[i].key) {
            *typed = (console_input){actions[i].kind, ""};
            return true;
        }
    }
    if (key == '\n' || key == KEY_ENTER || (key == ' ' && length == 0)) {
        typed->kind = length ? INPUT_TEXT : INPUT_SELECT;
        return true;
    }
    if (key == KEY_BACKSPACE || key == DELETE || key == '\b' || key == CONTROL_U) {
        typed->text[key == CONTROL_U || length == 0 ? 0 : length - 1] = '\0';
    } else if (key >= ' ' && key < DELETE && length + 1 < sizeof typed->text) {
        typed->text[length] = (char)key;
        typed->text[length + 1] = '\0';
        return self->view->single_keys;
    }
    return false;
}

console_input screen_ask(screen *self, const char *prompt) {
    /* A terminal that has hung up is no longer one. */
    while (!*self->stop && isatty(STDIN_FILENO)) {
        draw(self, prompt);
        if (!take_key(self, next_key(KEY_WAIT_MS)))
            continue;
        console_input input = self->typed;
        self->typed = (console_input){INPUT_TEXT, ""};
        self->read_key = true;
        return input;
    }
    return (console_input){INPUT_END, ""};
}

/* Waits for a key, and leaves it to be read again. */
static int peek_key(int wait_ms) {
    int key = next_key(wait_ms);
    if (key != ERR)
        ungetch(key);
    return key;
}

static bool only_hurries(int key) {
    return key == ' ' || key == '\n' || key == ESCAPE;
}

void screen_pause(screen *self, double seconds) {
    double end = machine_seconds() + seconds;
    for (int key = ERR; key == ERR && !*self->stop && machine_seconds() < end;) {
        draw(self, "");
        key = peek_key(KEY_WAIT_MS / 4);
        if (only_hurries(key))
            next_key(0);
    }
}

bool screen_is_impatient(screen *self, const char *doing) {
    char status[128];
    snprintf(status, sizeof status, "%c %s (Space cuts it short)",
             "|/-\\"[(long)(machine_seconds() * 8) % 4], doing);
    draw(self, status);
    /* Any other key is typed ahead: it is kept, and only a wish to leave disturbs the work. */
    int key = peek_key(0);
    if (only_hurries(key))
        next_key(0);
    return only_hurries(key) || key == 'q' || key == CONTROL_D;
}
