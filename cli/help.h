/* --help, written from the commands' own descriptions. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/command.h"

/* Lists the commands that start with `verb`, or all if it is NULL. */
void cli_help_overview(const char *verb);
void cli_help_command(const cli_command *command);

#endif
