/* Where a game is played: a full screen under ncurses, or plain lines for pipes and dumb terminals.
 * A game is written once, as a dialogue, and does not know which it has. */
#ifndef CLI_PLAY_CONSOLE_H
#define CLI_PLAY_CONSOLE_H

#include "cli/command.h"

typedef struct {
    char title[96];
    const char *keys;  /* a line of help for the screen */
    bool single_keys;  /* on the screen, a key acts without Enter */
    int width, height; /* the least that `draw` needs */
    const void *game;
    /* Draws on ncurses' screen from row `top`, in at most `rows` rows. Returns how many it used. */
    int (*draw)(const void *game, int top, int rows);
    void (*print)(const void *game);
} console_view;

typedef enum {
    INPUT_TEXT,
    INPUT_SELECT, /* Enter or Space, with nothing typed */
    INPUT_CANCEL,
    INPUT_UP,
    INPUT_DOWN,
    INPUT_LEFT,
    INPUT_RIGHT,
    INPUT_END, /* the input ended, or a signal came */
} input_kind;

typedef struct {
    input_kind kind;
    char text[512]; /* trimmed, and not empty */
} console_input;

typedef struct {
    const console_view *view;
    const atomic_bool *stop;
    struct screen *screen; /* NULL for plain lines */
} console;

/* --plain */
extern const cli_option console_options[];

cairn_status console_open(const cli *call, const console_view *view, console *out,
                          cairn_error *error);
/* Leaves the terminal as it was. */
void console_close(console *self);

void console_say(console *self, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* The board has changed. On the screen, it is then left for `seconds` or until a key is pressed. */
void console_show(console *self, double seconds);
console_input console_ask(console *self, const char *prompt);

/* Runs `work` on another thread, while the screen stays alive. A key or a signal sets `*enough`. */
void console_work(console *self, const char *doing, void (*work)(void *context), void *context,
                  atomic_bool *enough);

/* Whether the input is `word`, or its first letter. */
bool console_is(const console_input *input, const char *word);

#endif
