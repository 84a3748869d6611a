/* Batches: `-` in place of a position reads one position a line from standard input. */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "cli/command.h"

enum {
    CLI_BATCH_MAX_LINE = 4096 /* bytes */
};

/* Whether the operand is `-`. */
bool cli_is_batch(const cli *call);

/* Prints the answer for one line, which is neither blank nor a comment and has lost its line end,
 * byte-order mark and trailing spaces. */
typedef cairn_status cli_batch_handler(const cli *call, void *context, const char *line,
                                       cairn_error *error);

/* Handles every line. A line's failure is printed and the rest go on, unless it is
 * CAIRN_INTERRUPTED. The result is the gravest failure, with an empty message if it was printed. */
cairn_status cli_batch_run(const cli *call, cli_batch_handler *handle, void *context,
                           cairn_error *error);

#endif
