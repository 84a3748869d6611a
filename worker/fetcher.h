/* Blocks on their way from the coordinator. Jobs that want the same block share one fetch, and hold
 * it in memory until the last of them is done. All calls are safe from any thread. */
#ifndef WORKER_FETCHER_H
#define WORKER_FETCHER_H

#include <stdatomic.h>

#include "worker/outbox.h"

typedef struct fetch fetch;

typedef struct {
    outbox *requests;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    ARRAY(fetch *) fetches;
    uint64_t last_request;
} fetcher;

/* Asks for a block, unless it is asked for already with the same `stamp` other than 0. NULL if
 * memory ran out. */
fetch *fetcher_ask(fetcher *self, const char *key, uint64_t stamp);
/* Waits for the block, or for `cancelled` and a call of fetcher_wake. */
cairn_status fetcher_wait(fetcher *self, fetch *wanted, const atomic_bool *cancelled, bytes *sealed,
                          cairn_error *error);
void fetcher_wake(fetcher *self);
void fetcher_release(fetcher *self, fetch *wanted);

/* Completes a request, with a block that it takes over or, if that is NULL, with a failure. */
void fetcher_deliver(fetcher *self, uint64_t request, wire_block *block, cairn_status status,
                     const cairn_error *cause);
/* Keeps later jobs from waiting on requests made over a connection that has gone. */
void fetcher_abandon(fetcher *self);

#endif
