/* Putting one question to a running coordinator. */
#ifndef CLI_ASK_H
#define CLI_ASK_H

#include "cli/command.h"
#include "core/wire/message.h"

#define CLI_COORDINATOR_ADDRESS "tcp://127.0.0.1:7470"

/* --connect, --time and the keys. */
extern const cli_option cli_ask_options[];

/* The reply's body is of the kind `expected`. Free it whatever the status. */
cairn_status cli_ask(const cli *call, const Cairn__Envelope *question,
                     Cairn__Envelope__BodyCase expected, wire_message *reply, cairn_error *error);

#endif
