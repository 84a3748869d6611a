#include "core/peg/table/feeds.h"

#include <stdlib.h>

enum {
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS,
    MOST_RING = 8 * PEG_LEAST_RING, /* a larger one gains little */
    RING_FOR_A_LINK = 16
};

static uint64_t ring_size(uint64_t links) {
    uint64_t size = PEG_LEAST_RING;
    while (size < MIN(links * RING_FOR_A_LINK, MOST_RING))
        size *= 2;
    return size;
}

uint64_t peg_feeds_memory(uint64_t links) {
    return links * (2 * sizeof(peg_link) + sizeof(uint32_t) + sizeof(peg_parent)) +
           (ring_size(links) + PEG_RING_SLACK) * sizeof(uint32_t);
}

/* A row's links follow each other, and share a parent. There must be room for one for each link. */
static void add_parents(const peg_source *source, peg_link *links, peg_feeds *feeds) {
    size_t count = feeds->parents.count;
    uint64_t last = UINT64_MAX;
    for (size_t i = 0; i < source->links.size / sizeof *links; i++) {
        memcpy(&links[i], source->links.data + i * sizeof *links, sizeof *links);
        count += links[i].row != last;
        last = links[i].row;
        feeds->parents.items[count - 1] = (peg_parent){&source->blocks, .index = last};
        links[i].row = count - 1;
    }
    feeds->parents.count = count;
}

/* A radix sort, on just those bits in which the keys of one sector differ. */
static bool sort_by_key(peg_feeds *feeds, size_t count) {
    peg_link *spare = malloc(count * sizeof *spare);
    uint32_t *digits = malloc(count * sizeof *digits);
    bool fits = spare && digits;
    uint64_t differing = 0;
    for (size_t i = 0; fits && i < count; i++)
        differing |= feeds->links[i].key ^ feeds->links[0].key;
    for (; differing; differing &= ~((uint64_t)(DIGITS - 1) << peg_first(differing))) {
        peg_link *unsorted = feeds->links;
        for (size_t i = 0; i < count; i++)
            digits[i] = unsorted[i].key >> peg_first(differing) & (DIGITS - 1);
        peg_links_sort(unsorted, digits, count, (uint32_t[DIGITS]){0}, DIGITS, spare);
        feeds->links = spare;
        spare = unsorted;
    }
    free(digits);
    free(spare);
    return fits;
}

static bool find_groups(peg_feeds *feeds, size_t count) {
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        uint64_t key = feeds->links[first].key;
        while (end < count && feeds->links[end].key == key)
            end++;
        if (!ARRAY_PUSH(&feeds->groups, (peg_feed_group){key, first, end - first}))
            return false;
    }
    return true;
}

cairn_status peg_feeds_group(const peg_source *sources, size_t source_count, peg_feeds *feeds,
                             cairn_error *error) {
    *feeds = (peg_feeds){0};
    size_t count = 0;
    for (size_t i = 0; i < source_count; i++)
        count += sources[i].links.size / sizeof(peg_link);
    if (count == 0)
        return CAIRN_OK;

    uint64_t size = ring_size(count);
    feeds->ring = (peg_ring){malloc((size + PEG_RING_SLACK) * sizeof(uint32_t)), size, size};
    feeds->links = count < UINT32_MAX ? malloc(count * sizeof *feeds->links) : NULL;
    if (!feeds->ring.patterns || !feeds->links || !ARRAY_RESERVE(&feeds->parents, count))
        return OUT_OF_MEMORY(error);
    for (size_t i = 0, first = 0; i < source_count; i++) {
        add_parents(&sources[i], feeds->links + first, feeds);
        first += sources[i].links.size / sizeof(peg_link);
    }
    return sort_by_key(feeds, count) && find_groups(feeds, count) ? CAIRN_OK : OUT_OF_MEMORY(error);
}

void peg_feeds_free(peg_feeds *feeds) {
    free(feeds->links);
    free(feeds->parents.items);
    free(feeds->groups.items);
    free(feeds->ring.patterns);
    *feeds = (peg_feeds){0};
}
