/* cairn worker */
#include "worker/worker.h"
#include "cli/keys.h"
#include "cli/output.h"
#include "core/base/units.h"

#define MIN_CACHE MIB

static cairn_status run(const cli *call, cairn_error *error) {
    worker_options options = {
        .coordinator = {.address = params_get(&call->options, "connect"), .log = cli_logger(call)},
        .threads = call->threads,
        .memory = call->memory,
        .store = params_get(&call->options, "db"),
        .cache_bytes = 8 * GIB,
        .stop = call->stop,
        .log = cli_logger(call)};
    if (!options.coordinator.address)
        return FAIL(error, CAIRN_BAD_INPUT,
                    "a worker needs its coordinator's address: --connect tcp://127.0.0.1:7470");
    TRY(cli_read_keys(call, &options.coordinator, error));
    TRY(params_size(&call->options, "cache", &options.cache_bytes, error));
    if (options.cache_bytes < MIN_CACHE)
        return FAIL(error, CAIRN_BAD_INPUT, "--cache must be at least %s",
                    units_size(MIN_CACHE).text);
    TRY(wire_context_open(&options.coordinator.context, error));
    worker *self = NULL;
    cairn_status status = worker_open(&options, &self, error);
    if (status == CAIRN_OK)
        status = worker_run(self, error);
    worker_close(self);
    wire_context_close(options.coordinator.context);
    return status == CAIRN_OK ? FAIL(error, CAIRN_INTERRUPTED, "stopped") : status;
}

static const cli_option options[] = {
    {"connect", "ADDR", "the coordinator"},
    {"cache", "SIZE", "the most disk that fetched blocks take (default 8G)"},
    CLI_CONNECT_KEY_OPTIONS,
    {0},
};

const cli_command worker_command = {
    .verb = "worker",
    .summary = "run a coordinator's jobs",
    .details = "Runs a coordinator's jobs until it is stopped. Workers may join and leave at any\n"
               "time. On the coordinator's host a worker reads the database in place. Elsewhere,\n"
               "or if --db names a store of its own, it fetches the blocks that it needs. The\n"
               "workers of a host share that store, by default a folder under $TMPDIR.\n\n"
               "  cairn worker --connect tcp://127.0.0.1:7470",
    .options = {options},
    .stops_itself = true,
    .run = run,
};
