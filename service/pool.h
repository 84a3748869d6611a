/* Threads that take work from one queue, in order. */
#ifndef SERVICE_POOL_H
#define SERVICE_POOL_H

#include <stdbool.h>

#include "core/base/error.h"

/* The caller embeds this in its own record, which must last until `work` is called. */
typedef struct pool_item {
    void (*work)(struct pool_item *item);
    struct pool_item *next;
} pool_item;

typedef struct pool pool;

/* The threads run `niceness` steps below the process's priority. */
cairn_status pool_start(int threads, int niceness, pool **started, cairn_error *error);
/* Finishes what is queued first. */
void pool_stop(pool *workers);

/* False, with the item not taken, if `most_waiting` are queued already. */
bool pool_offer(pool *workers, pool_item *item, int most_waiting);

#endif
