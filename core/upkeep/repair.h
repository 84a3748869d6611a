/* Mending what an audit found. Damaged work is taken out, which leaves a sound unfinished build,
 * and the ordinary task then resumes that build. */
#ifndef CORE_UPKEEP_REPAIR_H
#define CORE_UPKEEP_REPAIR_H

#include "core/base/log.h"
#include "core/upkeep/audit.h"
#include "core/upkeep/edits.h"

typedef struct {
    upkeep_audit *audit; /* of the database as it is, and not on a sample */
    upkeep_edits edits;  /* with the database, open for writing */
    cairn_status (*run_task)(void *context, const char *plan, bytes spec, cairn_error *error);
    void *context;
    logger losses; /* told of each thing that was taken out and is not computed again */
} upkeep_repair;

/* Comes first if the audit suspects LMDB's pages: moves the sound blocks to a new file, which takes
 * the place of the old. The database must then be opened and audited again. */
cairn_status upkeep_repair_file(upkeep_repair *repair, cairn_error *error);

/* Does not check the result; another audit does. */
cairn_status upkeep_repair_all(upkeep_repair *repair, cairn_error *error);

/* Its parts. They read the database as it was audited, from the audit's snapshot. */
cairn_status repair_kalah_tables(upkeep_repair *repair, cairn_error *error);
cairn_status repair_books(upkeep_repair *repair, cairn_error *error);
cairn_status repair_peg_tables(upkeep_repair *repair, cairn_error *error);

/* Runs the task, and frees `spec`. */
cairn_status repair_run_task(upkeep_repair *repair, const char *plan, buffer *spec,
                             cairn_error *error);

#endif
