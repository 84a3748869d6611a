/* cairn cancel */
#include <inttypes.h>

#include "cli/ask.h"
#include "cli/output.h"

static cairn_status run(const cli *call, cairn_error *error) {
    if (!call->operand)
        return FAIL(error, CAIRN_BAD_INPUT, "say which task, by its number in `cairn status`");
    Cairn__Cancel cancel = CAIRN__CANCEL__INIT;
    params operand = {0};
    TRY(params_add(&operand, "TASK", call->operand, error));
    TRY(params_u64(&operand, "TASK", 1, INT64_MAX, &cancel.task, error));
    wire_message reply;
    cairn_status status = cli_ask(call, WIRE_ENVELOPE(CANCEL, cancel, &cancel),
                                  CAIRN__ENVELOPE__BODY_OUTCOME, &reply, error);
    if (status == CAIRN_OK)
        status = wire_failure_status(reply.envelope->outcome->failure, error);
    wire_message_free(&reply);
    TRY(status);
    if (call->json)
        return cli_print_json(json_pack("{sI}", "cancelled", (json_int_t)cancel.task), error);
    printf("Task %" PRIu64 " is cancelled. Its work so far is saved.\n", cancel.task);
    return CAIRN_OK;
}

const cli_command cancel_command = {
    .verb = "cancel",
    .operand = "TASK",
    .summary = "stop one of a coordinator's tasks",
    .details =
        "Stops the task that `cairn status` lists under that number, whether it is running or\n"
        "queued. Its work so far is saved, and asking for it again resumes it.\n\n"
        "  cairn cancel 3 --connect " CLI_COORDINATOR_ADDRESS,
    .options = {cli_ask_options},
    .run = run,
};
