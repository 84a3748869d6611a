/* Answers as the protobuf messages of schema/lookup.proto. */
#ifndef SERVICE_RESULTS_H
#define SERVICE_RESULTS_H

#include "core/answer/query.h"
#include "schema/lookup.pb-c.h"

/* Each adds one result to an encoded LookupReply. */
void results_write_answer(const query_answer *answer, bool no_line, buffer *reply);
void results_write_error(Cairn__LookupError *failure, buffer *reply);

#endif
