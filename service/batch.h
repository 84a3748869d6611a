/* Batches of queries in JSON. */
#ifndef SERVICE_BATCH_H
#define SERVICE_BATCH_H

#include "service/route.h"

/* Turns the body, {"queries":[...]}, into {"results":[...]}, with error objects in place. */
cairn_status batch_answer(http_exchange *exchange, cairn_error *error);

#endif
