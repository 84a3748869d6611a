/* What a `build` command prints: what its table would cost, or the table once it is complete. */
#ifndef CLI_BUILD_REPORT_H
#define CLI_BUILD_REPORT_H

#include "cli/task.h"

/* What is left to do of a table. */
typedef struct {
    uint64_t positions, positions_left;
    uint64_t disk, memory; /* bytes */
    double seconds;
} cli_build_cost;

/* For --dry-run --json: prints `table`, which says what is to be built, with the cost, and releases
 * it. NULL is a lack of memory. */
cairn_status cli_print_cost_json(const cli *call, json_t *table, const cli_build_cost *cost,
                                 cairn_error *error);
/* For --dry-run: prints the lines on disk, memory and time. */
void cli_print_cost(const cli *call, const cli_build_cost *cost);

/* Prints a table of the catalog with what the task cost, and releases it. NULL is a lack of
 * memory. */
cairn_status cli_report_build(const cli *call, json_t *table, const task_outcome *outcome,
                              cairn_error *error);

#endif
