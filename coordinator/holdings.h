/* What the coordinator believes that a host's block cache holds: the blocks that its workers were
 * sent or have made, less the oldest once the cache is full. A wrong belief costs only a fetch. */
#ifndef COORDINATOR_HOLDINGS_H
#define COORDINATOR_HOLDINGS_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t hash, size;
} block_weight;

block_weight block_weigh(const char *key, uint64_t size);

enum {
    HOLDINGS_SLOTS = 1 << 16
};

/* Starts zeroed, but for `store` and `capacity`. */
typedef struct holdings {
    uint64_t store, capacity; /* as in the workers' Hello */
    int workers;
    uint64_t added; /* bytes, ever */
    struct {
        uint64_t hash, added_before;
    } slots[HOLDINGS_SLOTS]; /* a block that collides displaces the earlier one */
} holdings;

void holdings_add(holdings *self, block_weight block);
/* The bytes of these blocks that the host would have to fetch. */
uint64_t holdings_lack(const holdings *self, const block_weight *blocks, size_t count);

#endif
