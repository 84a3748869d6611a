/* Reading the command line. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/command.h"
#include "core/base/bytes.h"

/* Starts zeroed. */
typedef struct {
    const cli_command *command; /* NULL if help or the version is wanted without one */
    const char *verb;           /* set even so, if a known one was given */
    bool wants_help, wants_version;
    cli call;
    buffer operand, db_path;
} cli_arguments;

/* Even if it fails, `call.json` says how to print the error. */
cairn_status cli_arguments_read(int count, char **words, cli_arguments *out, cairn_error *error);
void cli_arguments_free(cli_arguments *arguments);

#endif
