#include "cli/build_report.h"

#include <stdio.h>

#include "cli/output.h"
#include "cli/table_text.h"
#include "core/base/machine.h"
#include "core/base/units.h"

/* Prints `table` with the members of `more`, and releases both. */
static cairn_status print_joined(json_t *table, json_t *more, cairn_error *error) {
    if (json_object_update_new(table, more) == 0)
        return cli_print_json(table, error);
    json_decref(table);
    return OUT_OF_MEMORY(error);
}

cairn_status cli_print_cost_json(const cli *call, json_t *table, const cli_build_cost *cost,
                                 cairn_error *error) {
    uint64_t free_disk = machine_free_disk(call->db_path);
    json_t *more = json_pack("{sI sI sI sI sb sI sf}", "positions", (json_int_t)cost->positions,
                             "positions_left", (json_int_t)cost->positions_left, "disk_bytes",
                             (json_int_t)cost->disk, "free_bytes", (json_int_t)free_disk, "fits",
                             cost->disk <= free_disk, "memory_bytes", (json_int_t)cost->memory,
                             "estimated_seconds", cost->seconds);
    return print_joined(table, more, error);
}

void cli_print_cost(const cli *call, const cli_build_cost *cost) {
    uint64_t free_disk = machine_free_disk(call->db_path);
    printf("  disk       about %s more, of %s free%s\n", units_size(cost->disk).text,
           units_size(free_disk).text, cost->disk > free_disk ? ": it does not fit" : "");
    printf("  memory     at most about %s, besides mapped pages\n", units_size(cost->memory).text);
    printf("  time       an estimated %s (threads: %d)\n", units_seconds(cost->seconds).text,
           call->threads);
}

cairn_status cli_report_build(const cli *call, json_t *table, const task_outcome *outcome,
                              cairn_error *error) {
    double seconds = machine_seconds() - call->started;
    if (call->json)
        return print_joined(table, cli_outcome_json(outcome, seconds), error);
    if (!table)
        return OUT_OF_MEMORY(error);
    cli_print_table(table, false);
    const json_t *winning = json_object_get(table, "winning");
    if (winning && !json_equal(winning, json_object_get(table, "positions")))
        printf("  %s of them can be won.\n", units_count(json_integer_value(winning)).text);
    json_decref(table);
    if (outcome->jobs == 0)
        puts("  It was built already.");
    else
        printf("  Computed in %s (jobs: %s).\n", units_seconds(seconds).text,
               units_count(outcome->jobs).text);
    return CAIRN_OK;
}
