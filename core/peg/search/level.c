#include "core/peg/search/level.h"

#include <string.h>

#include "core/peg/search/pages.h"

enum {
    FIRST_CAPACITY = 1024
};

bool peg_level_reserve(peg_beam_level *level, size_t more, uint64_t most_bytes) {
    if (3 * (level->count + more) <= 2 * level->capacity)
        return true;
    peg_beam_level larger = {.capacity = level->capacity ? level->capacity : FIRST_CAPACITY};
    while (3 * (level->count + more) > 2 * larger.capacity)
        larger.capacity *= 2;
    if ((level->capacity + larger.capacity) * sizeof(peg_node) > most_bytes)
        return false;
    larger.slots = peg_pages_get(larger.capacity * sizeof(peg_node));
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < level->capacity; i++)
        if (level->slots[i].key != 0)
            peg_level_add(&larger, level->slots[i]);
    peg_level_free(level);
    *level = larger;
    return true;
}

void peg_level_free(peg_beam_level *level) {
    peg_pages_free(level->slots, level->capacity * sizeof(peg_node));
    *level = (peg_beam_level){0};
}

void peg_level_pack(peg_beam_level *level) {
    for (size_t from = 0, to = 0; to < level->count; from++) {
        peg_node node = level->slots[from];
        level->slots[from].key = 0;
        level->slots[to] = node;
        to += node.key != 0;
    }
}

void peg_level_clear(peg_beam_level *level) {
    if (level->count > 0)
        memset(level->slots, 0, level->count * sizeof(peg_node));
    level->count = 0;
}

/* Hoare's selection. The nodes come in the order of their hashes, which is as good as random. */
void peg_nodes_select(peg_node *nodes, size_t count, size_t wanted) {
    ptrdiff_t low = 0, high = (ptrdiff_t)count - 1, last = (ptrdiff_t)wanted - 1;
    while (wanted < count && low < high) {
        int32_t pivot = nodes[last].cost;
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (nodes[left].cost < pivot)
                left++;
            while (nodes[right].cost > pivot)
                right--;
            if (left <= right) {
                peg_node held = nodes[left];
                nodes[left++] = nodes[right];
                nodes[right--] = held;
            }
        }
        low = right < last ? left : low;
        high = last < left ? right : high;
    }
}
