/* What `play` leaves behind. */
#ifndef CLI_PLAY_RECORD_H
#define CLI_PLAY_RECORD_H

#include "cli/command.h"
#include "core/base/bytes.h"

/* Prints the games, however play ended, and frees them. Returns the command's status. */
cairn_status play_print_record(const cli *call, buffer *record, cairn_status status);

#endif
