#include "cli/ask.h"

#include "cli/keys.h"
#include "core/wire/client.h"

const cli_option cli_ask_options[] = {
    {"connect", "ADDR", "the coordinator (default " CLI_COORDINATOR_ADDRESS ")"},
    {"time", "TIME", "how long to wait for its answer (default 5s)"},
    CLI_CONNECT_KEY_OPTIONS,
    {0},
};

cairn_status cli_ask(const cli *call, const Cairn__Envelope *question,
                     Cairn__Envelope__BodyCase expected, wire_message *reply, cairn_error *error) {
    *reply = (wire_message){0};
    const char *address = params_get(&call->options, "connect");
    wire_endpoint coordinator = {.address = address ? address : CLI_COORDINATOR_ADDRESS};
    double seconds = 5;
    TRY(params_seconds(&call->options, "time", &seconds, error));
    TRY(cli_read_keys(call, &coordinator, error));
    TRY(wire_context_open(&coordinator.context, error));
    cairn_status status = wire_ask(&coordinator, question, seconds, reply, error);
    wire_context_close(coordinator.context);
    if (status == CAIRN_OK && reply->envelope->body_case != expected)
        return FAIL(error, CAIRN_FAILED, "what answers at %s is not a coordinator",
                    coordinator.address);
    return status;
}
