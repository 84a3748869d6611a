/* The console as a full screen. This is the only place where ncurses is started or read from.
 *
 *   title
 *   the game's board
 *   what was said lately
 *   prompt
 *   keys
 */
#ifndef CLI_PLAY_SCREEN_H
#define CLI_PLAY_SCREEN_H

#include "cli/play/console.h"

typedef struct screen screen;

/* ncurses' colour pairs, for the games' boards. Each also has an attribute that sets it apart
 * where there is no colour. */
typedef enum {
    STYLE_FRAME = 1,
    STYLE_PIECE,
    STYLE_CHANGED,
    STYLE_HINT
} screen_style;

/* NULL if there is no terminal, or it is too dumb or too small for the game. */
screen *screen_open(const console_view *view, const atomic_bool *stop);
void screen_close(screen *self);

void screen_say(screen *self, const char *text);
console_input screen_ask(screen *self, const char *prompt);
void screen_pause(screen *self, double seconds);
/* Shows that something is being done. True if the user wants it cut short. */
bool screen_is_impatient(screen *self, const char *doing);

/* For a view's `draw`. */
unsigned screen_attributes(screen_style style);
bool screen_has_unicode(void);

#endif
