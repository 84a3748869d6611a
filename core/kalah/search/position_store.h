/* A host's position store: costly bounds that its workers share through LMDB. It is disposable, so
 * it never fails: what it cannot keep, or finds damaged, it forgets. */
#ifndef CORE_KALAH_SEARCH_POSITION_STORE_H
#define CORE_KALAH_SEARCH_POSITION_STORE_H

#include "core/kalah/search/bounds.h"

typedef struct kalah_position_store kalah_position_store;

/* Opens the store inside `folder`, to be emptied whenever it holds `capacity` positions. NULL if it
 * cannot be had, or if this process has it open already. */
kalah_position_store *kalah_position_store_open(const char *folder, const kalah_rules *rules,
                                                size_t capacity);
/* Writes what is still queued. */
void kalah_position_store_close(kalah_position_store *store);

/* Both are safe from any thread, and never wait for a writer: a thread of the store's does that. */
void kalah_position_store_put(kalah_position_store *store, kalah_fact fact);
/* kalah_bounds_plain if it knows nothing. */
kalah_bounds kalah_position_store_get(kalah_position_store *store, kalah_position position);

#endif
