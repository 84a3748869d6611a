#include "cli/bench/simulation/network.h"

#include <search.h>
#include <stdlib.h>

#include "coordinator/holdings.h"
#include "core/base/array.h"

void network_free(network *self) {
    tdestroy(self->blocks, free);
}

double network_carry(const network *self, network_lane *lane, double now, uint64_t size) {
    if (size == 0)
        return now + self->latency;
    lane->bytes += (double)size;
    lane->busy_until = MAX(lane->busy_until, now) + (double)size / self->rate;
    return lane->busy_until + self->latency;
}

static int by_hash(const void *a, const void *b) {
    uint64_t first = ((const network_block *)a)->key_hash;
    uint64_t second = ((const network_block *)b)->key_hash;
    return (first > second) - (first < second);
}

network_block *network_find(network *self, const char *key) {
    network_block wanted = {.key_hash = block_weigh(key, 0).hash};
    network_block **found = tfind(&wanted, &self->blocks, by_hash);
    if (found)
        return *found;
    network_block *block = calloc(1, sizeof *block + divide_up((size_t)self->hosts, 8));
    if (block)
        block->key_hash = wanted.key_hash;
    if (block && tsearch(block, &self->blocks, by_hash))
        return block;
    free(block);
    return NULL;
}

bool network_give(network_block *block, int host) {
    bool lacked = !(block->holders[host / 8] >> host % 8 & 1);
    block->holders[host / 8] |= 1 << host % 8;
    return lacked;
}
