/* What a cairn_db is. */
#ifndef CORE_LIBRARY_HANDLE_H
#define CORE_LIBRARY_HANDLE_H

#include "core/answer/query.h"

struct cairn_db {
    answer_source *source;
};

/* Refuses a NULL `database`. */
cairn_status library_view(cairn_db *database, answer_view **view, cairn_error *error);
cairn_status library_lookup(cairn_db *database, const query *asked, query_answer *answer,
                            cairn_error *error);

#define LIBRARY_REQUIRE(pointer, error)                                                            \
    TRY((pointer) ? CAIRN_OK : FAIL((error), CAIRN_BAD_INPUT, "`" #pointer "` must not be NULL"))

#endif
