/* The program's signal handlers. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

#include <stdatomic.h>
#include <stdbool.h>

/* Turns a fault in a database's map into an error message and exit status 4. */
void signals_catch_faults(bool json);

/* Has SIGINT and SIGTERM set signals_stop_flag() instead of ending the program. */
void signals_catch_stops(void);
const atomic_bool *signals_stop_flag(void);
/* The last of those signals to arrive, or 0. */
int signals_received(void);

#endif
