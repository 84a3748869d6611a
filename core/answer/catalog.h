/* What a database holds: the answer of `cairn info --json` and of GET /v1/tables. */
#ifndef CORE_ANSWER_CATALOG_H
#define CORE_ANSWER_CATALOG_H

#include <jansson.h>

#include "core/store/db.h"

/* Makes {"format":1,"tables":[...]}, which the caller releases. */
cairn_status catalog_json(db *database, json_t **catalog, cairn_error *error);

#endif
