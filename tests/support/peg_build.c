#include "tests/support/peg_build.h"

#include "cli/task.h"
#include "core/base/machine.h"
#include "core/base/units.h"
#include "core/peg/table/schedule.h"
#include "tests/support/check.h"

db *build_database(void) {
    db *database;
    cairn_error error;
    assert_ok(db_open(machine_temporary_folder(), DB_TEMPORARY, &database, &error));
    return database;
}

void build_peg_table(db *database, const peg_table_id *id, peg_table_grain grain,
                     peg_manifest *manifest) {
    static const atomic_bool never;
    cli call = {
        .db_path = db_path(database), .quiet = true, .threads = 2, .memory = GIB, .stop = &never};
    buffer spec = {0};
    task_outcome outcome = {0};
    cairn_error error;
    peg_table_task(id, grain, &spec);
    assert_ok(cli_run_task(&call, database, PEG_TABLE_PLAN, buffer_bytes(&spec), &outcome, &error));
    buffer_free(&spec);
    buffer_free(&outcome.answer);
    assert_ok(peg_manifest_load(database, id, manifest, &error));
    assert_true(peg_manifest_is_complete(manifest));
}
