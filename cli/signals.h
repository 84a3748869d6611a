/* The program's signal handlers. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

#include <stdatomic.h>
#include <stdbool.h>

/* Turns a fault in a database's map into an error message and exit status 4. */
void signals_catch_faults(bool json);

/* Until it is released, a fault or SIGQUIT first puts the terminal back as it is now, and writes
 * `leave_screen` (which may be NULL) to it. */
void signals_guard_terminal(const char *leave_screen);
void signals_release_terminal(void);

/* Has SIGINT and SIGTERM set signals_stop_flag() instead of ending the program. */
void signals_catch_stops(void);
const atomic_bool *signals_stop_flag(void);
/* The last of those signals to arrive, or 0. */
int signals_received(void);

#endif
