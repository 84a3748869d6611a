/* Running a task from the command line, with its progress shown. */
#ifndef CLI_TASK_H
#define CLI_TASK_H

#include <jansson.h>

#include "cli/command.h"
#include "core/store/db.h"
#include "core/wire/task.h"

/* Runs the plan named `plan` on `spec`. With --connect the coordinator there does it, and
 * `database` may be NULL. Otherwise a coordinator and a worker run in this process, on `database`;
 * if that is open as DB_READ, nothing is kept.
 *
 * The command must be one that `stops_itself`. On a signal this saves the work and returns
 * CAIRN_INTERRUPTED, with the plan's answer so far. `outcome` may be NULL. */
cairn_status cli_run_task(const cli *call, db *database, const char *plan, bytes spec,
                          task_outcome *outcome, cairn_error *error);

/* What a task cost, as members for a command's JSON: seconds, jobs, retries and the like. */
json_t *cli_outcome_json(const task_outcome *outcome, double seconds);

/* Whether --connect was given. */
bool cli_task_is_remote(const cli *call);

#endif
