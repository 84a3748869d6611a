/* The options that secure a ZeroMQ socket. */
#ifndef CLI_KEYS_H
#define CLI_KEYS_H

#include "cli/command.h"
#include "core/wire/socket.h"

/* For a command that listens. */
extern const cli_option cli_listen_key_options[];

/* Entries for the list of a command that connects. */
/* clang-format off */
#define CLI_CONNECT_KEY_OPTIONS                                                                    \
    {"key", "FILE", "the secret key to connect with, from `cairn keygen`"},                        \
    {"server-key", "FILE", "the coordinator's public key (default: that of --key)"},               \
    {"insecure", NULL, "connect to another host without a key"}
/* clang-format on */

/* Reads either set of options, and the files that they name, into `endpoint`. Its address is the
 * one that the user gave, or NULL, and may not be inproc://. */
cairn_status cli_read_keys(const cli *call, wire_endpoint *endpoint, cairn_error *error);

#endif
