/* Simulating the build of a Kalah table on more workers than there are. */
#ifndef CLI_BENCH_SIMULATE_H
#define CLI_BENCH_SIMULATE_H

#include "cli/command.h"

/* --simulate, and the rates that it takes. */
extern const cli_option cli_simulate_options[];

cairn_status bench_simulate(const cli *call, cairn_error *error);

#endif
