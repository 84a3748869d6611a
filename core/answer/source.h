/* Where answers come from: a database opened for reading, whose tables stay open between queries.
 * It follows a running build, and a database that appears or is replaced. Safe from any thread. */
#ifndef CORE_ANSWER_SOURCE_H
#define CORE_ANSWER_SOURCE_H

#include "core/kalah/table/table.h"
#include "core/peg/table/lookup.h"

typedef struct answer_source answer_source;

/* Reads no table, so it is quick whatever the database's size. */
cairn_status answer_source_open(const char *path, answer_source **source, cairn_error *error);
/* Every view must have been dropped. */
void answer_source_close(answer_source *source);

/* The database as of its last commit. Take one for each query or batch: that costs a few tens of
 * nanoseconds. A view that is kept stops a build from reusing the pages that it frees. */
typedef struct answer_view answer_view;

cairn_status answer_view_take(answer_source *source, answer_view **view, cairn_error *error);
void answer_view_drop(answer_view *view);

/* What these give is valid until the view is dropped. */
db *answer_view_db(const answer_view *view);
cairn_status answer_view_kalah(answer_view *view, const kalah_rules *rules,
                               const kalah_table **table, cairn_error *error);
peg_tables *answer_view_peg(const answer_view *view);

#endif
