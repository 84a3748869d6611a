/* The queue's records in the database, from which a restarted coordinator resumes it. */
#ifndef COORDINATOR_JOURNAL_H
#define COORDINATOR_JOURNAL_H

#include "core/base/log.h"
#include "core/store/db.h"
#include "schema/cluster.pb-c.h"

/* Both are durable on return. */
cairn_status journal_add(db *database, const Cairn__QueuedTask *entry, cairn_error *error);
cairn_status journal_remove(db *database, uint64_t id, cairn_error *error);

typedef cairn_status journal_reader(void *context, const Cairn__QueuedTask *entry,
                                    cairn_error *error);

/* Reads the entries, oldest first. One that is damaged is logged and removed. */
cairn_status journal_read(db *database, logger log, journal_reader *take, void *context,
                          cairn_error *error);

#endif
