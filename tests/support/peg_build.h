/* Building peg tables in a test's own process. */
#ifndef TESTS_SUPPORT_PEG_BUILD_H
#define TESTS_SUPPORT_PEG_BUILD_H

#include "core/peg/table/manifest.h"
#include "core/peg/table/request.h"

/* An empty database that is gone when it is closed. */
db *build_database(void);

/* Runs the table's task, with a coordinator and a worker, and reads the manifest that it left. */
void build_peg_table(db *database, const peg_table_id *id, peg_table_grain grain,
                     peg_manifest *manifest);

#endif
