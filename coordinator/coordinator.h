/* The coordinator: the one writer of a database, serving clients and workers on one socket. */
#ifndef COORDINATOR_COORDINATOR_H
#define COORDINATOR_COORDINATOR_H

#include <stdatomic.h>

#include "core/base/log.h"
#include "core/store/db.h"
#include "core/wire/socket.h"

typedef struct {
    wire_endpoint endpoint;
    db *database;
    uint64_t memory;
    double lease_seconds;
    bool keeps_queue;        /* in the database, across restarts */
    const atomic_bool *stop; /* may be NULL */
    logger log;
} coordinator_options;

typedef struct coordinator coordinator;

/* Binds its socket. */
cairn_status coordinator_open(const coordinator_options *options, coordinator **opened,
                              cairn_error *error);
wire_address coordinator_address(const coordinator *self);

/* Serves until it is stopped, and returns once the results that it has taken are durable. */
void coordinator_run(coordinator *self);
/* Like setting `stop`, but noticed at once. Safe from any thread. */
void coordinator_stop(coordinator *self);
void coordinator_close(coordinator *self);

#endif
