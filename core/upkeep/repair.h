/* Mending what an audit found. All the damaged work is taken out first, which leaves sound
 * unfinished builds, and the ordinary tasks then resume those. */
#ifndef CORE_UPKEEP_REPAIR_H
#define CORE_UPKEEP_REPAIR_H

#include "core/base/log.h"
#include "core/kalah/rules.h"
#include "core/peg/table/id.h"
#include "core/upkeep/audit.h"
#include "core/upkeep/edits.h"

typedef struct {
    kalah_rules rules;
    int stones, wanted; /* how far the table had got, and the size that was asked for */
} kalah_rebuild;

/* Set the first group of fields and zero the rest. */
typedef struct {
    upkeep_audit *audit; /* of the database as it is, and not on a sample */
    upkeep_edits edits;  /* with the database, open for writing */
    cairn_status (*run_task)(void *context, const char *plan, bytes spec, cairn_error *error);
    void *context;
    logger losses; /* told of each thing that was taken out and is not computed again */

    ARRAY(kalah_rebuild) kalah_rebuilds;
    ARRAY(peg_table_id) peg_rebuilds;
} upkeep_repair;

/* Comes first if the audit suspects LMDB's pages: moves the sound blocks to a new file, which takes
 * the place of the old. The database must then be opened and audited again. */
cairn_status upkeep_repair_file(upkeep_repair *repair, cairn_error *error);

/* Once for each upkeep_repair. Does not check the result; another audit does. */
cairn_status upkeep_repair_all(upkeep_repair *repair, cairn_error *error);

/* Its parts. These read the database as it was audited, from the audit's snapshot, take the damage
 * out and list the tables to rebuild. */
cairn_status repair_kalah_tables(upkeep_repair *repair, cairn_error *error);
cairn_status repair_books(upkeep_repair *repair, cairn_error *error);
cairn_status repair_peg_tables(upkeep_repair *repair, cairn_error *error);
/* These come once the snapshot is closed: it would keep a build from reusing any freed page. */
cairn_status rebuild_kalah_table(upkeep_repair *repair, const kalah_rebuild *table,
                                 cairn_error *error);
cairn_status rebuild_peg_table(upkeep_repair *repair, const peg_table_id *id, cairn_error *error);

/* Runs the task, and frees `spec`. */
cairn_status repair_run_task(upkeep_repair *repair, const char *plan, buffer *spec,
                             cairn_error *error);

#endif
