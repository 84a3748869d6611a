#include "coordinator/holdings.h"

#include <stdbool.h>
#include <string.h>
#include <xxhash.h>

block_weight block_weigh(const char *key, uint64_t size) {
    return (block_weight){XXH3_64bits(key, strlen(key)), size};
}

static bool holds(const holdings *self, block_weight block) {
    size_t slot = block.hash % HOLDINGS_SLOTS;
    return self->slots[slot].hash == block.hash &&
           self->added - self->slots[slot].added_before <= self->capacity;
}

void holdings_add(holdings *self, block_weight block) {
    if (holds(self, block))
        return;
    size_t slot = block.hash % HOLDINGS_SLOTS;
    self->slots[slot].hash = block.hash;
    self->slots[slot].added_before = self->added;
    self->added += block.size;
}

uint64_t holdings_lack(const holdings *self, const block_weight *blocks, size_t count) {
    uint64_t lack = 0;
    for (size_t i = 0; i < count; i++)
        lack += holds(self, blocks[i]) ? 0 : blocks[i].size;
    return lack;
}
